"""JSON Lines as people save them: zipped, in UTF-16, with other line ends, blank lines or indentation."""

import gzip
import json
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from events.refusal import Malformed
from events.text import encoding_of

MOST_BYTES = 512 * 2**20

GZIP = b"\x1f\x8b"
_VALUE = re.compile(r"\S")


def damaged(line: int, problem: str) -> Malformed:
    return Malformed("damaged_log", f"Line {line}: {problem}")


def values_in(data: bytes, most_bytes: int = MOST_BYTES) -> Iterator[tuple[int, Any]]:
    """Each JSON value, with the number of the line on which it begins."""
    text = _text_of(_unzipped(data, most_bytes))
    line, counted, end = 1, 0, 0
    while found := _VALUE.search(text, end):
        line += text.count("\n", counted, found.start())
        counted = found.start()
        try:
            value, end = _DECODER.raw_decode(text, counted)
        except json.JSONDecodeError as error:
            raise damaged(line, _explained(error, line)) from None
        except ValueError as error:
            raise damaged(line, f"{error}.") from None
        except RecursionError:
            raise damaged(line, "the JSON is nested too deeply.") from None
        yield line, value


def _unzipped(data: bytes, most_bytes: int) -> bytes:
    if data.startswith(GZIP):
        try:
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(most_bytes + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise Malformed("damaged_log", f"The gzip data is damaged: {error}.") from None
    if len(data) > most_bytes:
        raise Malformed("log_too_large", f"The log is over {most_bytes:,} bytes long, unzipped.")
    if data.startswith(b"PK\x03\x04"):
        raise Malformed("not_a_log", "This is a zip archive. Unpack it, and use the file inside.")
    return data


def _text_of(data: bytes) -> str:
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        problem = f"this is not {error.encoding.upper()} text. Save the file as UTF-8, or export it again."
        raise damaged(line, problem) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _explained(error: json.JSONDecodeError, line: int) -> str:
    if error.doc.find("\n", error.pos) < 0 and error.msg != "Expecting value":
        return (
            f"this is not whole JSON, and the file may have been cut off ({error.msg.removesuffix(' at')})."
        )
    place = f"column {error.colno}" if error.lineno == line else f"line {error.lineno}, column {error.colno}"
    return f"this is not JSON ({error.msg.removesuffix(' at')} at {place})."


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Readers disagree on which of two equal keys counts, so one could show what the hash does not cover."""
    members = dict(pairs)
    if len(members) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key[:60]!r} stands twice in one object")
    return members


def _number(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:20]} is not a finite number")
    return int(number) if number.is_integer() else number


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_float=_number, parse_constant=_number)
