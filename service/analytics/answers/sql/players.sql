WITH members AS (SELECT combatant, player AS who, since, until FROM players),
{luck_of_members}
SELECT who AS player, * EXCLUDE (who) FROM standings ORDER BY contests DESC, who
