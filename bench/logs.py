"""Exported logs of varied fights, which the released version can read too."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

from msgspec import json, structs

from bench.parties import RELEASED_GAMES, fighter
from events.log.base import Event
from events.log.chain import GENESIS, seal
from events.log.files import export
from projections.views.shapes import DeclarePrompt
from tests.support.random_play import RandomTable

_UNDONE = 0.1  # the share of phases that are taken back


class _ReleasedTable(RandomTable):
    """Players who leave alone what the release does not know: stowing a weapon, and choosing a hand."""

    def prompt(self, id: str) -> DeclarePrompt:
        prompt = super().prompt(id)
        legal = (
            structs.replace(entry, fields=tuple(field for field in entry.fields if field.name != "hand"))
            for entry in prompt.legal
            if not re.search(b'"(stow|hand)"', json.encode(entry.example))
        )
        return structs.replace(prompt, legal=tuple(legal))


def varied_fights(phases: int) -> Iterator[list[Event]]:
    """The events of ever new fights of 2 to 12 who declare at random, each cut off after that many phases."""
    for seed in count():
        game, size = RELEASED_GAMES[seed % len(RELEASED_GAMES)], Random(seed).randint(2, 12)
        table = _ReleasedTable(
            game, seed, fighters=size, options=lambda _: {}, fighter=partial(fighter, game)
        )
        for _ in range(phases):
            before = table.fight.combat.seq
            table.play(1)
            if table.fight.combat.seq > before and table.random.random() < _UNDONE:
                table.fight.send("undo", to=before)
        yield table.fight.events


def write_log(folder: Path, number: int, events: list[Event]) -> None:
    """Save a fight's log in `folder`, with an id made from `number`."""
    id, (commanded, opened, *rest) = f"{number:020x}", events
    commanded = structs.replace(commanded, input=structs.replace(commanded.input, id=id))
    records = seal([commanded, structs.replace(opened, id=id), *rest], GENESIS)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{id}.jsonl").write_bytes(export.write(records, id, opened.ruleset))
