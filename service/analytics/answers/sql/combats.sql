SELECT ruleset, count(*) AS combats, count(winner) AS won, avg(rounds) AS mean_rounds,
       count(*) FILTER (table_dice) AS with_table_dice, count(*) FILTER (bot) AS with_bots
FROM combats GROUP BY ALL ORDER BY ALL
