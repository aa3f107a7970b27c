-- A contest that was overturned is often voided, so the disputed ones count whether they stand or not.
WITH fought AS (
    FROM all_contests WHERE key IN (SELECT key FROM contests UNION SELECT contest FROM disputes)
),
blows AS (SELECT contest, key, rule FROM all_damage WHERE contest IS NOT NULL),
parts AS (
    SELECT key AS contest, unnest([key, attack_roll, defence_roll]) AS parent FROM fought
    UNION ALL
    SELECT contest, key FROM blows
),
cited AS (
    SELECT contest, ruleset, cites.rule, cites.rule = fought.rule AS decides FROM (
        SELECT key AS contest, rule FROM fought
        UNION SELECT contest, rule FROM blows
        UNION SELECT contest, rule FROM parts JOIN all_modifiers USING (parent)
    ) cites JOIN fought ON key = contest
),
of_rolls AS (SELECT unnest(disputes) AS key, 'free roll' AS rule FROM all_free_rolls),
by_fight AS (
    SELECT d.ruleset, coalesce(cited.rule, of_rolls.rule) AS rule, family, count(*) AS raised,
           count(*) FILTER (decides) AS decided, count(verdict) AS ruled,
           count(*) FILTER (verdict <> 'stands') AS overturned
    FROM disputes d LEFT JOIN cited USING (contest) LEFT JOIN of_rolls USING (key) JOIN families USING (combat)
    GROUP BY ALL
),
usage AS (SELECT ruleset, rule, count(*) AS contests FROM cited GROUP BY ALL)
SELECT ruleset, rule, NULL AS title, contests, sum(raised)::BIGINT AS disputes, sum(decided)::BIGINT AS deciding,
       count(*) AS fights, sum(ruled)::BIGINT AS ruled, sum(overturned)::BIGINT AS overturned,
       list([overturned, ruled]) FILTER (ruled > 0) AS overturn_rate
FROM by_fight LEFT JOIN usage USING (ruleset, rule)
GROUP BY ruleset, rule, contests ORDER BY disputes DESC, ruleset, rule
