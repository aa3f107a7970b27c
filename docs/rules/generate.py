"""Writes each game's reference page from the data that the service serves: python -m docs.rules.generate"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import msgspec

from docs.rules.shapes import Shapes, cell, kind_of, table
from events.log.games import codec_of, game_names
from projections.book import Rule
from projections.game import projection_of
from rules.engine.plug_in.game import ruleset_of

ORIGINS = {"book": "From the book", "parent": "From the parent game", "ruling": "Our ruling"}


def path_of(game: str) -> Path:
    return Path(__file__).with_name(f"{game}.md")


def page(game: str) -> str:
    return "\n\n".join(block.strip() for block in _blocks(game)) + "\n"


def _blocks(game: str) -> Iterator[str]:
    book, codec, presets = projection_of(game).book, codec_of(game), ruleset_of(game).presets
    yield f"<!-- Edit games/{game}/book.toml, then run: python -m docs.rules.generate -->"
    yield f"# {book.title}"
    yield book.summary
    yield book.credit
    yield f"The rule set's name is `{game}`. `GET /v1/rulesets/{game}` serves all of this as JSON."
    yield (
        "After the rules come what a client sends: the [sheet](#sheet), the [maneuvers](#maneuver-fields) "
        "and the [options](#options), and then the [presets](#presets)."
    )
    for section, rules in groupby(book.rules, lambda rule: rule.section):
        yield f"## {section}"
        for rule in rules:
            yield from _rule(rule)
    shapes = Shapes(codec)
    yield "## Sheet"
    yield from shapes.sheet()
    yield "## Maneuver fields"
    yield from shapes.maneuvers()
    yield "## Options"
    yield table(("Option", "Values, default first", "Meaning"), _options(codec.options))
    if book.modifiers:
        yield f"[House rules](../setting-up.md#house-rules) can change {', '.join(book.modifiers)}."
    yield "## Presets"
    yield presets.note
    fighters = [(f"`{id}`", preset.name, preset.summary) for id, preset in presets.fighters.items()]
    yield table(("Preset", "Name", "Summary"), fighters)
    columns = list(dict.fromkeys(name for weapon in presets.weapons.values() for name in weapon))
    weapons = [(f"`{id}`", *(cell(w.get(name, "")) for name in columns)) for id, w in presets.weapons.items()]
    if weapons:
        yield table(("Weapon", *(f"`{name}`" for name in columns)), weapons)


def _rule(rule: Rule) -> Iterator[str]:
    yield f"### {rule.id}: {rule.title}"
    yield f"{ORIGINS[rule.origin]}." + (f" The book's term: *{rule.term}*." if rule.term else "")
    yield rule.text
    if rule.rulings:
        yield "\n".join(f"- Ruling: {ruling}" for ruling in rule.rulings)


def _options(options: type) -> Iterator[Sequence[str]]:
    for name, schema in msgspec.json.schema(options)["$defs"][options.__name__]["properties"].items():
        if name in ("house_rules", "grid"):
            continue
        values = dict.fromkeys((schema["default"], *schema.get("enum", ())))
        others = "" if "enum" in schema else f", or any {kind_of(schema)}"
        if schema.get("type") == "boolean":
            values, others = dict.fromkeys((*values, True, False)), ""
        listed = ", ".join(f"`{cell(value)}`" for value in values)
        yield f"`{name}`", listed + others, schema.get("description", "")


if __name__ == "__main__":
    for name in game_names():
        path_of(name).write_text(page(name), "utf-8")
