"""RogueS as one `Game`. `book.toml` has the rules in words, under the ids that the code cites."""

from collections.abc import Collection
from pathlib import Path

from msgspec import structs

from clashlog.game import Book, Game, Maneuver, Presets
from games.rogues import odds, state, tactical, tactics, words
from games.rogues.rules import checks, legal, rounds, sums, upkeep, wounds
from games.rogues.rules.actions import RoguesTurn
from games.rogues.rules.upkeep import Phase, RoguesEmitter
from games.rogues.schema_names import SCHEMA_NAMES
from games.rogues.state import DEAD, MAIMINGS, WOUND_LEVELS, Rogue, RoguesPlay
from games.rogues.types.events import EVENTS
from games.rogues.types.maneuvers import MANEUVERS, Sidestep
from games.rogues.types.sheet import RoguesOptions, RoguesSheet


def _resolve(phase: Phase) -> None:
    if phase.play.step == rounds.STANCES:
        rounds.resolve_stances(phase)
    else:
        (id,) = phase.play.declarers
        RoguesTurn(phase, phase.play.fighters[id]).play()


def _fallback(play: RoguesPlay, rogue: Rogue) -> tuple[Maneuver, ...]:
    return (Sidestep(),) if play.step == rounds.STANCES and not rogue.lame else ()


def _on_sheet_set(emitter: RoguesEmitter, rogue: Rogue, changed: Collection[str] | None) -> None:
    upkeep.set_hands(emitter, rogue, rogue.sheet.main_hand, rogue.sheet.off_hand, None)


def _current_sheet(rogue: Rogue) -> RoguesSheet:
    return structs.replace(rogue.sheet, main_hand=rogue.main_hand, off_hand=rogue.off_hand)


GAME = Game(
    name="rogues",
    version=2,
    book=Book.load(Path(__file__).with_name("book.toml")),
    sheet=RoguesSheet,
    maneuvers=MANEUVERS,
    legal=legal.legal,
    resolve=_resolve,
    options=RoguesOptions,
    fighter=Rogue,
    events=EVENTS,
    evolve=state.evolve,
    fighter_view=state.RogueView,
    view=state.view,
    conditions=MAIMINGS.union(WOUND_LEVELS),
    purposes=frozenset(
        ("offhand_attack", "blind_fighting", "two_weapons", "faint", "cool", "shock", "fitness")
    ),
    begin_round=rounds.begin_round,
    next_phase=rounds.next_phase,
    turn_of=lambda play: play.declarers if play.step == rounds.TURN else (),
    turn_to_come=rounds.turn_to_come,
    check=lambda play, rogue, maneuvers: {"actions": checks.actions_in(play, rogue, maneuvers)},
    may_be_empty=lambda play: True,
    fallback=_fallback,
    max_hp=lambda sheet: sums.hit_points(sheet.fitness),
    out_by_wounds=lambda rogue: DEAD if sums.is_fatal(rogue.wounds, rogue.max_hp) else None,
    on_hurt=lambda emitter, rogue: None,  # `resolve` sets the conditions, and cites their rules
    on_health_set=wounds.on_health_set,
    on_sheet_set=_on_sheet_set,
    after_correction=upkeep.end_what_lapsed,
    current_sheet=_current_sheet,
    lasting_conditions=lambda rogue: tuple(it for it in rogue.conditions if it in MAIMINGS),
    blow=wounds.deal_blow,
    on_rest=wounds.on_rest,
    describe=words.describe,
    tell=words.tell,
    explain=words.explain,
    odds=odds.outcomes,
    odds_model=odds.RoguesOdds(),
    sensible=tactics.sensible,
    tactical=tactical.tactical,
    presets=Presets.load(Path(__file__).with_name("presets.toml")),
    schema_names=SCHEMA_NAMES,
    listing_order=2,
)
