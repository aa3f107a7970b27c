"""Text that is safe to print. Names and notes come from players, and a terminal obeys what it is sent."""

import re

_BREAKS = re.compile(r"[\t\n\v\f\r\x85\u2028\u2029]+")
# C0 and C1 controls, the marks that reorder a line, and lone surrogates, which cannot be encoded.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` on one line, without control characters."""
    return _CONTROLS.sub("", _BREAKS.sub(" ", text))
