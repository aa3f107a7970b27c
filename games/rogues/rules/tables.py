"""The book's figures and tables."""

from typing import NamedTuple

from games.rogues.types.sheet import Part, Size

CHECK_DICE = (6, 6)
FIXED_DEFENCE = 8  # R04
MAX_ACTIONS = 4  # R03
MAX_AIM = 3  # R10
WALK, RUN = 10, 20  # R01: metres in one move, on a map

# R08: (share of the weapon's range, difficulty), beyond melee distance.
POINT_BLANK = 10
RANGE_BANDS = ((0.25, 14), (0.5, 18), (1, 24), (2, 30))

# R13: (greatest difference between two layers, bonus).
LAYER_BONUS = ((4, 5), (8, 4), (14, 3), (20, 2), (26, 1))

SIZE: dict[Size, int] = {"tiny": -6, "small": -3, "human": 0, "large": 3, "huge": 6}  # R17
DIRECTION = {"front": 0, "side": 2, "behind": 3}  # R18

# R24, by the face of a d10.
LOCATION: dict[int, Part] = {
    1: "head",
    2: "torso",
    3: "torso",
    4: "torso",
    5: "right_arm",
    6: "left_arm",
    7: "right_leg",
    8: "right_leg",
    9: "left_leg",
    10: "left_leg",
}


class Sight(NamedTuple):
    """The modifiers for how well a fighter sees (R21). With no `attack` he cannot fight."""

    attack: int | None
    defence: int


class Hands(NamedTuple):
    """The modifiers for fighting with two weapons: to each hand's attack, and to defence (R22)."""

    better: int
    worse: int
    defence: int


class Row(NamedTuple):
    """One row of both skill tables, and the least `test` or `level` that reaches it."""

    test: int
    level: int
    dim: Sight
    dark: Sight
    blind: Sight
    two_weapons: Hands


CLEAR = Sight(0, 0)
CANNOT_FIGHT = Sight(None, -6)
ONE_WEAPON = Hands(0, 0, 0)

# fmt: off
SKILL_ROWS = (
    #   test level  dim            dark           blind          two weapons
    Row(0,   0,     Sight(-2, -2), Sight(-4, -4), CANNOT_FIGHT,  Hands(-3, -3, -3)),
    Row(6,   1,     Sight(-1, -1), Sight(-3, -3), CANNOT_FIGHT,  Hands(-2, -3, -2)),
    Row(10,  4,     Sight(-1, -1), Sight(-2, -2), Sight(-4, -4), Hands(-1, -2, -1)),
    Row(14,  6,     Sight( 0,  0), Sight(-1, -1), Sight(-2, -2), Hands( 0, -1,  0)),
    Row(18,  8,     Sight( 0, +1), Sight( 0,  0), Sight(-1, -1), Hands( 0,  0, +1)),
    Row(24,  10,    Sight( 0, +2), Sight( 0, +1), Sight( 0,  0), Hands( 0,  0, +2)),
    Row(30,  12,    Sight( 0, +3), Sight( 0, +2), Sight( 0, +1), Hands( 0,  0, +3)),
    Row(36,  14,    Sight( 0, +4), Sight( 0, +3), Sight( 0, +2), Hands( 0,  0, +4)),
)
# fmt: on
