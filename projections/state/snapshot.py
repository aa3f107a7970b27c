"""Snapshots: a combat's state as bytes. One whose shape is another release's is ignored."""

from functools import cache
from hashlib import sha256
from typing import Any

import msgspec

from events.log.games import codec_of, is_installed
from projections.game import projection_of
from projections.state.combat import AnyCombat, Combat

SNAPSHOT_EVERY = 200  # events, while a combat's history is short


def is_due(combat: AnyCombat, since: int) -> bool:
    """Whether a snapshot is due: the log has crossed a multiple of the interval after seq `since`."""
    interval = interval_for(combat)
    return since // interval < combat.seq // interval


def interval_for(combat: AnyCombat) -> int:
    """The number of events between snapshots of this combat.

    A state grows with its rounds, undos and epochs. The interval grows in step, so that all the snapshots
    together grow no faster than the log.
    """
    table = combat.table
    entries = len(table.legs) + len(table.rewinds) + len(table.eras) + len(table.bindings)
    entries += sum(map(len, table.free_bindings.values()))
    return SNAPSHOT_EVERY << (entries // (2 * SNAPSHOT_EVERY)).bit_length()


@cache
def _codec(game: str) -> tuple[str, msgspec.json.Decoder[AnyCombat]]:
    codec = codec_of(game)
    generic: Any = Combat
    shape = generic[projection_of(game).fighter, codec.options]
    fingerprint = sha256(repr(msgspec.inspect.type_info(shape)).encode()).hexdigest()[:16]
    return fingerprint, msgspec.json.Decoder(shape, dec_hook=codec.hook)


def encode_snapshot(combat: AnyCombat, head: str) -> bytes:
    """A snapshot of the state, with `head`, the hash of its last event."""
    game = combat.table.ruleset
    return f"{game} {_codec(game)[0]} {head} ".encode() + msgspec.json.encode(combat)


def decode_snapshot(snapshot: bytes) -> tuple[AnyCombat, str] | None:
    """A snapshot's state and the hash of its last event, or None if this release cannot use it."""
    try:
        game, fingerprint, head, state = snapshot.split(b" ", 3)
        if not is_installed(game.decode()):
            return None
        expected, decoder = _codec(game.decode())
        return (decoder.decode(state), head.decode()) if fingerprint.decode() == expected else None
    except ValueError:
        return None
