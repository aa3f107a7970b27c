"""A campaign's commands.

A campaign is stored and folded as a combat that never leaves its set-up, and whose fighters are its
characters and creatures. So it has a combat's seats, corrections, free rolls, notes and proof.
"""
