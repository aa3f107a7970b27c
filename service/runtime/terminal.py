"""Text that is safe to print. Names and notes come from players, and a terminal obeys what it is sent."""

import re
import sys

_BREAKS = re.compile(r"[\t\n\v\f\r\x85\u2028\u2029]+")
# C0 and C1 controls, the marks that reorder a line, and lone surrogates, which cannot be encoded.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_RAW_IN_JSON = re.compile(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """`text` on one line, without control characters."""
    return _CONTROLS.sub("", _BREAKS.sub(" ", text))


def encodable(text: str) -> str:
    """`text` with a ? for each letter that standard output's encoding lacks."""
    encoding = sys.stdout.encoding
    return text.encode(encoding, "replace").decode(encoding)


def printable_json(data: bytes) -> bytes:
    """The same JSON, with escapes for the control characters that JSON lets through."""
    return _RAW_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", data.decode()).encode()
