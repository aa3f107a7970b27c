"""How the bytes of a file or a request body become text."""

import json


def encoding_of(start: bytes) -> str:
    """The codec of text that begins with these bytes: UTF-8, 16 or 32, with or without a byte order mark."""
    return json.detect_encoding(start)
