"""Ann against Bo and his friends, with table dice.

The usual fighter has 5 actions, 60 HP, armour 2, a sabre at 14 and 3d6 damage, so that `FIVES` wound for 13.
"""

import pytest

from events.refusal import AgainstRule
from tests.support.fight import Fight, do

SABRE = {"id": "sabre", "skill": "blade"}
KNIFE = {"id": "knife", "skill": "blade", "length": 0, "traits": ["knife", "light"]}
PIKE = {"id": "pike", "skill": "blade", "length": 4, "hands": 2}
BASTARD = {"id": "bastard", "skill": "blade", "grips": [{"hands": 2, "damage_dice": 2}]}
BOW = {"id": "bow", "skill": "aim", "kind": "missile", "hands": 2, "damage": "2d8+1", "range": 61}
JAVELIN = {"id": "javelin", "skill": "aim", "kind": "thrown", "range": 20}
PISTOL = {"id": "pistol", "skill": "aim", "kind": "thrown", "damage": "1d6+9", "range": 20, "reload": 2}

FIVES = [5, 5, 5]
MISS = 18
IDLE = [do("walk")]
AT_ANN, AT_BO = [do("attack", "ann")], [do("attack", "bo")]
SLOW = {"agility": 3, "wits": 3}  # one action a round


def sheet(*weapons, skills=None, **changes):
    weapons = weapons or (SABRE,)
    return {
        "strength": 10,
        "agility": 15,
        "wits": 15,
        "hp": 60,
        "stability": 40,
        "movement": 7,
        "damage_dice": 3,
        "armour": 2,
        "skills": {"blade": 14, "aim": 13, "mobility": 11, **(skills or {})},
        "weapons": weapons,
        "main_hand": weapons[0]["id"],
        **changes,
    }


def shot(target, metres, kind="shoot", **situation):
    return [do(kind, target, situation={"distance": metres, **situation})]


class Arena(Fight):
    def __init__(self, ann=None, bo=None, *, at=None, options=None, **others):
        """`at` puts fighters on the map, that many metres along a line."""
        sheets = {"ann": ann or sheet(), "bo": bo or sheet(), **others}
        combatants = [
            {"id": id, "name": id.title(), "side": "red" if id == "ann" else "blue", "sheet": figures}
            | ({"position": {"x": at[id], "y": 0}} if at else {})
            for id, figures in sheets.items()
        ]
        super().__init__("malleus", combatants, **(options or {}))

    def exchange(self, dice=None, **declarations):
        """One phase. Whoever is asked and not named stands idle."""
        return self.phase(dice, **dict.fromkeys(self.play.undeclared, IDLE) | declarations)

    def trade(self, ann, bo, dice=None, extras=()):
        """Ann and Bo attack each other, and roll these dice."""
        dice = {"ann attack bo": ann, "bo attack ann": bo, **(dice or {})}
        return self.exchange(dice, ann=[*AT_BO, *extras], bo=AT_ANN)

    def blow(self, damage=FIVES, dice=None, extras=(), die=6):
        """Ann hits Bo, who does not defend himself."""
        dice = {"ann attack bo": die, "ann damage bo": damage, **(dice or {})}
        return self.exchange(dice, ann=[*AT_BO, *extras])

    def finish_round(self):
        round = self.play.round
        while self.play.round == round:
            self.exchange(**{id: [do("pass")] for id in self.play.undeclared if not self[id].general})

    def refusal(self, who, *maneuvers):
        with pytest.raises(AgainstRule) as refused:
            self.declare(who, *maneuvers)
        return refused.value
