"""Server dice: keyed, so that the same roll in the same epoch always shows the same faces."""

import hmac
import struct
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import count
from typing import Protocol

from projections.state import Epoch

_WORDS = struct.Struct(">8I").unpack


class DiceSource(Protocol):
    def faces(self, epoch: Epoch, key: str, dice: tuple[int, ...]) -> tuple[int, ...]: ...


class KeyedDice:
    def __init__(self, seeds: Mapping[str, str]) -> None:
        """`seeds` are in hex, by their commitment."""
        self._seeds = seeds

    def faces(self, epoch: Epoch, key: str, dice: tuple[int, ...]) -> tuple[int, ...]:
        return derive(self._seeds[epoch.commitment], epoch.mix, key, dice)


def derive(seed: str, mix: str, key: str, dice: tuple[int, ...]) -> tuple[int, ...]:
    words = _words(seed, f"{mix}/{key}")
    faces = []
    for sides in dice:
        word = next(words)
        while word >= 2**32 - 2**32 % sides:  # the uneven tail would favour low faces
            word = next(words)
        faces.append(word % sides + 1)
    return tuple(faces)


def _words(seed: str, message: str) -> Iterator[int]:
    for block in count():
        mac = _keyed_with(seed).copy()
        mac.update(f"{message}/{block}".encode())
        yield from _WORDS(mac.digest())


@lru_cache(maxsize=256)
def _keyed_with(seed: str) -> hmac.HMAC:
    """Keying one costs more than all the rest of a roll."""
    return hmac.new(bytes.fromhex(seed), digestmod="sha256")
