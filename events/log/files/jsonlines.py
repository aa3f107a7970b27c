"""Reads JSON Lines as people save them: gzipped, in UTF-16, with any line ends, blank lines or indents."""

import codecs
import gzip
import json
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from typing import IO, Any, cast

from events.refusal import Malformed
from events.text import encoding_of

MAX_BYTES = 512 * 2**20
# The longest event opens a next fight: 100 of the largest sheets, with every letter of every name escaped.
MAX_LINE_CHARACTERS = 50_000_000

GZIP = b"\x1f\x8b"
_ZIP = b"PK\x03\x04"
_BLOCK_CHARACTERS = 2**16
_VALUE = re.compile(r"\S")

# Bytes that are not text become this mark, which no text decodes to, so that a refusal can name their line.
_NOT_TEXT = "\udfff"
codecs.register_error("clashlog.mark", lambda error: (_NOT_TEXT, len(cast(UnicodeDecodeError, error).object)))


def damaged(line: int, problem: str) -> Malformed:
    return Malformed("damaged_log", f"Line {line}: {problem}")


def unzipped(file: IO[bytes]) -> IO[bytes]:
    """The contents of a seekable file from its start, whether it is gzipped or not."""
    return cast(IO[bytes], gzip.open(file)) if _start_of(file).startswith(GZIP) else file


def values_in(file: IO[bytes], max_bytes: int = MAX_BYTES) -> Iterator[tuple[int, Any]]:
    """Each JSON value in a seekable file, with the number of the line on which it begins.

    The file is read a block of whole lines at a time. An indented value may go on in the next block.
    """
    line, text = 1, ""  # `text` is what has not been parsed yet, and begins on `line`
    with _as_text(file) as source:
        while True:
            block = _next_block(source, text, line)
            if cast(IO[bytes], source.buffer).tell() > max_bytes:
                raise Malformed("log_too_large", f"The log is over {max_bytes:,} bytes long, unzipped.")
            text += block
            counted = end = 0
            while True:
                start = found.start() if (found := _VALUE.search(text, end)) else len(text)
                line, counted = line + text.count("\n", counted, start), start
                if not found or not (parsed := _value_at(text, start, line, more_follows=bool(block))):
                    break
                value, end = parsed
                yield line, value
            if not block:
                return
            text = text[start:]


def _next_block(source: TextIOWrapper, unparsed: str, line: int) -> str:
    """More lines, to follow the `unparsed` beginning of a value on `line`. Empty at the end of the file."""
    room = MAX_LINE_CHARACTERS + 1 - len(unparsed)
    if room <= 0:
        raise _too_long(line)
    # Doubling keeps the work linear, though a long value is parsed from its beginning after each block.
    block = source.read(min(max(_BLOCK_CHARACTERS, len(unparsed)), room))
    line += unparsed.count("\n")
    if _NOT_TEXT not in block and (begun := len(block) - block.rfind("\n") - 1):
        rest = source.readline(MAX_LINE_CHARACTERS + 1 - begun)
        if begun + len(rest) > MAX_LINE_CHARACTERS:
            raise _too_long(line + block.count("\n"))
        block += rest
    if (bad := block.find(_NOT_TEXT)) >= 0:
        encoding = source.encoding.upper().removesuffix("-SIG")
        problem = f"this is not {encoding} text. Save the file as UTF-8, or export it again."
        raise damaged(line + block.count("\n", 0, bad), problem)
    return block


def _too_long(line: int) -> Malformed:
    detail = f"Line {line}: a line, or an indented value, holds at most {MAX_LINE_CHARACTERS:,} characters."
    return Malformed("line_too_long", detail)


def _value_at(text: str, start: int, line: int, *, more_follows: bool) -> tuple[Any, int] | None:
    """The value that begins at `start` and where it ends, or None if it goes on after `text`."""
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        if more_follows and error.pos == len(text):
            return None
        raise damaged(line, _explained(error, line, start)) from None
    except ValueError as error:
        raise damaged(line, f"{error}.") from None
    except RecursionError:
        raise damaged(line, "the JSON is nested too deeply.") from None


@contextmanager
def _as_text(file: IO[bytes]) -> Iterator[TextIOWrapper]:
    try:
        plain = unzipped(file)
        if (start := _start_of(plain)) == _ZIP:
            raise Malformed("not_a_log", "This is a zip archive. Unpack it, and use the file inside.")
        text = TextIOWrapper(plain, encoding_of(start), errors="clashlog.mark")
        try:
            yield text
        finally:
            if not text.closed:
                text.detach()  # or it would close the caller's file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Malformed("damaged_log", f"The gzip data is damaged: {error}.") from None


def _start_of(file: IO[bytes]) -> bytes:
    file.seek(0)
    start = file.read(4)
    file.seek(0)
    return start


def _explained(error: json.JSONDecodeError, line: int, start: int) -> str:
    if error.doc.find("\n", error.pos) < 0 and error.msg != "Expecting value":
        return (
            f"this is not whole JSON, and the file may have been cut off ({error.msg.removesuffix(' at')})."
        )
    further = error.doc.count("\n", start, error.pos)
    place = f"line {line + further}, column {error.colno}" if further else f"column {error.colno}"
    return f"this is not JSON ({error.msg.removesuffix(' at')} at {place})."


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON object as a dict, refusing duplicate keys.

    Parsers disagree on which duplicate counts, so one could show a value that the hash does not cover.
    """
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
