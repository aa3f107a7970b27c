WITH own AS (
    SELECT choice AS key, count(hit) AS tried, count(*) FILTER (hit) AS hits, sum(damage) AS dealt
    FROM deeds GROUP BY ALL
),
together AS (SELECT declaration, sum(damage) AS dealt_together FROM deeds GROUP BY ALL),
suffered AS (
    SELECT coalesce(blow.declaration, stance.declaration) AS declaration, sum(amount) AS taken
    FROM damage blow ASOF LEFT JOIN stances stance ON stance.combatant = blow.combatant AND stance.seq <= blow.seq
    WHERE cause = 'blow' GROUP BY ALL
),
by_fight AS (
    SELECT ruleset, maneuver, family, count(*) AS used, sum(tried)::BIGINT AS tried, sum(hits)::BIGINT AS hits,
           sum(dealt) AS dealt, sum(dealt_together) AS dealt_together, sum(taken) AS taken
    FROM choices SEMI JOIN declarations USING (key) JOIN families USING (combat)
    LEFT JOIN own USING (key) LEFT JOIN together USING (declaration) LEFT JOIN suffered USING (declaration)
    GROUP BY ALL
)
SELECT ruleset, maneuver, sum(used)::BIGINT AS uses, count(*) AS fights, coalesce(sum(tried), 0)::BIGINT AS attempts,
       list([hits, tried]) FILTER (tried > 0) AS hit_rate,
       coalesce(sum(dealt), 0) / uses AS dealt_per_use,
       coalesce(sum(dealt_together), 0) / uses AS dealt_together,
       coalesce(sum(taken), 0) / uses AS taken_per_use
FROM by_fight GROUP BY ruleset, maneuver ORDER BY uses DESC, ruleset, maneuver
