"""Seeded fights, kept as their commands with digests of the events, refusals and views that these gave.

After a change that is meant to alter them, take the digests again. Changed events need a new game version.

    python -m tests.formats.recording
"""

import gzip
import json
from collections import defaultdict
from hashlib import sha256
from pathlib import Path

import msgspec

from events.refusal import Refusal
from projections.audit.contests import contests
from projections.audit.event_index import EventIndex
from projections.audit.story import lines
from tests.support.fight import Fight

COMMANDS = Path(__file__).with_name("recorded") / "commands.jsonl.gz"
DIGESTS = COMMANDS.with_name("digests.json")


def recorded_fights():
    return [json.loads(line) for line in gzip.decompress(COMMANDS.read_bytes()).splitlines()]


def digests_of(recorded):
    digests = defaultdict(sha256)

    def note(kind, value):
        digests[kind].update(msgspec.json.encode(value, order="sorted"))

    fight = Fight(**recorded["opening"])
    for actor, command in recorded["commands"]:
        try:
            events = fight.send(actor=actor, **command)
        except Refusal as refusal:
            note("refusals", (refusal.code, refusal.detail, refusal.field, refusal.rule))
            continue
        note("events", [msgspec.structs.replace(event, salt=None) for event in events])
        note("views", [fight.view(seat) for seat in (None, *fight.combat.table.seats)])
    note("audit", (contests(fight.events), lines(EventIndex(fight.events), fight.events)))
    return {kind: digest.hexdigest()[:16] for kind, digest in sorted(digests.items())}


if __name__ == "__main__":
    taken = {recorded["name"]: digests_of(recorded) for recorded in recorded_fights()}
    DIGESTS.write_text(json.dumps(taken, indent=1) + "\n")
