"""A combat's state as one caller may see it, ready to be sent."""

from functools import lru_cache
from typing import Any

import msgspec
from msgspec import UNSET, Raw, UnsetType, structs

from projections.state.combat import AnyCombat, Fighter, Seat
from projections.views.shapes import CombatView
from projections.views.visibility import SeenFighter, view, viewer_at
from rules.commands.declarations import prompt_for
from service.combat.repository import LoadedCombat

REMEMBERED_COMBATS = 200

_encode = msgspec.json.Encoder().encode


class _Views:
    """One combat's views, with fighters and prompts as JSON. Each is reused while its sources are equal.

    Most commands change one fighter, most viewers see him alike, and a caller is sent his view twice: in the
    answer and on the feed.
    """

    def __init__(self) -> None:
        self._combat: AnyCombat | None = None
        self._by_seat: dict[Seat | None, CombatView] = {}
        self._phase: object = None
        self._prompts: dict[str, Raw] = {}
        self._fighters: dict[tuple[str, bool, bool], tuple[SeenFighter, Raw]] = {}

    def of(self, combat: AnyCombat, seat: Seat | None) -> CombatView:
        if combat is not self._combat:
            self._move_to(combat)
        if (shown := self._by_seat.get(seat)) is None:
            shown = self._by_seat[seat] = view(combat, viewer_at(combat, seat), self._prompt, self._fighter)
        return shown

    def _move_to(self, combat: AnyCombat) -> None:
        """Forget what does not hold in this state. What is legal never depends on what is declared."""
        self._combat, self._by_seat, play = combat, {}, combat.play
        moment = combat.table.era, play.round, play.phase, play.step
        phase = (moment, play.declarers, play.options, *play.fighters.values())
        if phase != self._phase:
            self._phase, self._prompts = phase, {}
            if len(self._fighters) > 3 * len(play.fighters):  # some are of fighters who have left
                self._fighters = {}

    def _fighter(self, seen: SeenFighter) -> Any:
        key = seen.fighter.id, seen.yours, seen.sees_sheet
        kept = self._fighters.get(key)
        if kept is None or kept[0] != seen:
            kept = self._fighters[key] = seen, Raw(_encode(seen.view()))
        return kept[1]

    def _prompt(self, combat: AnyCombat, fighter: Fighter) -> Any:
        if fighter.id not in self._prompts:
            self._prompts[fighter.id] = Raw(_encode(prompt_for(combat, fighter)))
        return self._prompts[fighter.id]


@lru_cache(REMEMBERED_COMBATS)
def _views_of(id: str, ruleset: str) -> _Views:
    return _Views()


def encoded_view(combat: AnyCombat, seat: Seat | None) -> CombatView:
    """A state as a seat may see it, only for sending: its fighters and most prompts are JSON already."""
    return _views_of(combat.table.id, combat.table.ruleset).of(combat, seat)


def state_for(loaded: LoadedCombat, seat: Seat | None, earlier: AnyCombat | None = None) -> CombatView:
    """The `encoded_view` of the present or an `earlier` state; with no seat, the game master's."""
    shown = encoded_view(earlier or loaded.combat, seat)
    # The log may name another combat, which the caller cannot reach: a fork's origin, or an import's.
    return structs.replace(shown, id=loaded.id, next=_next_for(loaded, seat))


def _next_for(loaded: LoadedCombat, seat: Seat | None) -> str | UnsetType:
    """The id of the fight that follows. In a campaign, a seat learns of it only once it has started."""
    link = loaded.next
    if link is None or (seat and loaded.combat.table.booked_by and not link.started):
        return UNSET
    return link.id
