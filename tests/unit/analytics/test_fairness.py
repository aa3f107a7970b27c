from random import Random

import pytest

from events.log.play import Rolled
from projections.analytics.fairness import chi_square_tail, fairness
from projections.state.prompts import roll_prompt
from tests.support.analyst import Numbered, run, save, stats
from tests.support.combat import Combat, ok
from tests.support.duel import FIGHTERS, Duel
from tests.support.fight import Fight, do


def throws(source, *flags):
    return {(die["source"], die["sides"]): die["throws"] for die in stats(source, *flags)["dice"]}


@pytest.mark.parametrize(
    ("statistic", "freedom", "tail"),
    [(3.841, 1, 0.05), (9.210, 2, 0.01), (11.070, 5, 0.05), (43.820, 19, 0.001), (124.342, 100, 0.05)],
)
def test_the_tail_agrees_with_the_printed_tables(statistic, freedom, tail):
    assert chi_square_tail(statistic, freedom) == pytest.approx(tail, rel=1e-3)


def test_fair_dice_are_seldom_accused():
    random = Random(1)
    samples = (random.choices(range(6), k=120) for _ in range(2000))
    verdicts = [fairness([faces.count(face) for face in range(6)]).verdict for faces in samples]
    assert verdicts.count("suspect") <= 6


def test_a_loaded_die_is_flagged_and_a_fair_one_is_not(tmp_path):
    """Astrid's d20 shows 7 a quarter of the time. Björn's is fair, and Ulf's is the server's."""
    ulf = {**FIGHTERS[1], "id": "ulf", "name": "Ulf", "dice": "server"}
    armoured = [{**it, "sheet": {**it["sheet"], "armour": 30}} for it in (*FIGHTERS, ulf)]
    fight, random = Fight("malleus", armoured), Random(1)
    for _ in range(160):
        for id in fight.play.undeclared:
            fight.declare(id, do("attack", "bjorn" if id == "astrid" else "astrid"))
        while fight.play.wanted:
            key, wanted = next(iter(fight.play.wanted.items()))
            loaded = (wanted.combatant, wanted.dice) == ("astrid", (20,)) and random.random() < 0.25
            faces = [7 if loaded else random.randint(1, sides) for sides in wanted.dice]
            fight.send("enter_rolls", items=[{"prompt": roll_prompt(fight.combat, key), "faces": faces}])
        for id in fight.play.fighters:
            fight.correct(id, heal=99, remove_conditions=fight[id].conditions, sheet=armoured[0]["sheet"])
    answers = stats(save(tmp_path, fight))
    verdicts = {(die["source"], die["sides"]): die["verdict"] for die in answers["dice"]}
    assert verdicts == {
        ("table", 20): "suspect",
        ("table", 6): "fair",
        ("server", 20): "fair",
        ("server", 6): "fair",
    }
    rollers = {die["name"]: die["verdict"] for die in answers["rollers"] if die["sides"] == 20}
    assert rollers == {"Astrid": "suspect", "Björn": "fair"}


def test_a_small_sample_gets_a_warning_and_no_verdict(tmp_path):
    printed = run("stats", save(tmp_path, Numbered(1)), "--only", "dice").stdout
    assert "the sample is too small" in printed
    assert " fair\n" not in printed


def test_dice_that_an_undo_kept_are_one_throw_and_fresh_ones_are_two(tmp_path):
    fight = Numbered(1)
    once = throws(save(tmp_path, fight))
    fight.send("undo", to=fight.begun)
    fight.exchange()
    assert throws(save(tmp_path, fight), "--include-voided") == once
    fight.send("undo", to=fight.begun, dice="fresh")
    last = fight.combat.seq
    fight.exchange()
    fresh = sum(roll.dice.count(20) for roll in fight.all(Rolled) if roll.seq > last)
    assert throws(save(tmp_path, fight), "--include-voided")["server", 20] == once["server", 20] + fresh


def test_a_carried_roll_counts_once_under_its_first_source(api, tmp_path):
    duel = Duel(api, [FIGHTERS[0], {**FIGHTERS[1], "dice": "server"}])
    duel.lock()
    mistyped = duel.roll("astrid", 18)
    ok(duel.post("amendments", roll=mistyped, faces=[17]))
    assert "carried" in {event.get("source") for event in duel.events()}
    fork = Combat(api, opened=ok(duel.post("fork")))
    for flags in ((), ("--include-voided",), ("--include-voided", "--include-inherited")):
        counted = throws(save(tmp_path, duel, fork), *flags)
        assert (counted["table", 20], counted["server", 20]) == (1, 1)
    loaded = {(die["source"], die["sides"]): die["counts"] for die in ok(duel.get("stats"))["dice"]}
    assert (loaded["table", 20][16], sum(loaded["table", 20]), sum(loaded["server", 20])) == (1, 1, 1)
