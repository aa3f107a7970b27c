"""Routes for health checks, the OpenAPI document, and the games' rule books and sheets."""

from functools import cache

import msgspec
from msgspec import Struct

from events.log.codec import union
from events.log.commands import Policy
from events.log.games import codec_of, game_names
from events.log.values import Json, Value
from events.refusal import Missing
from projections.book import Rule
from projections.game import projection_of
from projections.state.combat import SHARED_CONDITIONS
from rules.bots.policies import policies_of
from rules.commands.typed_input.warnings import USUAL_PURPOSES
from rules.engine.plug_in.game import ruleset_of
from rules.engine.plug_in.presets import Presets
from service.forms.checking import SheetCheck, check
from service.forms.fields import Forms, forms_of
from service.http.call import Call
from service.http.openapi.examples import document_with_examples
from service.http.openapi.portable import portable
from service.http.routing import Access, route


class Alive(Struct, frozen=True):
    """The result of a health or readiness check."""

    status: str


class RulesetSummary(Struct, frozen=True, kw_only=True):
    """A game as it is listed."""

    name: str
    title: str
    summary: str
    version: int


class Rulesets(Struct, frozen=True):
    """The games that can be played."""

    items: list[RulesetSummary]


class Option(Struct, frozen=True):
    """One of a game's options, with its default and its choices."""

    name: str
    default: str | int | bool | None
    choices: list[str | int | bool]
    description: str


class Schemas(Struct, frozen=True):
    """The JSON Schemas of a game's sheets, options and maneuvers."""

    sheet: Json
    options: Json
    maneuver: Json


class RulesetDetail(RulesetSummary, frozen=True, kw_only=True):
    """A game's rules, options, presets and schemas.

    `conditions` are those that a correction may set. `options` are the ones with a single value, and
    `modifiers` the ids of the rules that the option `house_rules` may name. `forms` describe a sheet and the
    options for an editor, and `bots` are the policies that can play a combatant. `purposes` are the rolls
    that an effect can apply to. `wording` has plain words for conditions and purposes whose ids need them.
    """

    credit: str
    rules: tuple[Rule, ...]
    options: list[Option]
    conditions: list[str]
    modifiers: tuple[str, ...]
    presets: Presets
    schemas: Schemas
    forms: Forms
    bots: tuple[Policy, ...]
    purposes: list[str]
    wording: dict[str, str]


class SheetDraft(Value, frozen=True):
    """A whole sheet to check, which may be half made."""

    sheet: Json


@route("GET", "/healthz", Access.PUBLIC, answer=Alive)
async def get_health(call: Call) -> Alive:
    """Whether the process is alive."""
    return Alive("alive")


@route("GET", "/readyz", Access.PUBLIC, answer=Alive)
async def get_readiness(call: Call) -> Alive:
    """Whether the store answers."""
    await call.services.store.ping()
    return Alive("ready")


@route("GET", "/openapi.json", Access.PUBLIC, documented=False)
async def get_openapi(call: Call) -> Json:
    root = call.services.settings.root_path
    return document_with_examples() | ({"servers": [{"url": root}]} if root else {})


@route("GET", "/v1/rulesets", Access.ANY_TOKEN, answer=Rulesets)
async def list_rulesets(call: Call) -> Rulesets:
    """The games that can be played."""
    return Rulesets([_summary(game) for game in game_names()])


@route("GET", "/v1/rulesets/{name}", Access.ANY_TOKEN, answer=RulesetDetail)
async def get_ruleset(call: Call) -> RulesetDetail:
    """A game's rules with their ids and origins, its options, presets and JSON Schemas."""
    return _detail(_game_in(call))


@route("POST", "/v1/rulesets/{name}/sheet-checks", Access.ANY_TOKEN, answer=SheetCheck)
async def check_sheet(call: Call, body: SheetDraft) -> SheetCheck:
    """What is wrong with a sheet, and what its dice can give. Nothing is stored."""
    return check(ruleset_of(_game_in(call)), body.sheet)


def _game_in(call: Call) -> str:
    if call.path["name"] not in game_names():
        raise Missing("unknown_ruleset", f"There is no such rule set; there are {', '.join(game_names())}.")
    return call.path["name"]


def _summary(game: str) -> RulesetSummary:
    book = projection_of(game).book
    return RulesetSummary(name=game, title=book.title, summary=book.summary, version=ruleset_of(game).version)


@cache
def _detail(game: str) -> RulesetDetail:
    book, codec, ruleset = projection_of(game).book, codec_of(game), ruleset_of(game)
    schemas = Schemas(
        *(
            portable(msgspec.json.schema(kind))
            for kind in (codec.sheet, codec.options, union(codec.maneuvers))
        )
    )
    return RulesetDetail(
        **msgspec.structs.asdict(_summary(game)),
        credit=book.credit,
        rules=book.rules,
        options=[
            _option(name, schema)
            for name, schema in schemas.options["$defs"][codec.options.__name__]["properties"].items()
            if name != "house_rules"
        ],
        conditions=sorted(ruleset.conditions | SHARED_CONDITIONS),
        modifiers=book.modifiers,
        presets=ruleset.presets,
        schemas=schemas,
        forms=forms_of(ruleset),
        bots=policies_of(ruleset),
        purposes=sorted(USUAL_PURPOSES | ruleset.purposes),
        wording=book.wording,
    )


def _option(name: str, schema: Json) -> Option:
    default = schema.get("default")
    choices = schema.get("enum", [True, False] if schema.get("type") == "boolean" else [])
    return Option(name, default, sorted(choices, key=lambda c: c != default), schema.get("description", ""))
