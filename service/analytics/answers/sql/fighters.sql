WITH members AS (SELECT combatant, identity AS who, 0 AS since, NULL::BIGINT AS until FROM identities),
{luck_of_members},
known AS (
    SELECT identity AS who, name, external_id, campaign,
           bool_or(campaign IS NOT NULL OR combatant IN (SELECT combatant FROM players)) AS played
    FROM identities GROUP BY ALL
),
blows AS (FROM damage WHERE cause = 'blow'),
dealt AS (
    SELECT who, sum(amount)::BIGINT AS dealt, max(amount) AS hardest_blow
    FROM blows JOIN members ON members.combatant = dealer GROUP BY who
),
suffered AS (SELECT who, sum(amount)::BIGINT AS suffered FROM blows JOIN members USING (combatant) GROUP BY who),
extremes AS (
    SELECT who, count(*) FILTER (outcome = 'critical') AS criticals, count(*) FILTER (outcome = 'fumble') AS fumbles
    FROM attempts JOIN members USING (combatant) GROUP BY who
)
SELECT known.name, external_id, coalesce(c.name, campaign) AS campaign, played, standings.fights, won, win_rate,
       coalesce(dealt, 0) AS dealt, coalesce(suffered, 0) AS suffered, hardest_blow,
       coalesce(criticals, 0) AS criticals, coalesce(fumbles, 0) AS fumbles, contests, luck, z, margin
FROM standings JOIN known USING (who) LEFT JOIN all_campaigns c ON c.key = campaign
LEFT JOIN dealt USING (who) LEFT JOIN suffered USING (who) LEFT JOIN extremes USING (who)
ORDER BY played DESC, dealt DESC, known.name, who
