"""The shapes of the service's answers, which are plain dicts. `/openapi.json` describes each field.

What differs from game to game, or from one kind of event to the next, is `Json`.
"""

from typing import Any, Generic, Literal, NotRequired, TypeAlias, TypedDict, TypeVar

Json: TypeAlias = dict[str, Any]
Event: TypeAlias = Json
_S = TypeVar("_S")


class Fighter(TypedDict):
    """A combatant's fields in every game. What the viewer may not see is None."""

    id: str
    name: str
    shown_as: NotRequired[str]
    side: str
    hp: int | None
    max_hp: int | None
    temp_hp: int | None
    health: str
    conditions: list[str]
    counters: dict[str, int] | None
    effects: list[Json]
    initiative: int | None
    position: Json | None
    hidden: bool
    dormant: bool
    external_id: str | None
    dice: str
    bot: str | None
    modifier: int
    yours: bool
    ready: bool
    declaration: Json | None
    standing_orders: Json | None
    sheet: Json | None


class DeclarePrompt(TypedDict):
    """A request for maneuvers. Each of `legal` has a `type`, and an `example` that would be accepted."""

    kind: Literal["declare"]
    id: str
    combatant: str
    step: str
    may_be_empty: bool
    legal: list[Json]


class RollPrompt(TypedDict):
    """A request for dice."""

    kind: Literal["roll"]
    id: str
    combatant: str
    purpose: str
    against: str | None
    dice: list[int]
    effective: int | None
    expression: NotRequired[str | None]
    faces: NotRequired[list[int]]
    requested: NotRequired[bool]
    blind: NotRequired[bool]
    label: NotRequired[str | None]
    needs: NotRequired[str | None]
    succeeds: NotRequired[str | None]


class ClaimPrompt(TypedDict):
    """A request that the game master rule on a player's claims."""

    kind: Literal["claim"]
    id: str
    combatant: str
    claims: list[str]


Prompt: TypeAlias = DeclarePrompt | RollPrompt | ClaimPrompt


class _LogState(TypedDict):
    id: str
    ruleset: str
    name: str
    seq: int
    viewer: str
    dice: str
    commitment: str
    options: Json
    tags: list[str]
    seats: list[Json]


class State(_LogState):
    """A combat, as the caller may see it."""

    status: Literal["setup", "running", "decided", "closed"]
    round: int
    phase: int
    step: str
    locked: bool
    winner: str | None
    closing_reason: str
    origin: Json | None
    after: Json | None
    next: NotRequired[str]
    campaign: NotRequired[str]
    combatants: list[Fighter]
    prompts: list[Prompt]
    waiting_for: list[str]
    open_disputes: list[Json]
    open_dispute_count: int


class CampaignState(_LogState):
    """A campaign, as the caller may see it. `fight` is the id of the present one."""

    closed: bool
    fight: str | None
    prompts: list[RollPrompt]


class Answer(TypedDict, Generic[_S]):
    """The answer to a command: `Answer[State]` or `Answer[CampaignState]`."""

    seq: int
    receipt: str
    events: list[Event]
    state: _S
    warnings: NotRequired[list[Json]]


class Added(Answer[_S]):
    """The answer to adding something, with its id."""

    id: str


class Created(Added[_S]):
    """The answer to opening a combat or creating a campaign."""

    gm_token: str
    seats: list[Json]


class Seated(Added[_S]):
    """The answer to adding a seat."""

    token: str


class Rolled(Answer[_S]):
    """The answer to a free roll. `roll` has its `seq`, `expression`, `total` and `success`."""

    roll: Json
