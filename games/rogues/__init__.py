"""RogueS: a 2d6 game of initiative and turns."""
