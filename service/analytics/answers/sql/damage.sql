SELECT blow.ruleset, who.name, who.external_id, weapon, count(*) AS blows, sum(amount)::BIGINT AS damage,
       avg(amount) AS mean, max(amount) AS most, coalesce(c.name, campaign) AS campaign
FROM damage blow LEFT JOIN identities who ON who.combatant = dealer LEFT JOIN all_campaigns c ON c.key = campaign
WHERE cause = 'blow' GROUP BY blow.ruleset, identity, who.name, who.external_id, weapon, c.name, who.campaign
ORDER BY damage DESC, blow.ruleset, who.name, identity, weapon
