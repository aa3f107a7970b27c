"""The matching of typed names, as a game sees it."""

from events import names, reading


class Spellings:
    """Matches names as people type them, whatever their letter case, outer spaces or Unicode form."""

    key = staticmethod(names.match_key)
    """`(name)`: a key that is equal for two spellings of one name."""
    find = staticmethod(names.skill_among)
    """`(typed, known)`: the name in the tuple `known` that `typed` matches, or else `typed` tidied."""
    suggestion = staticmethod(reading.suggestion)
    """`(typed, known)`: a "Did you mean" sentence to append to a refusal, or "" if no name is close."""
