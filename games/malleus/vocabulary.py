"""What a fight in Malleus adds to the log."""

from events.base import Event
from events.values import Maneuver
from events.vocabulary import Vocabulary, defined_in
from games.malleus.schema_names import SCHEMA_NAMES
from games.malleus.types import events, maneuvers
from games.malleus.types.options import MalleusOptions
from games.malleus.types.sheet import MalleusSheet

VOCABULARY = Vocabulary(
    "malleus",
    sheet=MalleusSheet,
    options=MalleusOptions,
    maneuvers=defined_in(maneuvers, Maneuver),
    events=defined_in(events, Event),
    schema_names=SCHEMA_NAMES,
)
