"""Importing this loads all that reading or writing a roster needs, in the process that forks the others."""

from events.log.games import catalogue
from service.roster import reading, writing  # noqa: F401

catalogue()
