"""Free rolls: those that no rule of the game calls for. docs/free-rolls.md describes them."""
