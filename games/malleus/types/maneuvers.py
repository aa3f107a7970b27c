"""What a fighter can declare. Each type says which rule it comes from and what part it plays (M10)."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, structs

from clashlog.game import Id, Maneuver, Position, Reference, Situation
from games.malleus.types.sheet import DodgeSkill, Hands, Metres, Name, Note

Role = Literal["base", "extra", "special"]
Hand = Literal["main", "off"]
Feat = Literal["stand_up", "mount", "dismount", "climb", "jump"]

MAX_DIFFICULTY = 10
MAX_FRIENDS_IN_WAY = 20


class MalleusSituation(Situation, frozen=True, kw_only=True):
    """What only the map knows (M16, M54 to M60). A shot needs `distance`, unless both have positions."""

    favourable: ClassVar[tuple[str, ...]] = ("surprise", "charge", "around_cover")

    distance: Metres | None = None
    friends_in_way: Annotated[int, Meta(ge=0, le=MAX_FRIENDS_IN_WAY)] = 0
    target_higher: bool = False
    around_cover: bool = False
    charge: bool = False
    surprise: bool = False

    def __post_init__(self) -> None:
        if self.distance is not None:
            structs.force_setattr(self, "distance", Position.rounded(self.distance))


NOTHING_SPECIAL = MalleusSituation()


class MalleusManeuver(Maneuver, frozen=True, kw_only=True):
    """`weapon` is by default the one in the main hand."""

    rule: ClassVar[str]
    role: ClassVar[Role] = "extra"
    needs_base: ClassVar[bool] = True  # of an extra
    needs_target: ClassVar[bool] = False

    target: Id | None = None
    weapon: Reference | None = None


class Opposed(MalleusManeuver, frozen=True, kw_only=True):
    """A maneuver that rolls against a foe."""

    purpose: ClassVar[str]  # of its roll
    shoots: ClassVar[bool] = False
    situation: MalleusSituation = NOTHING_SPECIAL


class Strike(Opposed, frozen=True, kw_only=True):
    """A maneuver that can wound."""

    purpose: ClassVar[str] = "attack"
    needs_target: ClassVar[bool] = True
    on_critical: Literal["damage", "shield"] = "damage"


class Errand(MalleusManeuver, frozen=True, kw_only=True):
    """An extra that may stand without a base maneuver."""

    needs_base: ClassVar[bool] = False


class Rider(MalleusManeuver, frozen=True, kw_only=True):
    """An extra that goes with another maneuver's roll. `target` says which, where there are several."""


# Base maneuvers


class Attack(Strike, frozen=True, kw_only=True):
    """A melee attack."""

    rule: ClassVar[str] = "M13"
    role: ClassVar[Role] = "base"


class Parry(Opposed, frozen=True, kw_only=True):
    """A defence at +5. With no `target` it meets the first attacker; `weapon` may be `shield`."""

    rule: ClassVar[str] = "M14"
    purpose: ClassVar[str] = "parry"
    role: ClassVar[Role] = "base"


class Dodge(Opposed, frozen=True, kw_only=True):
    """A defence without a weapon, by default with the best skill."""

    rule: ClassVar[str] = "M15"
    purpose: ClassVar[str] = "dodge"
    role: ClassVar[Role] = "base"
    favourable: ClassVar[tuple[str, ...]] = ("cover",)
    skill: DodgeSkill | None = None
    cover: bool = False
    difficulty: Annotated[int, Meta(ge=0, le=MAX_DIFFICULTY)] = 0
    to: Position | None = None


class Throw(Strike, frozen=True, kw_only=True):
    """An attack with a light, one-handed ranged weapon."""

    rule: ClassVar[str] = "M17"
    shoots: ClassVar[bool] = True
    role: ClassVar[Role] = "base"


class Run(MalleusManeuver, frozen=True, kw_only=True):
    """Twice his movement, or a feat."""

    rule: ClassVar[str] = "M18"
    role: ClassVar[Role] = "base"
    feat: Feat | None = None
    to: Position | None = None


class Cast(MalleusManeuver, frozen=True, kw_only=True):
    """One phase of work on a spell. The last one needs a `target`."""

    rule: ClassVar[str] = "M19"
    role: ClassVar[Role] = "base"
    spell: Reference


# Extra maneuvers


class Disarm(Rider, frozen=True, kw_only=True):
    """If the attack hits, try to knock the weapon from the foe's main hand."""

    rule: ClassVar[str] = "M20"


class ChangeGrip(Errand, frozen=True, kw_only=True):
    """Hold a weapon in one hand or two."""

    rule: ClassVar[str] = "M21"
    hands: Hands


class CloseIn(Rider, frozen=True, kw_only=True):
    """Enter body contact by winning an attack or a parry."""

    rule: ClassVar[str] = "M22"


class BreakAway(Rider, frozen=True, kw_only=True):
    """Leave body contact by winning an attack or a parry."""

    rule: ClassVar[str] = "M22"


class Draw(Errand, frozen=True, kw_only=True):
    """Take a carried weapon in hand. The old one drops, unless he takes the time to `stow` it."""

    rule: ClassVar[str] = "M23"
    hand: Hand = "main"
    stow: bool = False


class ExtraAttack(Strike, frozen=True, kw_only=True):
    """An attack on another foe, with one damage die fewer."""

    rule: ClassVar[str] = "M24"


class ExtraParry(Opposed, frozen=True, kw_only=True):
    """A parry against another foe."""

    rule: ClassVar[str] = "M25"
    purpose: ClassVar[str] = "parry"


class Feint(Rider, frozen=True, kw_only=True):
    """If the roll succeeds, +5 against that foe in the next phase."""

    rule: ClassVar[str] = "M26"


class UseSkill(Errand, frozen=True, kw_only=True):
    """A check of any skill, for the game master to act on."""

    rule: ClassVar[str] = "M27"
    skill: Name


class UseTalent(Errand, frozen=True, kw_only=True):
    """A magical talent, for this phase."""

    rule: ClassVar[str] = "M27"
    talent: Reference


class Walk(Errand, frozen=True, kw_only=True):
    """His movement, or an acrobatic move that `note` describes."""

    rule: ClassVar[str] = "M28"
    to: Position | None = None
    note: Note = ""


class Ignore(MalleusManeuver, frozen=True, kw_only=True):
    """Spend no untargeted defence on this foe."""

    rule: ClassVar[str] = "M29"
    needs_target: ClassVar[bool] = True
    stealthy: ClassVar[bool] = True


class PowerBlow(Rider, frozen=True, kw_only=True):
    """One more damage die for the base attack."""

    rule: ClassVar[str] = "M30"


class AimedBlow(Rider, frozen=True, kw_only=True):
    """Trades 5 of the base attack's skill for three more damage dice."""

    rule: ClassVar[str] = "M31"


class PickUp(Errand, frozen=True, kw_only=True):
    """Recover a dropped weapon, by default the one dropped first."""

    rule: ClassVar[str] = "M32"


class PulledBlow(Rider, frozen=True, kw_only=True):
    """Half the damage is bruises: of the blows on `target`, or else of all his melee blows."""

    rule: ClassVar[str] = "M33"


class OffHandAttack(Strike, frozen=True, kw_only=True):
    """A second attack on the same foe, with the off-hand weapon."""

    rule: ClassVar[str] = "M35"
    purpose: ClassVar[str] = "offhand_attack"
    needs_target: ClassVar[bool] = False


# Special maneuvers


class Reload(MalleusManeuver, frozen=True, kw_only=True):
    """One of the actions that it takes to load a weapon."""

    rule: ClassVar[str] = "M34"
    role: ClassVar[Role] = "special"


class Aim(MalleusManeuver, frozen=True, kw_only=True):
    """+5 if his next declaration is a shot at this target. Only that shot's `situation` counts."""

    rule: ClassVar[str] = "M34"
    role: ClassVar[Role] = "special"
    needs_target: ClassVar[bool] = True
    stealthy: ClassVar[bool] = True
    situation: MalleusSituation = NOTHING_SPECIAL


class Shoot(Strike, frozen=True, kw_only=True):
    """Fire a loaded missile weapon."""

    rule: ClassVar[str] = "M34"
    role: ClassVar[Role] = "special"
    shoots: ClassVar[bool] = True


class Sprint(MalleusManeuver, frozen=True, kw_only=True):
    """Three times his movement, and no defence."""

    rule: ClassVar[str] = "M34"
    role: ClassVar[Role] = "special"
    to: Position | None = None


class Pass(MalleusManeuver, frozen=True, kw_only=True):
    """Give up the bonus actions that are all he has left."""

    rule: ClassVar[str] = "M10"
    role: ClassVar[Role] = "special"


# What a desperate defence can continue (M37).
Guard = Attack | ExtraAttack | OffHandAttack | Parry | ExtraParry | Dodge
# What can take a fighter across the map.
Moving = Dodge | Run | Walk | Sprint


MANEUVERS = (
    Attack,
    Parry,
    Dodge,
    Throw,
    Run,
    Cast,
    Disarm,
    ChangeGrip,
    CloseIn,
    BreakAway,
    Draw,
    ExtraAttack,
    ExtraParry,
    Feint,
    UseSkill,
    UseTalent,
    Walk,
    Ignore,
    PowerBlow,
    AimedBlow,
    PickUp,
    PulledBlow,
    OffHandAttack,
    Reload,
    Aim,
    Shoot,
    Sprint,
    Pass,
)
