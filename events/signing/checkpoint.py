"""A checkpoint: the text that a service signs to say where a log stood."""

import re
from typing import NamedTuple, Self

from events.signing.note import BadNote, unverified_text

_TEXT = re.compile(
    r"clashlog checkpoint\n(\S+)\n([1-9][0-9]{0,8})\n([0-9a-f]{64})\nopened (\S+)\n"
    r"((?:restored [1-9][0-9]{0,8} \S+\n)*)(?:.+\n)*"  # a later release may add lines
)


class Restore(NamedTuple):
    """At `time`, a log was put back from a backup that ended at `seq`."""

    seq: int
    time: str


class Checkpoint(NamedTuple):
    """A log's id, and its hash at one seq.

    An honest service can come to hold two histories under one id: if a combat is erased and its opening is
    retried, or is played on from a backup. `opened` and `restores` tell such histories apart.
    """

    combat: str
    seq: int
    receipt: str
    opened: str
    restores: tuple[Restore, ...] = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (found := _TEXT.fullmatch(text)):
            raise BadNote("is a signed note of something else.")
        combat, seq, receipt, opened, restored = found.groups()
        restores = tuple(Restore(int(at), time) for _, at, time in map(str.split, restored.splitlines()))
        return cls(combat, int(seq), receipt, opened, restores)

    def __str__(self) -> str:
        restored = "".join(f"restored {seq} {time}\n" for seq, time in self.restores)
        return (
            f"clashlog checkpoint\n{self.combat}\n{self.seq}\n{self.receipt}\n"
            f"opened {self.opened}\n{restored}"
        )

    def history_to(self, seq: int) -> tuple[object, ...]:
        """What names the history up to `seq`. Checkpoints that agree in this must agree on the hash there."""
        return (self.combat, self.opened, *(restore for restore in self.restores if restore.seq < seq))


def is_checkpoint_of(note: str, receipt: str) -> bool:
    """Whether a note claims to be a checkpoint at this receipt, whoever signed it."""
    try:
        return Checkpoint.parse(unverified_text(note)).receipt == receipt
    except BadNote:
        return False
