"""Malleus: a d20 game of simultaneous phases."""
