"""A fighter's figures, and the options of a fight."""

from collections.abc import Collection, Iterator
from typing import Annotated, Literal, get_args

from msgspec import Meta, structs

from clashlog.game import Dice, Id, Options, Position, Sheet, Spellings, Value

Part = Literal["head", "torso", "right_arm", "left_arm", "right_leg", "left_leg"]
Size = Literal["human", "tiny", "small", "large", "huge"]
Light = Literal["normal", "dim", "dark"]
TableSkill = Literal["blind_fighting", "two_weapons"]  # the skills that pick a row in a table

PARTS: tuple[Part, ...] = get_args(Part)

Name = Annotated[str, Meta(min_length=1, max_length=200)]
Metres = Annotated[float, Meta(ge=0, le=1_000_000)]
Notation = Annotated[str, Meta(min_length=1, max_length=60, description="Dice, such as 2d6+1.")]
Score = Annotated[int, Meta(ge=0, le=100)]
WeaponBonus = Annotated[int, Meta(ge=-100, le=100)]
Armour = Annotated[int, Meta(ge=0, le=1000)]


class Weapon(Value, frozen=True, kw_only=True, omit_defaults=True):
    """A weapon. A `range`, in metres, makes it a ranged one. A `close` one is made for infighting.

    `name` is shown in place of `id` to whoever sees the sheet.
    """

    id: Id
    name: Name | None = None
    skill: Name
    damage: Notation
    attack: WeaponBonus = 0
    defence: WeaponBonus = 0
    range: Annotated[float, Meta(ge=0.001, le=500_000)] | None = None
    close: bool = False

    def __post_init__(self) -> None:
        Dice.parse(self.damage)
        if self.range is not None:
            structs.force_setattr(self, "range", Position.rounded(self.range))

    @property
    def dice(self) -> Dice:
        return Dice.parse(self.damage)


BARE_HANDS = Weapon(id="unarmed", skill="unarmed", damage="1d3", close=True)


class Shield(Value, frozen=True, kw_only=True):
    """A shield. `parts` is how many body parts it can guard at once."""

    armour: Armour
    parts: Annotated[int, Meta(ge=1, le=len(PARTS))]


class RoguesSheet(Sheet, frozen=True, kw_only=True):
    """A fighter's sheet. A skill or armour that is left out is 0. The hands hold ids from `weapons`."""

    dexterity: Score
    fitness: Score
    cool: Score
    skills: Annotated[dict[Name, Score], Meta(max_length=100)] = {}
    weapons: Annotated[tuple[Weapon, ...], Meta(max_length=30)] = ()
    main_hand: Id | None = None
    off_hand: Id | None = None
    armour: dict[Part, Armour] = {}
    shield: Shield | None = None
    size: Size = "human"
    blind: bool = False

    def __post_init__(self) -> None:
        ids = [weapon.id for weapon in self.weapons]
        if repeated := [id for id in ids if ids.count(id) > 1]:
            raise ValueError(f"Two weapons have the id `{repeated[0]}`")
        for hand, held in (("main_hand", self.main_hand), ("off_hand", self.off_hand)):
            if held is not None and held not in ids:
                raise ValueError(f"`{hand}` is `{held}`, but the `weapons` are: {', '.join(ids) or 'none'}")
        if self.main_hand is not None and self.main_hand == self.off_hand:
            raise ValueError(f"`{self.main_hand}` cannot be in both `main_hand` and `off_hand`")

    def weapon(self, id: str | None) -> Weapon | None:
        for weapon in self.weapons:
            if weapon.id == id:
                return weapon
        return None

    def level(self, skill: str) -> int:
        if skill in self.skills:
            return self.skills[skill]
        return self.skills.get(Spellings.find(skill, tuple(self.skills)), 0)

    def display_names(self) -> dict[str, str]:
        return {f"weapon/{weapon.id}": weapon.name for weapon in self.weapons if weapon.name}

    def names(self, field: str) -> Collection[str]:
        return [weapon.id for weapon in (*self.weapons, BARE_HANDS)]

    def rated_skills(self) -> Collection[str]:
        return self.skills

    def skills_needed(self) -> Iterator[tuple[str, str]]:
        return ((weapon.id, weapon.skill) for weapon in self.weapons)


class RoguesOptions(Options, frozen=True, kw_only=True, cache_hash=True):
    extra_actions: Annotated[
        Literal["cumulative", "flat"],
        Meta(description="R03: whether -3 applies for each earlier action in the round, or only once."),
    ] = "cumulative"
    defence: Annotated[
        Literal["fixed", "rolled"], Meta(description="R05: whether a defender adds 8, or rolls 2d6.")
    ] = "fixed"
    light: Annotated[Light, Meta(description="R21: the light that everyone fights in.")] = "normal"
    skill_tables: Annotated[
        Literal["test", "level"],
        Meta(description="R23: whether a test or the skill's level picks the row in R21 and R22."),
    ] = "test"
