-- One throw can stand in many rows: carried over, rolled again by its key, amended, or shared with a fork.
WITH rolled AS (
    SELECT key, throw, voided, time, seq, source, combatant, dice, faces FROM rolls
    UNION ALL
    SELECT key, throw, voided, time, seq, source, combatant, dice, faces FROM free_rolls
),
throws AS (
    FROM rolled QUALIFY row_number() OVER (PARTITION BY throw ORDER BY voided, time DESC, seq DESC, key) = 1
),
thrown AS (
    SELECT source, identity, name, external_id, unnest(dice) AS sides, unnest(faces) AS face
    FROM throws LEFT JOIN identities USING (combatant)
)
SELECT {by}, sides, face, count(*) AS count FROM thrown WHERE sides BETWEEN 1 AND 1000 AND {only}
GROUP BY ALL ORDER BY ALL
