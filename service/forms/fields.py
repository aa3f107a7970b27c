"""A game's sheet and options as the fields of a form, made from its types and the words in its book."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from statistics import median_low
from typing import Any, Literal

import msgspec
from msgspec import NODEFAULT, UNSET, Struct, inspect
from msgspec.structs import replace

from events.log.values import Json
from projections.book import FieldWords
from rules.commands.typed_input.sheets import as_json, expanded_gear, sheet_of_preset
from rules.engine.plug_in.game import Game
from service.forms.words import COMMON_OPTIONS, label_for

FieldKind = Literal["flag", "number", "text", "dice", "choice", "group", "list", "table", "other"]
_NO_WORDS = FieldWords()


class FormChoice(Struct, frozen=True):
    """A value that a field may have, and what to call it."""

    value: str | int
    label: str


class FormField(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A field of a sheet, or an option, as a form shows it.

    A `group` is an object with `fields`. A `list` holds any number of `item`, each of which is a `noun`. A
    `table` maps names to `item`; its `choices`, if it has any, are the only names, and if it is `nested`, a
    name may lead to a further table. `other` is a type that no form can edit.

    `min` and `max` bound a number, and `max` also the length of a text, list or table. A text that is an
    `identifier` holds no space. `among` names the list or table, at the top of the sheet, that a text refers
    to. `ready` are a list's preset items. A `rare` field may be folded away. `typical` is a figure to
    start a required number with: the presets' median.
    """

    name: str
    label: str
    kind: FieldKind
    hint: str = ""
    rule: str | None = None
    required: bool = False
    default: Any = None
    typical: float | None = None
    rare: bool = False
    min: float | None = None
    max: float | None = None
    fractional: bool = False
    identifier: bool = False
    choices: tuple[FormChoice, ...] = ()
    suggestions: tuple[str, ...] = ()
    among: str | None = None
    fields: tuple["FormField", ...] = ()
    item: "FormField | None" = None
    noun: str | None = None
    nested: bool = False
    ready: tuple[Json, ...] = ()


class Forms(Struct, frozen=True):
    """The fields of a game's sheet, and its options."""

    sheet: tuple[FormField, ...]
    options: tuple[FormField, ...]


@cache
def forms_of(game: Game) -> Forms:
    """The game's forms. A game whose book has no words for them gets labels made from the fields' names."""
    samples = [as_json(sheet_of_preset(game, id)) for id in game.presets.fighters]
    sheet = _Describer(game.book.forms.sheet).fields(inspect.type_info(game.sheet), "", samples)
    options = _Describer(COMMON_OPTIONS | game.book.forms.options).fields(
        inspect.type_info(game.options), "", []
    )
    own_first = sorted(options, key=lambda it: it.name in COMMON_OPTIONS)
    return Forms(*(tuple(_with_game_data(game, it) for it in form) for form in (sheet, own_first)))


def _with_game_data(game: Game, field: FormField) -> FormField:
    """The field, with the preset weapons or the rules that it offers."""
    if (field.name, field.kind) == ("weapons", "list"):
        ready = (as_json(expanded_gear(game, "weapons", id, 0)) for id in game.presets.weapons)
        return replace(field, ready=tuple(ready))
    if field.name == "house_rules":
        titles = {rule.id: rule.title for rule in game.book.rules}
        choices = (FormChoice(id, label_for(titles.get(id, id))) for id in game.book.modifiers)
        return replace(field, choices=tuple(choices))
    return field


class _Describer:
    """Describes types. `samples` are the values that the presets have there, which give suggestions."""

    def __init__(self, words: Mapping[str, FieldWords]) -> None:
        self._words = words
        self._open: list[type] = []  # the structs being described, since one may contain itself

    def fields(self, struct: inspect.Type, path: str, samples: list[Any]) -> tuple[FormField, ...]:
        assert isinstance(struct, inspect.StructType)
        self._open.append(struct.cls)
        fields = tuple(self._field(it, path, samples) for it in struct.fields)
        self._open.pop()
        return fields

    def _field(self, field: inspect.Field, parent: str, samples: list[Any]) -> FormField:
        name = field.encode_name
        path = f"{parent}.{name}".lstrip(".")
        words, stated = self._words.get(path, _NO_WORDS), _annotations(field.type)
        default = field.default if field.default_factory is NODEFAULT else field.default_factory()
        shape = self._shape(field.type, path, [it[name] for it in samples if it.get(name) is not None])
        return FormField(
            name=name,
            label=words.label or stated.get("title") or label_for(name),
            hint=stated.get("description", "") if words.hint is None else words.hint,
            rule=words.rule,
            required=field.required,
            default=None if default in (NODEFAULT, UNSET) else msgspec.to_builtins(default),
            rare=words.rare,
            **(shape if field.required else shape | {"typical": None}),
        )

    def _shape(self, info: inspect.Type, path: str, samples: list[Any]) -> Json:
        """A field's `kind`, and all that goes with it."""
        words = self._words.get(path, _NO_WORDS)
        if words.dice:
            return {"kind": "dice"}
        match list(_members(info)):
            case [inspect.BoolType()]:
                return {"kind": "flag"}
            case [inspect.IntType() | inspect.FloatType() as number]:
                return {
                    "kind": "number",
                    "typical": median_low(samples) if samples else None,
                    **_bounds(number),
                }
            case [inspect.LiteralType() | inspect.EnumType() as listed]:
                return {"kind": "choice", "choices": _choices(listed, words)}
            case [inspect.StrType() as text]:
                return {
                    "kind": "text",
                    "max": text.max_length,
                    "identifier": text.pattern is not None,
                    "among": words.among,
                    "suggestions": _suggestions(words, samples),
                }
            case [inspect.StructType(tag=None, array_like=False) as struct] if struct.cls not in self._open:
                return {"kind": "group", "fields": self.fields(struct, path, samples)}
            case [inspect.CollectionType() as items]:
                item = self._item(items.item_type, path, [it for sample in samples for it in sample])
                return {"kind": "list", "item": item, "max": items.max_length, "noun": words.noun}
            case [inspect.DictType() as table]:
                return self._table(table, path, samples)
        return {"kind": "other"}

    def _table(self, table: inspect.DictType, path: str, samples: list[Any]) -> Json:
        words, values = self._words.get(path, _NO_WORDS), list(_members(table.value_type))
        plain = [it for it in values if not isinstance(it, inspect.DictType)]
        nested = len(values) == 2 and len(plain) == 1
        return {
            "kind": "table",
            "item": self._item(plain[0] if nested else table.value_type, f"{path}.*", []),
            "max": table.max_length,
            "choices": _choices(next(_members(table.key_type)), words),
            "suggestions": _suggestions(words, () if nested else (key for it in samples for key in it)),
            "noun": words.noun,
            "nested": nested,
        }

    def _item(self, info: inspect.Type, path: str, samples: list[Any]) -> FormField:
        return FormField(name="", label="", required=True, **self._shape(info, path, samples))


def _members(info: inspect.Type) -> Iterator[inspect.Type]:
    """The types that a value can have, apart from null."""
    if isinstance(info, inspect.Metadata):
        yield from _members(info.type)
    elif isinstance(info, inspect.UnionType):
        yield from (member for it in info.types for member in _members(it))
    elif not isinstance(info, inspect.NoneType):
        yield info


def _annotations(info: inspect.Type) -> Json:
    """The `title` and `description` that a type's `Meta` gives."""
    parts = info.types if isinstance(info, inspect.UnionType) else (info,)
    stated = (it.extra_json_schema for it in parts if isinstance(it, inspect.Metadata))
    return next(filter(None, stated), {})


def _bounds(number: inspect.IntType | inspect.FloatType) -> Json:
    step = int(isinstance(number, inspect.IntType))
    return {
        "min": number.ge if number.gt is None else number.gt + step,
        "max": number.le if number.lt is None else number.lt - step,
        "fractional": not step,
    }


def _choices(info: inspect.Type, words: FieldWords) -> tuple[FormChoice, ...]:
    """A type's values, if they are listed: in the order of the book's words for them, and then the rest."""
    values: list[Any] = []
    if isinstance(info, inspect.LiteralType):
        values = list(info.values)
    elif isinstance(info, inspect.EnumType):
        values = [it.value for it in info.cls]
    places = {name: place for place, name in enumerate(words.choices)}
    values.sort(key=lambda it: places.get(str(it), len(places)))
    return tuple(FormChoice(it, words.choices.get(str(it)) or label_for(str(it))) for it in values)


def _suggestions(words: FieldWords, used: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({*words.suggestions, *used}))
