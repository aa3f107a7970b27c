"""The types in which a combat is shown to a viewer. Only `visibility` builds them."""

from collections.abc import Iterable, Sequence
from typing import Literal, Self

from msgspec import UNSET, Struct, UnsetType

from events.log.commands import Policy
from events.log.commands.free_rolls import Succeeds
from events.log.effects import EachRound, Until
from events.log.values import (
    AnyManeuver,
    AnyOptions,
    AnySheet,
    DiceMode,
    Maneuver,
    Origin,
    Position,
    target_of,
)
from projections.state.combat import Dispute, Status

Health = Literal["unhurt", "scratched", "wounded", "badly_wounded", "down"]


class Input(Struct, frozen=True, omit_defaults=True):
    """A field that a maneuver takes besides `target` and `weapon`. `situation.surprise` names a nested one.

    `most` bounds a number, the count of `choices` picked, or the metres to a position.
    """

    name: str
    kind: Literal["flag", "number", "choice", "choices", "text", "position"]
    required: bool = False
    choices: tuple[str | int, ...] = ()
    most: float | None = None


class Legal(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One type of maneuver that is open to a fighter now.

    It can be a whole declaration if it stands `alone`; if not, it `needs` one of those types beside it.
    It never shares a declaration with a type that is not in `combines_with`. `example` is a whole
    declaration that holds it and would be accepted. A type that is offered several times, such as once for
    each action of a sheet, has a `label` on each offer.
    """

    type: str
    rule: str
    role: str
    cost: int
    alone: bool
    example: tuple[AnyManeuver, ...]
    needs: tuple[str, ...] = ()
    combines_with: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    target_required: bool = False
    weapons: tuple[str, ...] = ()
    fields: tuple[Input, ...] = ()
    label: str | None = None

    @classmethod
    def of(cls, example: Maneuver, rule: str, targets: Iterable[str] = ()) -> Self:
        """The offer of a maneuver that is a whole declaration and costs one action.

        `targets` are the ids that may take the place of the example's target.
        """
        target = target_of(example)
        return cls(
            type=example.tag(),
            rule=rule,
            role="action",
            cost=1,
            alone=True,
            example=(example,),
            targets=tuple(targets) or ((target,) if target else ()),
            target_required=target is not None,
        )


class DeclarePrompt(Struct, frozen=True, tag_field="kind", tag="declare", gc=False):
    """A request for a combatant's maneuvers. If `may_be_empty`, an empty list is a legal answer."""

    id: str
    combatant: str
    step: str
    may_be_empty: bool
    legal: Sequence[Legal]


class RollPrompt(Struct, frozen=True, omit_defaults=True, tag_field="kind", tag="roll"):
    """A request to roll real dice and enter their faces. `dice` has the number of sides of each.

    If the roll is of an `expression`, `faces` are those entered so far, and `dice` the ones to throw next.

    A `requested` one is a free roll, which the fight does not wait for. Answer it with `POST free-rolls` and
    its id as the `prompt`. A seat learns nothing more of one that is `blind`.
    """

    id: str
    combatant: str
    purpose: str
    against: str | None
    dice: tuple[int, ...]
    effective: int | None
    expression: str | None = None
    faces: tuple[int, ...] = ()
    requested: bool = False
    blind: bool = False
    label: str | None = None
    needs: str | None = None
    succeeds: Succeeds | None = None


class ClaimPrompt(Struct, frozen=True, tag_field="kind", tag="claim"):
    """A request for the game master to rule on a combatant's claims about the map."""

    id: str
    combatant: str
    claims: tuple[str, ...]


Prompt = DeclarePrompt | RollPrompt | ClaimPrompt


class DeclarationView(Struct, frozen=True, gc=False):
    """A combatant's current declaration. Until the phase locks, another for `prompt` replaces it."""

    prompt: str
    maneuvers: tuple[AnyManeuver, ...]


class EffectView(Struct, frozen=True, kw_only=True, gc=False):
    """An effect on a combatant. `rounds_left` includes this round, and is null without `rounds`."""

    id: str
    name: str
    rounds_left: int | None
    until: Until | None
    modifier: int
    applies_to: tuple[str, ...]
    each_round: EachRound | None
    secret: bool


class FighterView(Struct, frozen=True, kw_only=True, gc=False):
    """A combatant as one viewer sees it.

    What the viewer may not know is null. `yours` is whether the viewer may act for this combatant.
    `shown_as` is present only if he has an alias and the viewer knows his true `name`, and `radius`
    only if he has one.
    """

    id: str
    name: str
    side: str
    hp: int | None
    max_hp: int | None
    health: Health
    conditions: tuple[str, ...]
    position: Position | None
    hidden: bool
    dormant: bool
    external_id: str | None
    dice: DiceMode
    bot: Policy | None
    modifier: int
    yours: bool
    ready: bool
    declaration: DeclarationView | None
    standing_orders: dict[str, tuple[AnyManeuver, ...]] | None
    sheet: AnySheet | None
    shown_as: str | UnsetType = UNSET
    radius: float | UnsetType = UNSET
    temp_hp: int | None
    counters: dict[str, int] | None
    initiative: int | None
    effects: list[EffectView]


class SeatView(Struct, frozen=True):
    """A seat, with those of its combatants that the viewer knows of."""

    id: str
    name: str
    combatants: tuple[str, ...]


class CombatView(Struct, frozen=True, kw_only=True, gc=False):
    """A combat's state as one viewer sees it.

    `prompts` are the viewer's to answer; `waiting_for` names every combatant in sight who has one.

    `open_disputes` are the oldest 20 of the `open_dispute_count` that wait for a ruling.

    `next` is the id of the fight that follows, once there is one. A command's answer leaves it out.

    `campaign` is present if this is a fight of one.
    """

    id: str
    ruleset: str
    name: str
    seq: int
    status: Status
    round: int
    phase: int
    step: str
    locked: bool
    winner: str | None
    closing_reason: str
    viewer: str
    dice: DiceMode
    commitment: str
    options: AnyOptions
    tags: tuple[str, ...]
    origin: Origin | None
    after: Origin | None
    next: str | UnsetType = UNSET
    campaign: str | UnsetType = UNSET
    combatants: list[FighterView]
    prompts: list[Prompt]
    waiting_for: list[str]
    seats: list[SeatView]
    open_disputes: list[Dispute]
    open_dispute_count: int
