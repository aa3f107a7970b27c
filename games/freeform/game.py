"""Freeform as one `Game`. `book.toml` has the rules in words, under the ids that the code cites."""

from pathlib import Path

from clashlog.game import Book, Game, Presets
from games.freeform import odds, state, tactical, tactics, words
from games.freeform.rules import blows, declaring, phases, sheets, turns
from games.freeform.types.events import EVENTS
from games.freeform.types.maneuvers import MANEUVERS
from games.freeform.types.sheet import FreeformOptions, FreeformSheet

GAME = Game(
    name="freeform",
    version=1,
    book=Book.load(Path(__file__).with_name("book.toml")),
    sheet=FreeformSheet,
    maneuvers=MANEUVERS,
    legal=declaring.legal,
    resolve=phases.resolve,
    options=FreeformOptions,
    fighter=state.Character,
    events=EVENTS,
    evolve=state.evolve,
    fighter_view=state.CharacterView,
    begin_round=turns.begin_round,
    next_phase=turns.next_phase,
    automatic_steps=frozenset({turns.INITIATIVE}),
    turn_of=lambda play: play.declarers if play.step == turns.TURN else (),
    turn_to_come=lambda play, fighter: fighter.turn_to_come,
    check=declaring.check,
    may_be_empty=lambda play: True,
    fallback=lambda play, fighter: (),
    check_sheet=sheets.check_sheet,
    on_sheet_set=sheets.on_sheet_set,
    current_sheet=sheets.current_sheet,
    values=lambda fighter: fighter.sheet.numbers,
    blow=blows.deal,
    describe=words.describe,
    tell=words.tell,
    explain=words.explain,
    action_name=declaring.action_name,
    odds=odds.outcomes,
    odds_model=odds.FreeformOdds(),
    sensible=tactics.sensible,
    tactical=tactical.tactical,
    presets=Presets.load(Path(__file__).with_name("presets.toml")),
    listing_order=3,
)
