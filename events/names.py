"""Comparing and tidying the names that people type: of fighters, sides, skills and weapons."""

import unicodedata
from collections.abc import Collection
from functools import lru_cache

_ZERO_WIDTH = " \u200b\u2060\ufeff"  # come along with pasted text, and `str.strip` leaves them


def one_line(name: str) -> str:
    """The name without outer spaces, and with a space for each line break. Empty if it is blank."""
    return " ".join(filter(None, map(str.strip, name.splitlines()))).strip(_ZERO_WIDTH)


def match_key(name: str) -> str:
    """A key that is equal for names that differ only in letter case, outer spaces or Unicode form."""
    if name.isascii() and name.isprintable():
        return name.strip().lower()
    return unicodedata.normalize("NFC", one_line(name).casefold())


def holds_name(text: str, name: str) -> bool:
    """Whether `name` can be read in `text`, as `Dire Wolf` can in `dire_wolf_2` and `Björn` in `bjorn`."""
    sought = _letters(name)
    return len(sought) > 1 and sought in _letters(text)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", match_key(text))))


def spelled_as(typed: str, known: Collection[str]) -> str:
    """The known name that `typed` matches, or else `typed` tidied.

    An exact match comes first, as a stored fight may hold both `Party` and `party`.
    """
    if typed in known:
        return typed
    key = match_key(typed)
    for name in known:
        if match_key(name) == key:
            return name
    return one_line(typed)


@lru_cache(maxsize=256)
def skill_among(skill: str, skills: tuple[str, ...]) -> str:
    """`spelled_as` with a cache, since the rules ask for the same few skills on every check."""
    return spelled_as(skill, skills)
