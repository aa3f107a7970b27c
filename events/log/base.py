"""The base classes of events, and the audiences that say who may see one."""

from typing import ClassVar, Literal

from events.log.values import GM, Value, snake_case

Audience = tuple[str, ...]
EVERYONE: Audience = ()
GM_ONLY: Audience = (GM,)


def side_audience(side: str) -> str:
    return f"side:{side}"


def combatant_audience(combatant: str) -> str:
    return f"combatant:{combatant}"


def seat_audience(seat: str) -> str:
    return f"seat:{seat}"


# Who besides the game master sees an event about a fighter. A hidden fighter's are all his `own`.
Secrecy = Literal["public", "side", "own"]


class Event(Value, frozen=True, kw_only=True, omit_defaults=True, tag_field="type", tag=snake_case):
    """A fact in a combat's log, named in the past tense.

    A field at its default is not stored, so no default may ever change.
    """

    # The envelope is filled in when the event is emitted. Round and phase are those after the event.
    seq: int = 0
    time: str = ""
    round: int = -1
    phase: int = -1
    actor: str = ""
    audience: Audience = EVERYONE
    contest: str | None = None  # the contest that this follows from
    salt: str | None = None  # keeps a secret event from being guessed from its digest


class TableEvent(Event, frozen=True, kw_only=True):
    """An event that no undo takes back: of seats, disputes, dice commitments and undo itself."""


class PlayEvent(Event, frozen=True, kw_only=True):
    """An event of the fight itself, which an undo can void."""


class FighterEvent(PlayEvent, frozen=True, kw_only=True):
    """A play event about one combatant. `secrecy` says who may see it."""

    secrecy: ClassVar[Secrecy] = "public"

    combatant: str
