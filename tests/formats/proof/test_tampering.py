"""Each way of falsifying a log is named: by the chain, or, once that is made to fit, by another check."""

import copy

import pytest

from events.log.chain import commitment_to
from rules.dice.keyed import derive
from tests.formats.proof.second_verifier import hashed
from tests.support.fights import Evening, Forgery, eventful
from tests.support.games import GAMES
from tests.support.javascript import verified


@pytest.fixture(params=GAMES)
def fight(request):
    return eventful(request.param)


def other_face(roll):
    roll["faces"][0] = roll["faces"][0] % roll["dice"][0] + 1
    return roll["seq"]


def change_a_face(log):
    return other_face(log.events("rolled", source="server")[-1])


def change_a_modifier(log):
    roll = next(roll for roll in log.events("rolled") if roll.get("modifiers"))
    roll["modifiers"][0]["value"] += 5
    return roll["seq"]


def change_hp(log):
    health = log.events("health_set")[-1]
    health["hp"] += 3
    return health["seq"]


def drop_an_event(log):
    seq = log.events("health_set")[-1]["seq"]
    del log.lines[seq - 1]
    return seq


def swap_two_events(log):
    seq = log.events("hurt")[-1]["seq"]
    log.lines[seq - 1], log.lines[seq] = log.lines[seq], log.lines[seq - 1]
    return seq


def add_an_event(log):
    seq = log.events("hurt")[-1]["seq"]
    log.lines.insert(seq, copy.deepcopy(log.lines[seq - 1]))
    return seq + 1


EDITS = [change_a_face, change_a_modifier, change_hp, drop_an_event, swap_two_events, add_an_event]


@pytest.mark.parametrize("edit", EDITS)
def test_the_chain_names_an_edit(fight, edit):
    log = Forgery(fight.export())
    seq = edit(log)
    report = verified(log.as_edited())
    assert not report.sound
    assert report.first_fault == report.checks.chain.fault
    assert (report.first_fault.seq, report.first_fault.line) == (seq, seq + 1)


@pytest.mark.parametrize(
    ("edit", "check", "why"),
    [
        (change_a_face, "dice", "but the seed gives"),
        (change_a_modifier, "rules", "modifiers[0].value"),
        (change_hp, "rules", "`health_set` with hp"),
        (swap_two_events, "rules", "but the rules give `hurt`"),
    ],
)
def test_an_edit_is_named_though_the_chain_is_recomputed(fight, edit, check, why):
    log = Forgery(fight.export())
    seq = edit(log)
    report = verified(log.rechained())
    assert (report.sound, report.checks.chain.status) == (False, "passed")
    assert report.checks.by_name()[check].fault.seq == report.first_fault.seq == seq
    assert why in report.first_fault.why


@pytest.mark.parametrize(("edit", "change"), [(drop_an_event, -1), (add_an_event, 1)])
def test_a_dropped_or_added_event_is_named_though_the_chain_is_recomputed(fight, edit, change):
    log = Forgery(fight.export())
    seq = edit(log)
    commanded = [event for event in log.events("commanded") if event["seq"] < seq][-1]
    assert verified(log.rechained()).checks.rules.fault.seq == commanded["seq"]

    commanded["size"] += change
    fault = verified(log.rechained()).checks.rules.fault
    assert fault.seq in (seq, seq - 1)  # the one before, if nothing follows it in its command
    assert "but the rules" in fault.why


@pytest.mark.parametrize("edit", EDITS)
def test_the_receipt_catches_any_edit(fight, edit):
    log = Forgery(fight.export())
    edit(log)
    assert verified(log.rechained(), fight.receipt).checks.receipt.status == "failed"


def test_a_log_cut_off_after_a_command_is_caught_only_by_receipt(fight):
    log = Forgery(fight.export())
    del log.lines[log.events("commanded")[-2]["seq"] - 1 :]
    assert "cut off" in verified(log.as_edited()).first_fault.why
    assert verified(log.rechained()).sound
    assert not verified(log.rechained(), fight.receipt).sound


@pytest.mark.parametrize("game", GAMES)
def test_a_fight_played_anew_is_caught_only_by_receipt(game):
    rewritten = Evening(game)
    rewritten.until_rolled()
    rewritten.close()
    assert verified(rewritten.export()).sound
    report = verified(rewritten.export(), eventful(game).receipt)
    assert (report.sound, report.first_fault, report.checks.receipt.status) == (False, None, "failed")


def test_a_changed_table_face_disagrees_with_its_command(fight):
    log = Forgery(fight.export())
    seq = other_face(log.first("rolled", source="table"))
    assert verified(log.rechained()).checks.rules.fault.seq == seq


def test_a_seat_cannot_be_said_to_have_given_the_game_masters_command(fight):
    log = Forgery(fight.export())
    undone = log.first("undone")
    undone["actor"] = log.lines[undone["seq"] - 2]["event"]["actor"] = fight.seat
    assert "Only the game master" in verified(log.rechained()).first_fault.why


@pytest.mark.parametrize(("field", "value"), [("combat", "f" * 20), ("head", "f" * 64), ("events", 5)])
def test_the_header_must_agree_with_the_log(fight, field, value):
    log = Forgery(fight.export())
    log.header[field] = value
    assert verified(log.as_edited()).checks.chain.status == "failed"


def test_a_seats_log_cannot_pass_for_the_full_one(fight):
    log = Forgery(fight.export(fight.seat))
    log.header["view"] = "gm"
    assert "withheld" in verified(log.as_edited()).first_fault.why


# A dishonest server, as a spectator sees it. Where it can, it shows faces that its seed really gives.


def first_server_roll(log):
    return log.first("rolled", source="server")


def reroll(log, roll, mix):
    roll["faces"] = list(derive(log.first("seed_revealed")["seed"], mix, roll["key"], roll["dice"]))
    return roll["seq"]


def ignore_the_entropy(log):
    roll = first_server_roll(log)
    roll["epoch"] = log.first("seed_committed")["seq"]
    return reroll(log, roll, "")


def rekeyed(key):
    def forge(log):
        roll = first_server_roll(log)
        roll["key"] = key(roll["key"])
        return reroll(log, roll, hashed("/entropy/owlbear"))

    return forge


def change_the_seed(log):
    revealed = log.events("seed_revealed")[-1]
    revealed["seed"] = "ab" * 32
    return revealed["seq"]


def abandon_a_seed(log):
    seq = log.first("seed_revealed")["seq"]
    log.lines[seq - 1] = {"digest": "0" * 64}
    return seq + 1


def keep_the_last_seed(log):
    log.lines.pop()
    return log.first("closed")["seq"]


def use_a_revealed_seed(log):
    committed = log.events("seed_committed")[1]
    committed["commitment"] = commitment_to(log.first("seed_revealed")["seed"])
    return next(e["seq"] for e in log.events("rolled", source="server") if e["seq"] > committed["seq"])


def blame_the_table(log):
    roll = next(roll for roll in log.events("rolled", source="server") if roll["combatant"] != "lurker")
    roll["source"] = "table"
    return roll["seq"]


def carry_from_nowhere(log):
    roll = log.first("rolled", source="carried")
    roll["origin"] = 3
    return roll["seq"]


@pytest.mark.parametrize(
    ("cheat", "why"),
    [
        (change_a_face, "but the seed gives"),
        (ignore_the_entropy, "its phase is bound to"),
        (rekeyed(lambda key: f"9{key}"), "not that of this roll"),
        (rekeyed(lambda key: f"{key[:-1]}01"), "not that of this roll"),
        (rekeyed(lambda key: f"{key}7"), "was never rolled"),
        (change_the_seed, "another seed"),
        (abandon_a_seed, "without revealing the one before"),
        (keep_the_last_seed, "closes the combat without revealing"),
        (use_a_revealed_seed, "revealed already"),
        (blame_the_table, "was not asked"),
        (lambda log: other_face(log.first("rolled", source="carried")), "from which it is carried"),
        (carry_from_nowhere, "no undo has voided"),
    ],
)
def test_a_spectator_catches_a_server_that_chooses_its_dice(fight, cheat, why):
    log = Forgery(fight.export(fight.spectator))
    seq = cheat(log)
    fault = verified(log.rechained()).checks.dice.fault
    assert (fault.seq, why in fault.why) == (seq, True), fault


def test_a_server_roll_that_is_amended_by_hand_does_not_pass_unremarked(fight):
    log = Forgery(fight.export(fight.spectator))
    servers = {roll["seq"] for roll in log.events("rolled", source="server")}
    roll = next(roll for roll in log.events("rolled", source="carried") if roll["origin"] in servers)
    roll["source"] = "table"
    dice = verified(log.rechained()).checks.dice
    assert dice.status == "partial"
    assert dice.limits[0] == f"Event {roll['seq']} replaces the server's faces by hand."
