"""Honest logs verify, the report says what it could not check, and no log at all makes it crash."""

import json
from random import Random

import pytest

from events.log.files.export import parse, scan
from events.log.play import Rolled
from events.refusal import Malformed, Refusal
from projections.state.fold import fold
from rules.engine.plug_in.game import ruleset_of
from rules.verification import verify
from tests.formats.proof.second_verifier import rolls_derived
from tests.support.fights import Evening, Forgery, eventful
from tests.support.games import GAMES
from tests.support.javascript import verified

pytestmark = pytest.mark.parametrize("game", GAMES)


def statuses(report):
    return [check.status for check in report.checks.by_name().values()]


def server_rolls(fight):
    return [roll for roll in fight.all(Rolled) if roll.source == "server"]


def test_a_full_log_passes_every_check(game):
    fight = eventful(game)
    report = verified(fight.export(), fight.receipt)
    assert (report.sound, statuses(report)) == (True, ["passed"] * 4)
    assert "{0} of {0}.".format(len(server_rolls(fight))) in report.checks.dice.summary


def test_undos_corrections_and_table_dice_are_listed(game):
    fight = eventful(game)
    report = verified(fight.export())
    assert [(undo.reason, undo.dice, undo.redone) for undo in report.undos] == [
        ("Once more", "keep", False),
        ("Wrong target", "fresh", False),
        ("", "keep", True),
    ]
    assert [(it.combatant, it.changed) for it in report.corrections] == [("astrid", ("damage", "modifier"))]
    assert [it.seq for it in report.table_dice] == [e.seq for e in fight.all(Rolled) if e.source == "table"]
    assert {(it.combatant, it.by) for it in report.table_dice} == {("cat", fight.seat)}


def test_a_seats_log_is_enough_for_all_but_the_rules(game):
    fight = eventful(game)
    report = verified(fight.export(fight.seat), fight.receipt)
    assert (report.sound, statuses(report)) == (True, ["passed", "passed", "skipped", "passed"])
    assert f"{report.withheld} withheld events" in report.checks.rules.summary


def test_rolls_become_checkable_when_their_seed_is_revealed(game):
    fight = Evening(game)
    fight.until_rolled()
    dice = verified(fight.export()).checks.dice
    assert (dice.status, dice.limits[0][:17]) == ("partial", "Not checkable yet")
    fight.reveal()
    assert verified(fight.export()).checks.dice.status == "passed"


def test_an_undo_past_a_revealed_seed_rolls_under_the_new_one(game):
    fight = Evening(game)
    start = fight.combat.seq
    fight.until_rolled()
    fight.reveal()
    fight.send("undo", to=start, dice="keep")
    fight.until_rolled()
    report = verified(fight.export())
    assert (report.undos[0].dice, report.checks.dice.status) == ("fresh", "partial")
    assert server_rolls(fight)[-1].epoch == report.undos[0].seq


def test_a_fork_points_to_its_origin_for_the_rolls_that_they_share(game):
    fight = Evening(game)
    fight.until_rolled()
    origin, receipt = fight.export(), fight.receipt
    fight.fork()
    fight.until_rolled()
    fight.close()
    report = verified(fight.export())
    assert statuses(report) == ["passed", "partial", "passed", "skipped"]
    assert receipt in report.checks.dice.limits[0]
    assert verified(origin, receipt).sound

    log = Forgery(fight.export())
    log.first("forked")["origin"]["receipt"] = "0" * 64
    assert "forks from another log" in verified(log.rechained()).checks.chain.summary


def test_an_earlier_receipt_vouches_only_as_far_as_it_goes(game):
    fight = eventful(game)
    receipt = verified(fight.export(), f" {fight.records[19].hash[:16].upper()}\n").checks.receipt
    assert "Events 1 to 20 " in receipt.summary
    assert f"{len(fight.records) - 20} events" in receipt.limits[0]
    with pytest.raises(Malformed):
        verified(fight.export(), fight.receipt[:15])


def test_a_difference_under_older_rules_is_not_called_tampering(game, monkeypatch):
    fight, rules = eventful(game), ruleset_of(game)
    max_hp = rules.max_hp
    monkeypatch.setitem(vars(rules), "version", rules.version + 1)
    assert verified(fight.export()).checks.rules.status == "passed"

    monkeypatch.setitem(vars(rules), "max_hp", lambda sheet: max_hp(sheet) + 1)
    report = verified(fight.export())
    assert (report.sound, report.checks.rules.status) == (True, "partial")
    assert "older rules" in report.checks.rules.limits[0]
    assert "max_hp" in report.checks.rules.limits[0]
    assert fold(parse(fight.export()).events).play == fight.play


def disorderly(game, seed, moves=40):
    """Play that is broken into at any moment, mid-phase too, by all that bears on the dice."""
    fight = Evening(game, seed)
    luck = fight.luck

    def undo():
        to = luck.choice([event.seq - 1 for event in fight.events[2:] if hasattr(event, "input")][-6:])
        fight.send("undo", to=to, dice=luck.choice(["keep", "fresh"]))
        if luck.random() < 0.4:
            luck.choice([stir, fight.reveal, fight.fork])()
            fight.send("redo")

    def stir():
        fight.send("add_entropy", fight.spectator, entropy=f"å{luck.random()}")

    def hide():
        fight.correct(luck.choice(list(fight.play.fighters)), hidden=luck.random() < 0.5)

    for _ in range(moves):
        try:
            luck.choice(
                [*[fight.step] * 9, undo, undo, stir, hide, fight.reveal, lambda: fight.send("advance")]
            )()
        except Refusal:
            fight.seed = fight.seeds[fight.combat.table.epoch.commitment]
    fight.close()
    return fight


@pytest.mark.parametrize("seed", range(12))
def test_no_honest_log_is_accused_by_either_verifier(game, seed):
    fight = disorderly(game, seed)
    for seat in (None, fight.seat, fight.spectator):
        report = verified(fight.export(seat), fight.receipt)
        assert report.sound, report.first_fault
        assert f"seed: {rolls_derived(fight.export(seat))} of" in report.checks.dice.summary


def leaves(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from leaves(inner)


NONSENSE = [
    0,
    -1,
    1,
    2,
    7,
    2**40,
    10**30,
    0.5,
    "",
    "zz",
    "lurker",
    "locked",
    "commanded",
    None,
    [],
    [0],
    [2**40],
    {},
]


def test_any_rechained_nonsense_gets_a_verdict(game):
    fight, luck = eventful(game), Random(4)
    failed = 0
    for _ in range(100):
        log = Forgery(fight.export(luck.choice([None, None, fight.seat])))
        kind = luck.choice(sorted({line["event"]["type"] for line in log.lines if "event" in line}))
        holder, key = luck.choice(list(leaves(luck.choice(log.events(kind)))))
        holder[key] = json.loads(json.dumps(luck.choice(NONSENSE)))
        failed += not verify(*scan(log.rechained())).sound
    assert failed > 50
