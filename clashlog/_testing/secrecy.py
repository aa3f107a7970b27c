"""Checks that a seat learns nothing secret: a secret is changed, and what the seat is told must not be."""

from collections.abc import Sequence
from typing import Any

from clashlog._testing.declarations import example_against
from clashlog._testing.legal import as_text, moment, refusal_of
from clashlog._testing.random_play import RandomTable
from events.log.values import GM
from projections.state.combat import AnyCombat, Intent, Seat
from projections.views.visibility import Viewer, view, viewer_at
from rules.commands.declarations import prompt_for

LURKER, NOBODY = "the-lurker", "the-nobody"
MAX_LURKING_PHASES = 8


def check_secret_declarations(states: Sequence[AnyCombat]) -> None:
    """What the first declarer is offered and refused stays the same once all the others have declared."""
    for combat in states:
        id, *others = combat.play.undeclared
        if not others or combat.play.options.declarations == "open":
            continue
        twin = combat.copy()
        for other in others:
            for entry in prompt_for(combat, combat.play.fighters[other]).legal[:1]:
                maneuvers = example_against(entry, id) if id in entry.targets else entry.example
                twin.play.intents = {**twin.play.intents, other: Intent(maneuvers, GM)}
        assert _answers(twin, id) == _answers(combat, id), (
            f"{moment(combat)} what {id} may do gives away what the others have declared in secret. "
            "`legal` and `check` must not read `play.intents`."
        )


def check_secret_hp(states: Sequence[AnyCombat]) -> None:
    """A seat's view stays the same when its foes have twice the HP and twice the wounds."""
    for combat in states:
        if combat.play.options.sheets == "open":
            continue
        me, twin = combat.play.fighters[combat.play.undeclared[0]], combat.copy()
        for foe in twin.play.fighters.values():
            if foe.side != me.side:
                foe.max_hp, foe.wounds, foe.bruises = 2 * foe.max_hp, 2 * foe.wounds, 2 * foe.bruises
        assert _view(twin, me.id) == _view(combat, me.id), (
            f"{moment(combat)} what {me.id} sees depends on a foe's exact HP, which is secret. "
            "`legal` must not read it, and `view` may show it only to the foe's own side."
        )


def check_hidden_fighter(table: RandomTable) -> None:
    """A foe who joins in hiding is in no view, event or refusal until he shows himself."""
    fight = table.fight
    fight.send("join", combatant=table.entrant(LURKER, "lurkers") | {"hidden": True})
    for _ in range(MAX_LURKING_PHASES):
        if fight.play.status != "running" or not fight[LURKER].hidden:
            return
        for id in fight.play.undeclared:
            if id != LURKER:
                _check_unaware(fight.combat, id)
        for event in _viewer(fight.combat, "f0").among(fight.events):
            assert LURKER not in as_text(event), (
                f"Others see the event {as_text(event)}, which names a hidden fighter. "
                "A maneuver that acts on another must name him as its `target`, and must not be `stealthy`."
            )
        table.play_phase()


def _check_unaware(combat: AnyCombat, id: str) -> None:
    assert LURKER not in as_text(_view(combat, id)), (
        f"{moment(combat)} {id} is shown the id of a hidden fighter. "
        "Leave him out of `legal` and `view`; `play.foes_of(fighter)` has only the foes in sight."
    )
    for entry in prompt_for(combat, combat.play.fighters[id]).legal:
        if entry.targets:
            hidden, unknown = (refusal_of(combat, id, example_against(entry, it)) for it in (LURKER, NOBODY))
            assert hidden and hidden.replace(LURKER, NOBODY) == unknown, (  # noqa: PT018
                f"{moment(combat)} `{entry.type}` at a hidden fighter gets {hidden!r}, and at one who "
                f"does not exist {unknown!r}. `check` must refuse both in the same words."
            )


def _answers(combat: AnyCombat, id: str) -> object:
    """All that a fighter can find out by reading his prompt and trying its examples."""
    legal = list(prompt_for(combat, combat.play.fighters[id]).legal)
    return legal, [refusal_of(combat, id, entry.example) for entry in legal]


def _viewer(combat: AnyCombat, id: str) -> Viewer:
    """A seat that plays just this fighter."""
    return viewer_at(combat, Seat("player", "Player", (id,), issued=0))


def _view(combat: AnyCombat, id: str) -> Any:
    return view(combat, _viewer(combat, id), prompt_for)
