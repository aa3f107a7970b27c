SELECT ruleset, coalesce(verdict, 'open') AS verdict, count(*) AS disputes,
       median(epoch(ruled_at) - epoch(time)) AS median_seconds
FROM disputes GROUP BY ALL ORDER BY ALL
