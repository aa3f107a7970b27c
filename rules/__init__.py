"""Pure decisions: dice, what all games share, and each game."""
