WITH members AS (
    SELECT f.key AS combatant, fight.campaign AS who, 0 AS since, NULL::BIGINT AS until
    FROM all_combatants f JOIN all_campaign_fights fight USING (combat) JOIN identities ON identities.combatant = f.key
    WHERE identities.campaign IS NOT NULL
),
{luck_of_members}
SELECT coalesce(name, who) AS campaign, standings.* EXCLUDE (who)
FROM standings LEFT JOIN all_campaigns ON key = who ORDER BY contests DESC, who
