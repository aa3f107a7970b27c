"""What a fight in Malleus adds to the log."""

from events.base import Event
from events.malleus import maneuvers, play
from events.malleus.options import MalleusOptions
from events.malleus.schema_names import SCHEMA_NAMES
from events.malleus.sheet import MalleusSheet
from events.values import Maneuver
from events.vocabulary import Vocabulary, defined_in

VOCABULARY = Vocabulary(
    "malleus",
    sheet=MalleusSheet,
    options=MalleusOptions,
    maneuvers=defined_in(maneuvers, Maneuver),
    events=defined_in(play, Event),
    schema_names=SCHEMA_NAMES,
)
