"""Skirmish, a small game for Clashlog."""

from pathlib import Path

from clashlog.game import Book, Game, Presets
from skirmish import extras, rules, types

GAME = Game(
    name="skirmish",
    version=1,
    book=Book.load(Path(__file__).with_name("book.toml")),
    sheet=types.SkirmishSheet,
    maneuvers=(types.Strike, types.Guard),
    legal=rules.legal,
    resolve=rules.resolve,
    # The rest is optional.
    presets=Presets.load(Path(__file__).with_name("presets.toml")),
    options=types.SkirmishOptions,
    fighter=types.Brawler,
    fighter_view=types.BrawlerView,
    events=(types.PoiseSet,),
    evolve=types.evolve,
    describe=extras.describe,
    tell=extras.tell,
    odds=extras.odds,
)
