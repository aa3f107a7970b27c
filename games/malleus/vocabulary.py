"""What a fight in Malleus adds to the log."""

from events.log.base import Event
from events.log.codec import GameCodec, defined_in
from events.log.values import Maneuver
from games.malleus.schema_names import SCHEMA_NAMES
from games.malleus.types import events, maneuvers
from games.malleus.types.options import MalleusOptions
from games.malleus.types.sheet import MalleusSheet

VOCABULARY = GameCodec(
    "malleus",
    sheet=MalleusSheet,
    options=MalleusOptions,
    maneuvers=defined_in(maneuvers, Maneuver),
    events=defined_in(events, Event),
    schema_names=SCHEMA_NAMES,
)
