"""A Malleus duel with table dice and round figures, on a running service."""

from tests.support.combat import Combat, attack, ok

SHEET = {
    "strength": 12,
    "agility": 6,
    "wits": 6,
    "hp": 30,
    "stability": 30,
    "movement": 3,
    "damage_dice": 2,
    "armour": 2,
    "skills": {"sword": 12},
    "weapons": [{"id": "sword", "skill": "sword"}],
    "main_hand": "sword",
}
FIGHTERS = [
    {"id": "astrid", "name": "Astrid", "side": "red", "sheet": SHEET},
    {"id": "bjorn", "name": "Björn", "side": "blue", "sheet": SHEET},
]


class Duel(Combat):
    """Each has two actions, so a round is two phases. `red` and `blue` are their seats."""

    def __init__(self, api, combatants=FIGHTERS, dice="table", **encounter):
        super().__init__(api, combatants, dice=dice, **encounter)
        self.red, self.blue = self.seat("astrid"), self.seat("bjorn")

    def roll(self, who, *faces, token=None):
        """Returns the seq of the roll."""
        answer = ok(self.post("rolls", token, prompt=self.prompt(who), faces=faces))
        return next(event["seq"] for event in answer["events"] if event["type"] == "rolled")

    def lock(self, **astrid):
        ok(self.declare("astrid", attack("bjorn", **astrid), self.red["token"]))
        ok(self.declare("bjorn", attack("astrid"), self.blue["token"]))

    def phase(self, astrid=18, bjorn=19, damage=None, **fields):
        """By default both miss. Returns the seq of Astrid's roll."""
        self.lock(**fields)
        seq = self.roll("astrid", astrid)
        self.roll("bjorn", bjorn)
        if damage:
            self.roll(self.state()["prompts"][0]["combatant"], *damage)
        return seq

    def contests(self, token=None, **params):
        return ok(self.get("contests", token, **params))["items"]

    def hp(self):
        return tuple(fighter["hp"] for fighter in self.state()["combatants"])

    def what_if(self, **body):
        return ok(self.post("what-if", **{"round": 1, **body}))

    def moment(self):
        state = self.state()
        return state["round"], state["phase"]
