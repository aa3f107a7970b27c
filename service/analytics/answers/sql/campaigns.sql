WITH members AS (
    SELECT combatant, campaign AS who, 0 AS since, NULL::BIGINT AS until FROM identities WHERE campaign IS NOT NULL
),
{luck_of_members}
SELECT coalesce(name, who) AS campaign, standings.* EXCLUDE (who)
FROM standings LEFT JOIN all_campaigns ON key = who ORDER BY contests DESC, who
