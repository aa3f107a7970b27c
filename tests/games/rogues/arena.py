"""Ilona fights Vazul with table dice.

Unless a test says otherwise each has 24 HP and no armour, attacks at 10 and defends at 17, and shoots at 8.
A sabre's damage is one d30, so that a test can enter any damage it likes.
"""

import pytest

from events.log.play import Contested, Rolled
from events.refusal import AgainstRule
from tests.support.fight import Fight, do, roll_name

SABRE = {"id": "sabre", "skill": "blade", "attack": 2, "defence": 1, "damage": "d30"}
SPARE = {**SABRE, "id": "spare"}
KNIFE = {"id": "knife", "skill": "blade", "damage": "d4", "close": True}
BOW = {"id": "bow", "skill": "archery", "attack": 1, "damage": "d30", "range": 50}
BUCKLER = {"armour": 3, "parts": 2}

ATTACK, OFF_HAND, AIM = do("attack", "vazul"), do("off_hand_attack", "vazul"), do("aim", "vazul")
HEAD, TORSO, RIGHT_ARM, LEFT_ARM, RIGHT_LEG = 1, 2, 5, 6, 7
HIGH = [6, 6]


def rogue(main_hand="sabre", *, skills=None, **changes):
    return {
        "dexterity": 4,
        "fitness": 5,
        "cool": 5,
        "skills": {"blade": 4, "archery": 3, "unarmed": 1, **(skills or {})},
        "weapons": [SABRE, SPARE, KNIFE, BOW],
        "main_hand": main_hand,
        **changes,
    }


def entrant(id, side, sheet=None, **fields):
    return {"id": id, "name": id.title(), "side": side, "sheet": sheet or rogue(), **fields}


def shoot(distance=20, target="vazul", **situation):
    return do("shoot", target, situation={"distance": distance, **situation})


def attack(**situation):
    return do("attack", "vazul", situation=situation)


class Arena(Fight):
    def __init__(self, ilona=None, vazul=None, *others, apart=None, **options):
        pair = [entrant("ilona", "red", ilona), entrant("vazul", "blue", vazul)]
        if apart is not None:
            pair[0]["position"], pair[1]["position"] = {"x": 0, "y": 0}, {"x": apart, "y": 0}
        super().__init__("rogues", [*pair, *others], **options)

    def stances(self, initiative=None, **stances):
        """Open the round. By default they act in the order they joined."""
        ids = self.play.declarers
        falling = ([6, 6], [3, 4], [2, 2], [1, 1])
        faces = {**dict(zip(ids, falling, strict=False)), **(initiative or {})}
        dice = {f"{id} initiative": pair for id, pair in faces.items()}
        self.phase(dice, **{id: stances.get(id, []) for id in ids})
        return self

    def turn(self, *maneuvers, dice=None):
        """Play the turn that is up, with ones for any dice not given. Returns the effective attack skills."""
        if self.play.step == "stances":
            self.stances()
        (who,), before = self.play.declarers, len(self.events)
        dice = dict(dice or {})
        self.declare(who, *maneuvers)
        while self.play.wanted:
            prompt = self.view().prompts[0]
            faces = dice.pop(roll_name(prompt), [1] * len(prompt.dice))
            roll = {"prompt": prompt.id, "faces": faces if isinstance(faces, list) else [faces]}
            self.send("enter_rolls", items=[roll])
        assert not dice, f"never asked for {list(dice)}"
        self.rolled = [event for event in self.events[before:] if isinstance(event, Rolled)]
        return [roll.effective for roll in self.rolled if roll.purpose.endswith("attack")]

    def hit(self, location, damage, **vazuls_rolls):
        """Ilona hits Vazul in her next turn. Returns the purposes of the rolls that he then makes."""
        while self.play.declarers != ("ilona",):
            self.stances() if self.play.step == "stances" else self.turn()
        dice = {"ilona attack vazul": HIGH, "ilona location vazul": location, "ilona damage vazul": damage}
        self.turn(ATTACK, dice=dice | {f"vazul {purpose}": face for purpose, face in vazuls_rolls.items()})
        return [roll.purpose for roll in self.rolled if roll.combatant == "vazul"]

    def end_round(self):
        while self.play.step == "turn":
            self.turn()

    def refusal(self, who, *maneuvers):
        """The rule that refuses this declaration."""
        with pytest.raises(AgainstRule) as refused:
            self.declare(who, *maneuvers)
        return refused.value.rule

    def listed(self, who):
        """What his prompt lists, by type."""
        (prompt,) = [prompt for prompt in self.view().prompts if prompt.combatant == who]
        return {entry.type: entry for entry in prompt.legal}

    @property
    def contest(self):
        return self.all(Contested)[-1]

    @property
    def defence(self):
        """What the last attempt had to overcome."""
        return self.contest.marks[1].value

    @property
    def vazul(self):
        return self["vazul"]
