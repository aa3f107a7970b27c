"""A fighter's figures, and those of his weapons, spells and talents."""

from collections.abc import Collection, Iterable, Iterator
from typing import Annotated, Literal

from msgspec import Meta, structs

from clashlog.game import Dice, Id, Position, Sheet, Spellings, Value

Name = Annotated[str, Meta(min_length=1, max_length=200)]
Metres = Annotated[float, Meta(ge=0, le=1_000_000)]
Notation = Annotated[str, Meta(min_length=1, max_length=60, description="Dice, such as 2d6+1.")]
Note = Annotated[str, Meta(max_length=2000)]
Level = Annotated[int, Meta(ge=0, le=100)]
Points = Annotated[int, Meta(ge=1, le=10_000)]
Adjustment = Annotated[int, Meta(ge=-20, le=20)]
Length = Annotated[int, Meta(ge=0, le=4, description="0 knife or fist, 1 short, 2 sword, 3 long, 4 pole.")]
Hands = Literal[1, 2]
ParryBonus = Literal["half", "none"]
Trait = Literal["knife", "lance", "light"]

ATTRIBUTES = ("strength", "agility", "wits")
DODGE_SKILLS = ("dance", "mobility", "acrobatics")
# Any other skill is well formed, and it is M15 that refuses it.
DodgeSkill = Annotated[str, Meta(max_length=200, extra_json_schema={"enum": list(DODGE_SKILLS)})]

SHIELD, BARE_HANDS, GENERAL = "shield", "bare_hands", "general"
# A weapon's id also names it in a maneuver and names its pool of actions.
_RESERVED = (SHIELD, BARE_HANDS, GENERAL, *DODGE_SKILLS)


class Figures(Value, frozen=True, kw_only=True, omit_defaults=True):
    """A part of a sheet."""


class Grip(Figures, frozen=True, kw_only=True):
    """One way to hold a weapon. A figure that is left out is the weapon's own."""

    hands: Hands
    skill: Name | None = None
    length: Length | None = None
    quality: Level | None = None
    damage_dice: Adjustment | None = None
    damage: Notation | None = None
    actions: Adjustment | None = None
    parry: ParryBonus | None = None

    def __post_init__(self) -> None:
        _check_damage(self.damage)


class Weapon(Figures, frozen=True, kw_only=True, cache_hash=True):
    """A weapon.

    `damage_dice` are added to the fighter's; a weapon with `damage` rolls that in their place,
    or deals it if it is a fixed amount.

    `range` is in metres. `reload` counts actions, and is 1 for a `missile` weapon that leaves it out.
    `actions` changes the weapon's bonus actions (M08), and `quality` settles a tie (M44).
    `name` is shown in place of `id` to whoever sees the sheet.
    """

    id: Id
    name: Name | None = None
    skill: Name
    kind: Literal["melee", "thrown", "missile"] = "melee"
    length: Length = 2
    quality: Level = 2
    hands: Hands = 1
    grips: Annotated[tuple[Grip, ...], Meta(max_length=2)] = ()
    damage_dice: Adjustment = 0
    damage: Notation | None = None
    actions: Adjustment = 0
    range: Metres = 0
    reload: Level | None = None
    parry: ParryBonus = "half"
    traits: Annotated[tuple[Trait, ...], Meta(max_length=3)] = ()

    def __post_init__(self) -> None:
        structs.force_setattr(self, "range", Position.rounded(self.range))
        _check_damage(self.damage)
        if self.damage and self.damage_dice:
            raise ValueError(f"`{self.id}` has both `damage` and `damage_dice`; give one")
        if self.kind == "thrown" and 2 in (self.hands, *(grip.hands for grip in self.grips)):
            raise ValueError(f"`{self.id}` needs two hands, so its kind is `missile`, not `thrown`")
        if len({grip.hands for grip in self.grips}) < len(self.grips):
            raise ValueError(f"`{self.id}` has two grips with the same number of hands")

    @property
    def ranged(self) -> bool:
        return self.kind != "melee"

    @property
    def reload_actions(self) -> int:
        return int(self.kind == "missile") if self.reload is None else self.reload


class Spell(Figures, frozen=True, kw_only=True):
    """A spell. It takes `phases` of work, and has either `damage` or a `condition` (M19)."""

    id: Id
    skill: Name
    phases: Annotated[int, Meta(ge=1, le=100)] = 3
    damage: Notation | None = None
    condition: Id | None = None

    def __post_init__(self) -> None:
        _check_damage(self.damage)
        if (self.damage is None) == (self.condition is None):
            raise ValueError(f"`{self.id}` needs either `damage` or `condition`")


class Talent(Figures, frozen=True, kw_only=True):
    """A magical talent. `tied_to` is a skill, or `damage`."""

    id: Id
    tied_to: Name | None = None
    bonus: Annotated[int, Meta(ge=-100, le=100)] = 0
    damage_dice: Adjustment = 0

    def is_tied_to(self, skill: str) -> bool:
        """Whether it is tied to this skill, or to damage, which goes with any skill."""
        return Spellings.key(self.tied_to or "") in ("damage", Spellings.key(skill))


class MalleusSheet(Sheet, frozen=True, kw_only=True):
    """A fighter's sheet. A skill that is left out counts as 0, and the hands hold ids from `weapons`.

    Besides those of weapons and spells, the skills that matter are `acrobatics`, `dance`, `disarm`,
    `fencing`, `mobility`, `riding`, `shield`, `two_weapons` and `wrestling`.
    Without `serious_wound`, M49 takes it from `hp`.
    """

    strength: Level
    agility: Level
    wits: Level
    hp: Points
    stability: Annotated[int, Meta(ge=0, le=10_000)]
    movement: Annotated[int, Meta(ge=0, le=1000, description="Metres.")]
    damage_dice: Annotated[int, Meta(ge=0, le=50, description="A number of d6.")]
    armour: Annotated[int, Meta(ge=0, le=1000)] = 0
    skills: Annotated[dict[Name, Level], Meta(max_length=200)] = {}
    weapons: Annotated[tuple[Weapon, ...], Meta(max_length=20)] = ()
    main_hand: Id | None = None
    off_hand: Id | None = None
    serious_wound: Points | None = None
    shield: bool = False
    mounted: bool = False
    prone: bool = False
    in_cover: bool = False
    ambidextrous: bool = False
    modern_style: bool = False
    spells: Annotated[tuple[Spell, ...], Meta(max_length=50)] = ()
    talents: Annotated[tuple[Talent, ...], Meta(max_length=20)] = ()

    def __post_init__(self) -> None:
        _check_ids("weapons", self.weapons)
        _check_ids("spells", self.spells)
        _check_ids("talents", self.talents)
        hands = {weapon.id: weapon.hands for weapon in self.weapons}
        if reserved := [id for id in hands if id in _RESERVED]:
            hint = "; for a shield, set `shield` to true" if reserved[0] == SHIELD else ""
            raise ValueError(f"A weapon cannot have the id `{reserved[0]}`{hint}")
        for hand, id in (("main_hand", self.main_hand), ("off_hand", self.off_hand)):
            if id is not None and id not in hands:
                raise ValueError(f"`{hand}` is `{id}`, which is not among the `weapons`")
        if self.off_hand and self.off_hand == self.main_hand:
            raise ValueError("`main_hand` and `off_hand` name the same weapon")
        if self.off_hand and 2 in (hands[self.off_hand], hands.get(self.main_hand or "")):
            raise ValueError("A two-handed weapon goes in `main_hand` and leaves no `off_hand`")

    def __hash__(self) -> int:
        """`skills` is a dict, but nothing ever changes it."""
        return hash((self.hp, self.agility, self.weapons))

    def level(self, skill: str) -> int:
        """The level of a skill, or of the attribute of that name."""
        if skill in self.skills:
            return self.skills[skill]
        name = Spellings.find(skill, self.rated_skills())
        return self.skills.get(name, getattr(self, name) if name in ATTRIBUTES else 0)

    def display_names(self) -> dict[str, str]:
        return {f"weapon/{weapon.id}": weapon.name for weapon in self.weapons if weapon.name}

    def names(self, field: str) -> Collection[str]:
        if field == "weapon":
            return (*(weapon.id for weapon in self.weapons), SHIELD, BARE_HANDS)
        if field == "skill":
            return (*DODGE_SKILLS, *self.usable_skills())
        return [part.id for part in (self.spells if field == "spell" else self.talents)]

    def usable_skills(self) -> list[str]:
        """The skills in order and then the attributes, with dodge skills spelled as the rules name them."""
        skills = sorted(Spellings.find(skill, DODGE_SKILLS) for skill in self.skills)
        keys = set(map(Spellings.key, skills))
        return [*filter(None, skills), *(it for it in ATTRIBUTES if it not in keys)]

    def rated_skills(self) -> tuple[str, ...]:
        return (*self.skills, *ATTRIBUTES)

    def skills_needed(self) -> Iterator[tuple[str, str]]:
        for weapon in self.weapons:
            yield weapon.id, weapon.skill
            yield from ((weapon.id, grip.skill) for grip in weapon.grips if grip.skill)
        yield from ((spell.id, spell.skill) for spell in self.spells)


def _check_damage(notation: str | None) -> None:
    if notation is not None:
        Dice.parse(notation)


def _check_ids(field: str, parts: Iterable[Weapon | Spell | Talent]) -> None:
    seen = set()
    for part in parts:
        if part.id in seen:
            raise ValueError(f"Two `{field}` have the id `{part.id}`")
        seen.add(part.id)
