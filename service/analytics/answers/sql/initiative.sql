WITH sides AS (
    SELECT combat, results.ruleset, side, side = winner AS won, bool_or("first") AS went_first, min(seq) AS begun
    FROM all_initiatives JOIN results USING (combat) GROUP BY combat, results.ruleset, side, winner
    WINDOW fight AS (PARTITION BY combat)
    QUALIFY count(*) OVER fight = 2 AND sum(won::INT) OVER fight = 1 AND sum(went_first::INT) OVER fight = 1
),
thrown AS (
    SELECT combat, side, unnest(dice) AS die, unnest(faces) AS face FROM all_rolls JOIN sides USING (combat, side)
    WHERE purpose = 'initiative' AND NOT voided AND seq < begun
),
-- Either side is as likely to have the higher faces, however skilled or many its fighters are.
height AS (SELECT combat, side, round(avg((face - 0.5) / die), 9) AS height FROM thrown GROUP BY ALL),
luckier AS (
    SELECT combat, arg_max(side, height) AS side FROM height GROUP BY ALL HAVING min(height) < max(height)
),
chosen AS (
    SELECT 'acted first' AS side_that, * FROM sides WHERE went_first
    UNION ALL
    SELECT 'threw higher dice', * FROM sides SEMI JOIN luckier USING (combat, side)
)
SELECT ruleset, side_that, count(*) AS fights, count(*) FILTER (went_first) AS acted_first,
       count(*) FILTER (won) AS won, list([won::INT, 1]) AS win_rate
FROM chosen GROUP BY ALL ORDER BY ruleset, side_that
