"""How the bytes of a file or a request body become text."""

import json


def encoding_of(start: bytes) -> str:
    """The codec of text that begins with these bytes: UTF-8, 16 or 32, with or without a byte order mark."""
    # The check behind `json.loads(bytes)`, which cannot stream or read YAML. The documented detectors
    # either need a byte order mark or guess, and so would misread files that version 0.1.0 reads.
    return json.detect_encoding(start)
