-- Part of a query that has `members`: each combatant with `who` he counts for, from the seq `since` to `until`.
-- A contest is worth +1 to whoever hits and -1 to whoever is hit. The variance is as in `figures`.
fought AS (
    SELECT *, coalesce(riposte_hit, false) AS hit_back, coalesce(riposte_p_hit, 0) AS p_back FROM contests
    WHERE p_hit IS NOT NULL
),
sides AS (
    SELECT key, seq, combatant, hit, p_hit AS gain, hit_back AS hurt, p_back AS loss FROM fought
    UNION ALL
    SELECT key, seq, defender, hit_back, p_back, hit, p_hit FROM fought
),
staked AS (
    -- Whoever is on both sides of a contest can neither gain nor lose by it.
    SELECT *, count(*) OVER (PARTITION BY key, who) = 1 AS at_stake FROM (
        SELECT DISTINCT sides.*, who FROM sides JOIN members USING (combatant)
        WHERE seq > since AND (seq < until) IS NOT FALSE
    )
),
summed AS (
    SELECT who, count(*) AS contests, count(*) FILTER (hit) AS hits, sum(gain) AS expected_hits,
           count(*) FILTER (hurt) AS taken, sum(loss) AS expected_taken,
           (hits - expected_hits) - (taken - expected_taken) AS luck,
           sqrt(greatest(0, sum(at_stake::INT * (gain + loss - pow(gain - loss, 2))))) AS deviation
    FROM staked GROUP BY who
),
luck AS (SELECT * EXCLUDE (deviation), luck / nullif(deviation, 0) AS z, 1.96 * deviation AS margin FROM summed),
-- A fight counts once, and not at all for one who had fighters on both the winning and a losing side.
decided AS (
    SELECT who, bool_and(side = winner) AS won
    FROM members JOIN all_combatants f ON f.key = members.combatant AND NOT voided JOIN results USING (combat)
    GROUP BY who, combat HAVING count(DISTINCT side = winner) = 1
),
record AS (
    SELECT who, count(*) AS fights, count(*) FILTER (won) AS won, list([won::INT, 1]) AS win_rate
    FROM decided GROUP BY who
),
standings AS (
    SELECT * REPLACE (coalesce(fights, 0) AS fights, coalesce(won, 0) AS won, coalesce(contests, 0) AS contests)
    FROM record FULL JOIN luck USING (who)
)
