WITH tried AS (
    SELECT deeds.*, seq, round, if(riposte, fought.declaration, fought.defender_declaration) AS answer
    FROM deeds JOIN contests fought ON fought.key = deeds.contest
),
riders AS (FROM choices ANTI JOIN tried USING (ruleset, maneuver)),
-- An attempt counts for its own maneuver, for the riders that were declared with it, and for the round's stances.
ours AS (
    SELECT contest, riposte, maneuver FROM tried
    UNION
    SELECT contest, riposte, c.maneuver FROM tried JOIN riders c USING (declaration)
    WHERE coalesce(target, foe) = foe
    UNION
    SELECT contest, riposte, c.maneuver
    FROM tried JOIN stances USING (combatant, round) JOIN riders c ON c.declaration = stances.declaration
    WHERE stances.declaration <> tried.declaration AND target IS NULL
),
answered AS (
    SELECT tried.*, coalesce(answer, stance.declaration) AS holding
    FROM tried ASOF LEFT JOIN stances stance ON stance.combatant = tried.foe AND stance.seq <= tried.seq
),
theirs AS (
    SELECT DISTINCT contest, riposte, CASE
        WHEN c.key IS NULL THEN 'no choice'
        WHEN answer IS NOT NULL AND target NOT IN (a.combatant, a.foe) THEN c.maneuver || ' elsewhere'
        ELSE c.maneuver
    END AS against
    FROM answered a LEFT JOIN choices c ON c.declaration = holding
),
by_fight AS (
    SELECT ruleset, ours.maneuver, against, family, count(*) AS tried, count(*) FILTER (hit) AS hits,
           sum(p_hit) AS p_hit, count(p_hit) AS with_odds, sum(damage)::BIGINT AS dealt
    FROM tried JOIN ours USING (contest, riposte) JOIN theirs USING (contest, riposte) JOIN families USING (combat)
    GROUP BY ALL
)
SELECT ruleset, maneuver, against, sum(tried)::BIGINT AS attempts, count(*) AS fights,
       list([hits, tried]) AS hit_rate, sum(p_hit) / sum(with_odds) AS hit_odds, list([dealt, tried]) AS dealt_mean
FROM by_fight GROUP BY ALL ORDER BY attempts DESC, ruleset, maneuver, against
