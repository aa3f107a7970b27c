"""The errors after which a feed waits and looks again."""

from events.store import STORE_ERRORS

STORE_TROUBLE = (*STORE_ERRORS, OSError)
