"""Freeform: a game whose sheets define their own actions."""
