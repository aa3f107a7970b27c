SELECT ruleset, dice, count(*) AS undos, count(DISTINCT combat) AS combats,
       count(*) FILTER (redone) AS redone, count(dispute) AS after_dispute,
       coalesce(sum(rolls_voided) FILTER (NOT redone), 0)::BIGINT AS rolls_voided
FROM undos GROUP BY ALL ORDER BY ALL
