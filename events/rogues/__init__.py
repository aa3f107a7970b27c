"""What RogueS adds to the log."""

from events.base import Event
from events.rogues import maneuvers, play
from events.rogues.schema_names import SCHEMA_NAMES
from events.rogues.sheet import RoguesOptions, RoguesSheet
from events.values import Maneuver
from events.vocabulary import Vocabulary, defined_in

VOCABULARY = Vocabulary(
    "rogues",
    sheet=RoguesSheet,
    options=RoguesOptions,
    maneuvers=defined_in(maneuvers, Maneuver),
    events=defined_in(play, Event),
    schema_names=SCHEMA_NAMES,
)
