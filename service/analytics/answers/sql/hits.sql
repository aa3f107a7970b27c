WITH by_fight AS (
    SELECT ruleset, kind, family, count(*) AS tried, count(*) FILTER (hit) AS hits, count(p_hit) AS with_odds,
           count(*) FILTER (outcome = 'critical') AS criticals, count(*) FILTER (outcome = 'fumble') AS fumbles,
           sum(p_hit) AS p_hit, sum(p_critical) AS p_critical
    FROM attempts JOIN families USING (combat) GROUP BY ALL
)
SELECT ruleset, kind, sum(tried)::BIGINT AS attempts, count(*) AS fights,
       list([hits, tried]) AS hit_rate, sum(p_hit) / sum(with_odds) AS hit_odds,
       sum(criticals) / sum(tried) AS critical_rate, sum(p_critical) / sum(with_odds) AS critical_odds,
       sum(fumbles) / sum(tried) AS fumble_rate
FROM by_fight GROUP BY ALL ORDER BY attempts DESC, ruleset, kind
