"""Server dice: keyed, so that the same roll in the same epoch always shows the same faces."""

import struct
from collections.abc import Mapping
from functools import lru_cache
from typing import Protocol

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC

from projections.state.combat import Epoch

_WORDS = struct.Struct(">8I").unpack


class DiceSource(Protocol):
    """Anything that gives the faces of a roll. `dice` has the number of sides of each die."""

    def faces(self, epoch: Epoch, key: str, dice: tuple[int, ...]) -> tuple[int, ...]: ...


class KeyedDice:
    """The server's dice, derived from a secret seed, the epoch's entropy and the roll's key."""

    def __init__(self, seeds: Mapping[str, str]) -> None:
        """`seeds` are in hex, by their commitment."""
        self._seeds = seeds

    def faces(self, epoch: Epoch, key: str, dice: tuple[int, ...]) -> tuple[int, ...]:
        return derive(self._seeds[epoch.commitment], epoch.mix, key, dice)


class WatchedDice:
    """A wrapper around a dice source that records whether any die has been `drawn`."""

    def __init__(self, source: DiceSource) -> None:
        self._source = source
        self.drawn = False

    def faces(self, epoch: Epoch, key: str, dice: tuple[int, ...]) -> tuple[int, ...]:
        self.drawn = True
        return self._source.faces(epoch, key, dice)


def derive(seed: str, mix: str, key: str, dice: tuple[int, ...]) -> tuple[int, ...]:
    """The faces of a roll, from HMAC-SHA256 of `mix/key/block` under the seed."""
    faces: list[int] = []
    block, made, wanted = 0, 0, len(dice)
    while made < wanted:
        mac = _keyed_with(seed).copy()
        mac.update(f"{mix}/{key}/{block}".encode())
        for word in _WORDS(mac.finalize()):
            sides = dice[made]
            if word < 2**32 - 2**32 % sides:  # the uneven tail would favour low faces
                faces.append(word % sides + 1)
                made += 1
                if made == wanted:
                    break
        block += 1
    return tuple(faces)


@lru_cache(maxsize=256)
def _keyed_with(seed: str) -> HMAC:
    """An HMAC keyed with the seed. It is cached, as keying costs more than the rest of a roll."""
    return HMAC(bytes.fromhex(seed), SHA256())
