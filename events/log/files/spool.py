"""A log's entries in a scratch file, so that a long log can be gone through many times in little memory."""

import os
from array import array
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import IO

from events.log.files.export import Entry


def write_spool(entries: Iterable[Entry], file: IO[bytes]) -> None:
    """Write a line for each entry. Canonical JSON holds no line break."""
    for it in entries:
        file.write(f"{it.line} {it.seq} {it.hash} {it.digest} ".encode() + (it.data or b"") + b"\n")
    file.flush()


class Spool:
    """The entries that `write_spool` put in a file, by position. Only their offsets are kept in memory."""

    def __init__(self, file: IO[bytes]) -> None:
        file.seek(0)
        self._file = file
        self._offsets = array("Q", accumulate(map(len, file), initial=0))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __iter__(self) -> Iterator[Entry]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: int) -> Entry:
        start, end = self._offsets[index], self._offsets[index + 1]
        line, seq, hash, digest, data = os.pread(self._file.fileno(), end - start - 1, start).split(b" ", 4)
        return Entry(int(line), int(seq), hash.decode(), digest.decode(), data or None)
