"""Dice: how they are written, how the server rolls them, and their exact distributions."""
