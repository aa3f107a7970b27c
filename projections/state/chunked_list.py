"""An immutable list that is cheap to append to, for the parts of the state that grow with the log.

Appending to a tuple copies all of it, which would make a fold quadratic. A `ChunkedList` shares its full
chunks with the list that it was made from.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, Generic, TypeVar

from msgspec import Struct

CHUNK = 128

T = TypeVar("T")


class ChunkedList(Struct, Generic[T], frozen=True, array_like=True, gc=False):
    """An immutable sequence, held in chunks of `CHUNK` items."""

    chunks: tuple[tuple[T, ...], ...] = ()  # each of CHUNK items
    tail: tuple[T, ...] = ()  # fewer than that

    def __len__(self) -> int:
        return len(self.chunks) * CHUNK + len(self.tail)

    def __iter__(self) -> Iterator[T]:
        return chain(*self.chunks, self.tail)

    def __getitem__(self, index: int) -> T:
        chunk, place = divmod(range(len(self))[index], CHUNK)
        return self._chunk(chunk)[place]

    @property
    def last(self) -> T | None:
        return self.tail[-1] if self.tail else self.chunks[-1][-1] if self.chunks else None

    def with_last(self, item: T) -> "ChunkedList[T]":
        """A new list with `item` in place of the last."""
        if self.tail:
            return ChunkedList(self.chunks, (*self.tail[:-1], item))
        return self.first(len(self) - 1).appended(item)

    def appended(self, item: T) -> "ChunkedList[T]":
        """A new list with `item` at its end."""
        tail = (*self.tail, item)
        return ChunkedList((*self.chunks, tail)) if len(tail) == CHUNK else ChunkedList(self.chunks, tail)

    def first(self, count: int) -> "ChunkedList[T]":
        """A new list of the first `count` items."""
        chunk, place = divmod(count, CHUNK)
        return ChunkedList(self.chunks[:chunk], self._chunk(chunk)[:place])

    def count_to(self, value: Any, key: Callable[[T], Any]) -> int:
        """How many items have a key of at most `value`. The items must be in the order of that key."""
        chunk = self._chunks_to(value, key)
        return chunk * CHUNK + bisect_right(self._chunk(chunk), value, key=key)

    def first_after(self, value: Any, key: Callable[[T], Any]) -> T | None:
        """The item that follows those which `count_to` counts, if one does."""
        items = self._chunk(self._chunks_to(value, key))
        place = bisect_right(items, value, key=key)
        return items[place] if place < len(items) else None

    def _chunks_to(self, value: Any, key: Callable[[T], Any]) -> int:
        return bisect_right(self.chunks, value, key=lambda items: key(items[-1])) if self.chunks else 0

    def _chunk(self, index: int) -> tuple[T, ...]:
        return self.chunks[index] if index < len(self.chunks) else self.tail
