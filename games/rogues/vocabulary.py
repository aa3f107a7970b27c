"""What RogueS adds to the log."""

from events.log.base import Event
from events.log.codec import GameCodec, defined_in
from events.log.values import Maneuver
from games.rogues.schema_names import SCHEMA_NAMES
from games.rogues.types import events, maneuvers
from games.rogues.types.sheet import RoguesOptions, RoguesSheet

VOCABULARY = GameCodec(
    "rogues",
    sheet=RoguesSheet,
    options=RoguesOptions,
    maneuvers=defined_in(maneuvers, Maneuver),
    events=defined_in(events, Event),
    schema_names=SCHEMA_NAMES,
)
