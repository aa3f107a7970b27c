"""No answer tells of a committed die that is not in the log."""

from collections import Counter, defaultdict
from functools import partial
from random import Random

import pytest
from redis import Redis

from rules.engine.plug_in.game import ruleset_of
from tests.support.combat import RUN, Combat, attack, ok, refused
from tests.support.seeds import assert_tells_no_dice, reseed, under_seeds

SEEDS = range(1, 7)
STAND_UP = [{"type": "run", "feat": "stand_up"}]


def fighter(id, side, **sheet):
    """He hits about half the time, and any blow knocks him down."""
    sheet = {"skills": {"sword": 10}, "hp": 500, "stability": 1, "armour": 0, "wits": 18} | sheet
    return {"id": id, "side": side, "preset": "knight", "sheet": sheet}


@pytest.fixture
def redis(redis_url):
    with Redis.from_url(redis_url) as client:
        yield client


def idle_fight(api, *combatants, phases=2):
    fight = Combat(api, combatants)
    for _ in range(phases):
        for combatant in combatants:
            ok(fight.declare(combatant["id"], RUN))
    return fight


def other(combatant, phase, maneuvers):
    return {"combatant": combatant, "phase": phase, "maneuvers": maneuvers}


def assert_stop_follows_from_the_log(outcomes):
    stops = defaultdict(set)
    for response, stored in outcomes:
        if stored:
            answer = response.json()
            faces = [
                (event["key"], event["faces"]) for event in answer["events"] if event["type"] == "rolled"
            ]
            stops[repr(faces)].add(repr(answer.get("stopped")))
    assert all(len(told) == 1 for told in stops.values()), stops


def test_a_change_that_a_new_roll_makes_illegal_stops_the_replay(api, redis):
    fight = idle_fight(api, fighter("a", "red"), fighter("b", "blue"))
    changes = [other("a", 1, attack("b")), other("b", 2, STAND_UP)]
    body = {"round": 1, "declarations": changes, "apply": "replay", "seq": fight.state()["seq"]}
    outcomes = under_seeds(redis, fight, range(12), lambda: fight.post("what-if", **body))
    assert all(stored for _, stored in outcomes)
    stops = [ok(response)["stopped"] for response, _ in outcomes]
    assert {stop and (stop["phase"], stop["combatant"]) for stop in stops} == {None, (2, "b")}
    assert all("changed declaration cannot be made" in stop["detail"] for stop in stops if stop)


def test_a_change_that_is_illegal_before_any_roll_is_refused(api):
    fight = idle_fight(api, fighter("a", "red"), fighter("b", "blue"))
    body = {"round": 1, "declarations": [other("b", 2, STAND_UP)], "seq": fight.state()["seq"]}
    assert refused(fight.post("what-if", apply="replay", **body), 422)["field"].startswith("declarations[0]")


def test_a_phase_that_is_left_out_rolls_nothing(api, redis):
    """With one action `c` has no second phase, in which `a` could have ended the fight."""
    fight = idle_fight(api, fighter("a", "red"), fighter("b", "blue", hp=1), fighter("c", "red"))
    body = {
        "round": 1,
        "sheets": [{"combatant": "c", "sheet": {"wits": 1, "agility": 1}}],
        "declarations": [other("a", 2, attack("b"))],
        "apply": "replay",
        "seq": fight.state()["seq"],
    }
    answers = [
        ok(it) for it, _ in under_seeds(redis, fight, range(12), lambda: fight.post("what-if", **body))
    ]
    assert not [event for answer in answers for event in answer["events"] if event["type"] == "rolled"]
    assert all(answer["stopped"] == answers[0]["stopped"] for answer in answers)
    assert (answers[0]["stopped"]["phase"], answers[0]["stopped"]["combatant"]) == (2, "c")


def test_a_repeat_tells_the_stop_that_was_stored_whatever_the_seed(api, redis):
    fight = idle_fight(api, fighter("a", "red"), fighter("b", "blue"))
    changes = [other("a", 1, attack("b")), other("b", 2, STAND_UP)]
    body = {"round": 1, "declarations": changes, "apply": "replay", "seq": fight.state()["seq"]}
    send = partial(fight.post, "what-if", key="once", **body)
    first = ok(send())
    assert all(ok(repeat) == first for repeat, _ in under_seeds(redis, fight, range(12), send))


class RandomRequests:
    """A fight played at random, and requests about it that may or may not be legal."""

    def __init__(self, api, redis, game, seed):
        self.luck = luck = Random(f"{game}/{seed}")
        preset = next(iter(ruleset_of(game).presets.fighters))
        entrants = [
            fighter(id, side, hp=luck.choice((5, 500)))
            if game == "malleus"
            else {"id": id, "side": side, "preset": preset}
            for id, side in zip("abc", ("red", "blue", "red"), strict=True)
        ]
        entrants[1]["dice"] = luck.choice(("server", "server", "table"))
        body = {"ruleset": game, "combatants": entrants[: luck.choice((2, 3))]}
        # The key fixes the id, and with it the throwaway dice.
        opened = ok(api.post("/v1/combats", json=body, headers={"Idempotency-Key": f"dice/{game}/{seed}"}))
        self.fight = Combat(api, opened=opened)
        reseed(redis, self.fight, 1000 + seed)
        self.declared, self.choices, self.entered = [], defaultdict(list), []
        self.state = ok(self.fight.post("start"))["state"]
        while self.state["prompts"] and (len(self.declared) < 8 or self.state["locked"]):
            self._answer(self.state["prompts"][0])
        self.dispute = ok(self.fight.post("disputes", round=1, note="Hm"))

    def _answer(self, prompt):
        if prompt["kind"] == "roll":
            faces = [self.luck.randint(1, sides) for sides in prompt["dice"]]
            answer = ok(self.fight.post("rolls", prompt=prompt["id"], faces=faces))
            roll = next(it for it in answer["events"] if it["type"] == "rolled" and it["source"] == "table")
            self.entered.append(roll)
        else:
            who, examples = prompt["combatant"], [legal["example"] for legal in prompt["legal"]] or [[]]
            self.choices[who] += examples
            self.declared.append(
                {"combatant": who, "round": self.state["round"], "phase": self.state["phase"]}
            )
            maneuvers = RUN if RUN in examples else self.luck.choice(examples)
            answer = ok(self.fight.declare(who, maneuvers, prompt=prompt["id"]))
        self.state = answer["state"]

    def _maneuvers(self, who):
        blow = attack("a" if who == "b" else "b")
        return self.luck.choice([blow, blow, STAND_UP, self.luck.choice(self.choices[who] or [RUN])])

    def _what_if(self, apply):
        slots = self.luck.sample(self.declared, min(len(self.declared), self.luck.randint(1, 4)))
        changes = [slot | {"maneuvers": self._maneuvers(slot["combatant"])} for slot in slots]
        return {"round": 1, "declarations": changes, "apply": apply, "seq": self.dispute["seq"]}

    def requests(self):
        luck = self.luck
        for apply in (None, "difference", "replay", "replay", "replay"):
            yield "what-if", self._what_if(apply)
        yield (
            f"disputes/{self.dispute['id']}/ruling",
            {"verdict": "corrected", "what_if": self._what_if("replay")},
        )
        if self.entered:
            roll = luck.choice(self.entered)
            yield "amendments", {"roll": roll["seq"], "faces": [luck.randint(1, it) for it in roll["dice"]]}
        items = [
            {"combatant": it["combatant"], "prompt": it["id"], "maneuvers": self._maneuvers(it["combatant"])}
            for it in self.state["prompts"]
        ]
        if items:
            yield "declarations", {"items": [item | {"standing": luck.random() < 0.5} for item in items]}
            yield "declarations?dry_run=true", {"items": items}
            yield "odds", {"combatant": items[0]["combatant"], "maneuvers": items[0]["maneuvers"]}
        bots = [{"combatant": it["id"], "bot": "sensible"} for it in self.state["combatants"]]
        yield "corrections", {"reason": "Bots", "items": [*bots, {"combatant": luck.choice("az"), "heal": 1}]}


@pytest.mark.parametrize(("game", "fights"), [("malleus", 6), ("rogues", 3)])
def test_a_request_that_stores_nothing_gets_one_answer_under_any_seed(api, redis, game, fights):
    met = Counter()
    for seed in range(fights):
        table = RandomRequests(api, redis, game, seed)
        for route, body in table.requests():
            outcomes = under_seeds(redis, table.fight, SEEDS, partial(table.fight.post, route, **body))
            assert_tells_no_dice(outcomes)
            assert_stop_follows_from_the_log(outcomes)
            response, stored = outcomes[0]
            assert response.status_code < 500
            met["stored" if stored else "answered" if response.is_success else "refused"] += 1
    assert len(met) == 3, met
