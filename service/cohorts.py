"""Requests that arrive together take each long step together.

The code of a whole request does not fit in a processor's cache, but that of one step does.
"""

from collections.abc import Generator
from types import coroutine


@coroutine
def let_others_catch_up() -> Generator[None, None, None]:
    """Wait one turn of the event loop, in which every other request that is ready takes its step."""
    yield
