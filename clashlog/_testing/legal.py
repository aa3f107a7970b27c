"""Checks that a game accepts what it lists as legal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import structs

from clashlog._testing.declarations import example_against
from events.log.values import tag_of, target_of
from events.refusal import Refusal
from projections.state.combat import AnyCombat
from projections.views.shapes import Legal
from rules.bots.observation import Maneuvers
from rules.engine.plug_in.game import ruleset_of


def check_legal_lists(states: Sequence[AnyCombat]) -> None:
    """In each state, `check` accepts all that `legal` lists, and the fallback."""
    for combat in states:
        game, play = ruleset_of(combat.table.ruleset), combat.play
        for id in play.undeclared:
            listed = {entry.type: entry for entry in game.legal(play, play.fighters[id])}
            _require_accepted(combat, id, game.fallback(play, play.fighters[id]), "`fallback` gives")
            if game.may_be_empty(play):
                _require_accepted(combat, id, (), "`may_be_empty` allows")
            for entry in listed.values():
                for maneuvers in _promised_by(entry, listed):
                    _require_accepted(combat, id, maneuvers, "`legal` offers")


def refusal_of(combat: AnyCombat, id: str, maneuvers: Maneuvers) -> str | None:
    """The words in which the game refuses this declaration, or None if it accepts it."""
    try:
        ruleset_of(combat.table.ruleset).check(combat.play, combat.play.fighters[id], maneuvers)
    except Refusal as refusal:
        return f"{refusal.detail} ({refusal.rule})"
    return None


def moment(combat: AnyCombat) -> str:
    return f"In round {combat.play.round}, phase {combat.play.phase},"


def as_text(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def _require_accepted(combat: AnyCombat, id: str, maneuvers: Maneuvers, source: str) -> None:
    refusal = refusal_of(combat, id, maneuvers)
    assert refusal is None, (
        f"{moment(combat)} {source} {id} {as_text(maneuvers)}, but `check` refuses it: {refusal}. "
        "Make the two agree."
    )


def _promised_by(entry: Legal, listed: Mapping[str, Legal]) -> Iterator[Maneuvers]:
    """The entry's example, and the same with each listed weapon and target in turn."""
    assert entry.type in map(tag_of, entry.example), (
        f"The `example` that `legal` gives for `{entry.type}` must hold a maneuver of that type."
    )
    yield entry.example
    for weapon in entry.weapons if entry.alone else ():
        yield tuple(
            structs.replace(m, weapon=weapon) if tag_of(m) == entry.type else m for m in entry.example
        )
    for target in entry.targets:
        # A companion may have a shorter reach than the maneuver that it carries.
        if all(target in listed[tag_of(m)].targets for m in entry.example if target_of(m)):
            yield example_against(entry, target)
