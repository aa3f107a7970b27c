"""Malleus as one `Game`. Start reading at `rules/resolving/order.py`; rule ids are those of `book.toml`."""

from pathlib import Path

from clashlog.game import Book, Game, Presets
from games.malleus import odds, state, tactics, words
from games.malleus.riposte import riposte
from games.malleus.rules import kit, rounds
from games.malleus.rules.declaring import offers
from games.malleus.rules.resolving import hits, order, wounds
from games.malleus.rules.resolving.phase import Phase
from games.malleus.schema_names import SCHEMA_NAMES
from games.malleus.state import BODY_CONTACT, HALF_HP, IN_COVER, MOUNTED, PRONE, SERIOUSLY_WOUNDED
from games.malleus.tactical.choice import tactical
from games.malleus.types.events import EVENTS
from games.malleus.types.maneuvers import MANEUVERS
from games.malleus.types.options import MalleusOptions
from games.malleus.types.sheet import MalleusSheet

GAME = Game(
    name="malleus",
    version=2,
    book=Book.load(Path(__file__).with_name("book.toml")),
    sheet=MalleusSheet,
    maneuvers=MANEUVERS,
    legal=offers.legal,
    resolve=lambda emitter: order.play_out(Phase(emitter)),
    options=MalleusOptions,
    fighter=state.MalleusFighter,
    events=EVENTS,
    evolve=state.evolve,
    fighter_view=state.MalleusFighterView,
    view=state.view,
    conditions=frozenset((PRONE, MOUNTED, IN_COVER, BODY_CONTACT, HALF_HP, SERIOUSLY_WOUNDED)),
    purposes=frozenset(
        ("offhand_attack", "parry", "dodge", "desperate", "skill", "spell", "disarm", "resist", "knockdown")
    )
    | {"agility", "strength", "riding"},  # what the last two are checked against
    begin_round=rounds.begin_round,
    next_phase=rounds.next_phase,
    check=rounds.check,
    fallback=lambda play, fighter: offers.fallback(fighter),
    out_by_wounds=wounds.out_by_wounds,
    on_hurt=lambda emitter, fighter: None,  # `resolve` sets the conditions, and cites their rules
    on_health_set=wounds.on_health_set,
    on_sheet_set=kit.on_sheet_set,
    after_correction=wounds.after_correction,
    current_sheet=kit.current_sheet,
    lasting_sheet=kit.lasting_sheet,
    lasting_conditions=lambda fighter: (SERIOUSLY_WOUNDED,) if fighter.has(SERIOUSLY_WOUNDED) else (),
    blow=hits.deal_blow,
    describe=words.describe,
    tell=words.tell,
    explain=words.explain,
    odds=odds.outcomes,
    odds_model=odds.MalleusOdds(),
    riposte=riposte,
    sensible=tactics.sensible,
    tactical=tactical,
    presets=Presets.load(Path(__file__).with_name("presets.toml")),
    schema_names=SCHEMA_NAMES,
    listing_order=1,
)
