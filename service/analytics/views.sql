-- The views that `--sql` and the ready answers share. docs/tables.md describes them.
-- What is only looked up comes from the `all_` tables: a fork plays on with what it inherited.

CREATE VIEW attempts AS
SELECT key AS contest, combat, ruleset, kind, false AS riposte, combatant, name, external_id, declaration,
       outcome, hit, p_hit, p_critical, p_fumble, attack_roll AS roll, defender AS foe
FROM contests
UNION ALL
SELECT key, combat, ruleset, kind, true, defender, defender_name, defender_external_id, defender_declaration,
       riposte_outcome, riposte_hit, riposte_p_hit, riposte_p_critical, riposte_p_fumble, defence_roll, combatant
FROM contests WHERE riposte_outcome IS NOT NULL;

CREATE VIEW families AS
WITH RECURSIVE forks AS (SELECT key, forked_from FROM all_combats WHERE forked_from IS NOT NULL),
ancestors AS (
    SELECT key AS combat, key AS ancestor FROM all_combats
    UNION
    SELECT combat, forked_from FROM ancestors JOIN forks ON key = ancestor
)
SELECT combat, ancestor AS family FROM ancestors ANTI JOIN forks ON key = ancestor;

CREATE VIEW results AS
SELECT combat, ruleset, winner FROM combats JOIN families USING (combat) WHERE winner IS NOT NULL
QUALIFY row_number() OVER (PARTITION BY family ORDER BY combat <> family, opened_at, combat) = 1;

CREATE VIEW identities AS
WITH added AS (
    -- A fork of a campaign plays on with its origin's characters, whose enrolments it shares.
    SELECT member.*, updated_at,
           if(inherited, first(combat) OVER (PARTITION BY id, seq, time ORDER BY inherited, combat), combat) AS home
    FROM all_characters member JOIN all_campaigns USING (combat)
),
members AS (
    -- Whoever gets the id of a removed character is another one.
    SELECT *, concat_ws('/', home, id, nullif(row_number() OVER (PARTITION BY combat, id ORDER BY seq), 1)) AS who
    FROM added
),
booked AS (SELECT DISTINCT unnest(fights) AS family, id, who FROM members),
-- Without the campaign's log, a character is known by the campaign's seat that plays him.
seated AS (SELECT DISTINCT combat, id, true AS has_seat FROM all_seats WHERE starts_with(seat, 'cs')),
seen AS (
    SELECT f.key, f.name, f.external_id, fight.campaign, true AS in_fight,
           (NOT f.voided, f.time, f.combat, f.seq) AS recency,
           coalesce(who, if(has_seat, fight.campaign || '/' || f.id, NULL)) AS who
    FROM all_combatants f
    LEFT JOIN all_campaign_fights fight USING (combat) LEFT JOIN families USING (combat)
    LEFT JOIN booked USING (family, id) LEFT JOIN seated USING (combat, id)
    UNION ALL
    SELECT key, name, external_id, combat, false, (true, updated_at, combat, seq), who FROM members
),
known AS (
    SELECT *, coalesce('character:' || who, 'external:' || external_id, 'name:' || name) AS identity FROM seen
)
SELECT key AS combatant, identity, first(name) OVER latest AS name, first(external_id) OVER latest AS external_id,
       if(who IS NULL, NULL, first(campaign) OVER last_fight) AS campaign
FROM known WINDOW latest AS (PARTITION BY identity ORDER BY in_fight, recency DESC),
                  last_fight AS (PARTITION BY identity ORDER BY in_fight DESC, recency DESC);

CREATE VIEW players AS
WITH named AS (
    -- A campaign's seat is one seat in all its fights.
    SELECT s.combat, s.id, s.seq, s.until, first(player) OVER (
        PARTITION BY if(starts_with(seat, 'cs'), coalesce(campaign, s.combat), s.combat), seat
        ORDER BY time DESC, campaign NULLS FIRST, seq DESC
    ) AS player
    FROM all_seats s LEFT JOIN all_campaign_fights USING (combat)
)
SELECT f.key AS combatant, player, named.seq AS since, until FROM named JOIN all_combatants f USING (combat, id);

CREATE VIEW choices AS
SELECT d.key, d.combat, d.ruleset, d.combatant, d.declaration, d.target, action,
       coalesce(action, maneuver) AS maneuver
FROM all_declarations d LEFT JOIN all_actions USING (key) WHERE maneuver IS NOT NULL;

-- In a game of turns, what a fighter declares first in a round holds while the others have their turns.
CREATE VIEW stances AS
SELECT combatant, round, min(seq) AS seq, arg_min(declaration, seq) AS declaration FROM all_declarations
WHERE NOT voided AND combat IN (
    SELECT combat FROM all_initiatives UNION SELECT combat FROM all_rolls WHERE purpose = 'initiative'
)
GROUP BY ALL;

-- No event names the maneuver behind a contest or a blow, so it is the declared one that fits best.
CREATE VIEW deeds AS
WITH tried AS (
    SELECT a.*, contest AS deed, purpose FROM attempts a LEFT JOIN all_rolls ON key = roll WHERE kind <> 'opposed'
),
dealt AS (
    SELECT dealer_declaration AS declaration, coalesce(contest, combatant) AS deed, min(combatant) AS victim,
           sum(amount)::BIGINT AS damage, count(contest) = 0 AS uncontested
    FROM damage WHERE cause = 'blow' GROUP BY ALL
),
done AS (
    -- A blow in a contest that was no attempt of the dealer's, such as a desperate defence, was not declared.
    SELECT declaration, deed, contest, riposte, coalesce(foe, victim) AS foe, kind, purpose, hit, p_hit,
           coalesce(damage, 0) AS damage
    FROM tried FULL JOIN dealt USING (declaration, deed) WHERE hit IS NOT NULL OR uncontested
)
SELECT combat, ruleset, combatant, foe, declaration, key AS choice, maneuver, contest, riposte, hit, p_hit, damage
FROM done JOIN choices USING (declaration)
QUALIFY row_number() OVER (
    PARTITION BY declaration, deed
    ORDER BY action IS NULL, (target <> foe) IS TRUE, maneuver IS DISTINCT FROM kind,
             maneuver IS DISTINCT FROM purpose, ends_with(maneuver, purpose) IS NOT TRUE, target IS NULL, key
) = 1;
