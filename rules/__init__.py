"""What to do about a command, in any game. Nothing here uses a network, a clock or a store."""
