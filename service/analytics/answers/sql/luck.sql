WITH members AS (SELECT combatant, identity AS who, 0 AS since, NULL::BIGINT AS until FROM identities),
{luck_of_members},
known AS (SELECT DISTINCT identity AS who, name, external_id, campaign FROM identities)
SELECT known.name, external_id, luck.* EXCLUDE (who), coalesce(c.name, campaign) AS campaign
FROM luck JOIN known USING (who) LEFT JOIN all_campaigns c ON c.key = campaign
ORDER BY abs(round(z, 9)) DESC NULLS LAST, known.name, who
