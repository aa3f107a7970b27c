"""The commands that take play back, and those that govern the dice that it is played with."""

from typing import Literal

from events.log.commands.base import Command, Part
from events.log.values import Modifier, Name, Note, Seq

UndoDice = Literal["keep", "fresh"]


class Undo(Command, frozen=True, kw_only=True):
    """Return play to its state at seq `to`, or by default to before the last move.

    Nothing is deleted: the later play events are voided. With `dice` at `keep`, the same roll shows the same
    faces again. With `seen`, it is refused if anyone has played, undone or redone after that seq.
    """

    to: Seq | None = None
    reason: Note = ""
    dice: UndoDice = "keep"
    seen: Seq | None = None


class Redo(Command, frozen=True, kw_only=True):
    """Take back the undo at seq `undo`, or by default the latest."""

    undo: Seq | None = None


class CarriedRoll(Part, frozen=True, kw_only=True):
    """The faces of the voided roll at seq `origin`, kept for reuse. If `amended`, they correct it.

    A free roll that was made between an undo and its redo `keeps` its modifiers, and its key with them.
    """

    key: str
    dice: tuple[int, ...]
    faces: tuple[int, ...]
    origin: int
    amended: bool = False
    keeps: tuple[Modifier, ...] | None = None


class CarryFaces(Command, frozen=True, kw_only=True):
    """Keep the faces of voided rolls, for a what-if or an amendment to use as it plays them again."""

    rolls: tuple[CarriedRoll, ...]


class AddEntropy(Command, frozen=True, kw_only=True):
    """Mix text that the server could not foresee into the dice of all phases that have yet to lock."""

    entropy: Name


class RevealSeed(Command, frozen=True, kw_only=True):
    """Reveal the current seed, so that the rolls so far can be checked, and commit to a new one."""

    seed: str
    commitment: str
