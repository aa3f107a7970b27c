"""What a fighter can declare: stances as the round starts, and actions in his turn."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, field, structs

from clashlog.game import Id, Maneuver, Position, Reference, Situation
from games.rogues.types.sheet import Metres, Part


class RoguesSituation(Situation, frozen=True, kw_only=True):
    """What only the map knows. `from` and `above` count in melee; `running` and `distance` for a shot."""

    favourable: ClassVar[tuple[str, ...]] = ("stationary", "surprise", "from_", "above")

    stationary: bool = False
    surprise: bool = False
    from_: Literal["front", "side", "behind"] = field(default="front", name="from")
    above: bool = False
    running: bool = False
    distance: Metres | None = None
    precise: bool = False  # the same as the maneuver's own

    def __post_init__(self) -> None:
        if self.distance is not None:
            structs.force_setattr(self, "distance", Position.rounded(self.distance))


PLAIN = RoguesSituation()

Hand = Literal["main", "off"]


class Stance(Maneuver, frozen=True, kw_only=True):
    """A maneuver that is declared as the round starts, and holds for all of it."""


class Sidestep(Stance, frozen=True, kw_only=True):
    """Dodge about, which makes melee attacks on him harder."""


class Guard(Stance, frozen=True, kw_only=True):
    """Hold the shield before these body parts."""

    parts: Annotated[tuple[Part, ...], Meta(max_length=20)] = ()


class QuickDraw(Stance, frozen=True, kw_only=True):
    """Trade accuracy for speed, drawing `weapon` if one is named."""

    weapon: Reference | None = None


class Move(Maneuver, frozen=True, kw_only=True):
    """Walk or run; on a map, `to` a position."""

    run: bool = False
    to: Position | None = None


class Draw(Maneuver, frozen=True, kw_only=True):
    """Take a weapon in hand. What that hand held is put away."""

    weapon: Reference
    hand: Hand = "main"


class Stow(Maneuver, frozen=True, kw_only=True):
    """Put away the weapon in one hand."""

    hand: Hand = "main"


class Attempt(Maneuver, frozen=True, kw_only=True):
    """An action against someone. `weapon` is one in his hands, or `unarmed`."""

    ranged: ClassVar[bool] = False  # it takes a ranged weapon
    grapples: ClassVar[bool] = False  # it begins or ends infighting

    target: Id
    weapon: Reference | None = None
    situation: RoguesSituation = PLAIN


class Aim(Attempt, frozen=True, kw_only=True):
    """Spend the round on steadying a later shot."""

    ranged: ClassVar[bool] = True
    stealthy: ClassVar[bool] = True


class CloseIn(Attempt, frozen=True, kw_only=True):
    """Try to get inside a foe's guard, where short weapons are at their best."""

    grapples: ClassVar[bool] = True


class BreakAway(Attempt, frozen=True, kw_only=True):
    """Try to end the infighting with a foe."""

    grapples: ClassVar[bool] = True


class Blow(Attempt, frozen=True, kw_only=True):
    """An attempt to wound. `part` calls the shot, and `precise` narrows it to a hand or an eye."""

    part: Part | None = None
    precise: bool = False

    @property
    def is_precise(self) -> bool:
        return self.precise or self.situation.precise


class Attack(Blow, frozen=True, kw_only=True):
    """Strike in melee."""


class OffHandAttack(Blow, frozen=True, kw_only=True):
    """Follow an attack with the other hand's weapon, in the same action."""


class Shoot(Blow, frozen=True, kw_only=True):
    """Shoot or throw."""

    ranged: ClassVar[bool] = True


MANEUVERS = (
    Sidestep,
    Guard,
    QuickDraw,
    Move,
    Draw,
    Stow,
    Aim,
    CloseIn,
    BreakAway,
    Attack,
    OffHandAttack,
    Shoot,
)
