"""Applying a what-if's difference in counters and effects."""

import pytest

from tests.support.combat import ok

IDLE = {"hp": 9, "initiative": 1}
ACTIONS = [
    {"id": "net", "spends": "nets", "effect": {"name": "held", "rounds": 3}},
    {"id": "shout", "effect": {"name": "shaken", "rounds": 3}},
    {"id": "trip", "effect": {"name": "tripped", "rounds": 1}},
]


class Hunt:
    """A hunter with two nets, and her prey."""

    def __init__(self, api):
        sheet = {"hp": 9, "initiative": 2, "actions": ACTIONS}
        combatants = [
            {"id": "a", "name": "A", "side": "red", "sheet": sheet, "counters": {"nets": 2}},
            {"id": "b", "name": "B", "side": "blue", "sheet": IDLE},
        ]
        opened = api.post("/v1/combats", json={"ruleset": "freeform", "combatants": combatants})
        self.api, self.path = api, f"/v1/combats/{opened.json()['id']}"
        self.state = self.post("start")["state"]

    def post(self, route, **body):
        return ok(self.api.post(f"{self.path}/{route}", json=body))

    def turn(self, *maneuvers):
        [prompt] = self.state["prompts"]
        answer = self.post(
            "declarations", combatant=prompt["combatant"], prompt=prompt["id"], maneuvers=maneuvers
        )
        self.state = answer["state"]


def act(action):
    return {"type": "act", "action": action, "target": "b"}


@pytest.mark.parametrize(("instead", "effects"), [("shout", [("shaken", 1)]), ("trip", [])])
def test_the_net_is_not_spent_and_the_other_effect_lasts_as_long_as_it_would_have(api, instead, effects):
    hunt = Hunt(api)
    hunt.turn(act("net"))
    for _ in range(3):
        hunt.turn()
    change = {
        "round": 1,
        "through": "round",
        "declarations": [{"combatant": "a", "phase": 2, "maneuvers": [act(instead)]}],
    }
    preview = hunt.post("what-if", **change)
    hunter, prey = preview["shifts"]
    assert (hunter["counters"], prey["effects_lost"]) == ({"nets": 1}, ["held"])
    assert prey.get("effects_gained", []) == [name for name, _ in effects]
    hunter, prey = hunt.post("what-if", **change, apply="difference", seq=preview["seq"])["state"][
        "combatants"
    ]
    assert hunter["counters"] == {"nets": 2}
    assert [(it["name"], it["rounds_left"]) for it in prey["effects"]] == effects
