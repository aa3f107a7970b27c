"""What the other tests here do not show of the JavaScript verifier: reading, expressions and nonsense."""

import gzip
import json
from contextlib import suppress
from random import Random

import pytest

from events.log.files import export
from events.refusal import Refusal
from rules.verification import verify
from tests.formats.proof.test_verifying import NONSENSE, leaves
from tests.support.combat import DUEL
from tests.support.fight import Fight
from tests.support.fights import Forgery, eventful
from tests.support.javascript import in_javascript, verified
from tests.support.service import ROOT

KEPT = sorted([*ROOT.glob("tests/formats/1/*.jsonl"), *ROOT.glob("tests/formats/0.1.0/exports/*")])
EXPRESSIONS = [
    *("1d4+2d8[fire 9d9]-1", "4dF", "4dFrr-1!min0", "2d66kl1", "3d66ro<30!>50", "6d3dl1dh2", "2d6!+1d4"),
    *("4d2ro1!", "4d6rr<3", "2d2!kh2", "5d10max8dh1cs>=7", "5d3cs=2", "5d3cs<2", "5d3cs>2", "5d3cs<=2"),
    *("-1d8/2", "1-1d8/2*2", "-(1d4+1)[a]*(2-1d6)", "40d6kl35", "2d6kh5", "7", "299d20!>1+100d66!>11"),
]


@pytest.fixture(scope="module")
def data():
    return eventful("malleus").export()


@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.name)
def test_every_kept_log_is_sound(path):
    assert verified(path.read_bytes()).sound


def test_expressions_are_worked_out_alike():
    fight = Fight("malleus", DUEL, dice="server", start=False)
    for expression in EXPRESSIONS * 3:
        fight.send("roll_freely", expression=expression)
    fight.send("close", seed=fight.seed)
    assert verified(fight.export()).checks.dice.status == "passed"


@pytest.mark.parametrize("seed", range(6))
def test_free_rolls_are_followed_alike_through_undos_and_entropy(seed):
    fight, luck = Fight("malleus", DUEL, dice="server", seed=seed), Random(seed)
    seat = fight.send("add_seat", name="Red", combatants=["astrid"])[1].seat
    steps = [
        *[lambda: fight.send("roll_freely", seat, expression="1d1000", combatant="astrid")] * 2,
        lambda: fight.send("roll_freely", expression="2d1000", secret=luck.choice([None, "gm"])),
        lambda: fight.send("add_entropy", entropy=str(luck.random())),
        lambda: fight.send("undo", dice=luck.choice(["keep", "fresh"])),
        lambda: fight.send("redo"),
        lambda: fight.send("advance"),
    ]
    for _ in range(120):
        with suppress(Refusal):
            luck.choice(steps)()
    fight.send("close", seed=fight.seed)
    for viewer in (None, seat):
        assert verified(fight.export(viewer)).checks.dice.status == "passed"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_that_was_saved_again_reads_the_same(data, encoding):
    text = "\r\n\r\n".join(json.dumps(json.loads(line), indent="\t") for line in data.splitlines())
    resaved = text.replace('"seq": 3,', '"seq": 3.0,').encode(encoding)
    assert in_javascript(resaved) == in_javascript(gzip.compress(resaved)) == in_javascript(data)


@pytest.mark.parametrize(
    ("damage", "why"),
    [
        (lambda data: b"", "empty"),
        (lambda data: data[:-20], "cut off"),
        (lambda data: gzip.compress(data)[:-20], "damaged"),
        (lambda data: data + data, "a second log"),
        (lambda data: b"PK\x03\x04", "not a line of a Clashlog export"),
        (lambda data: data.replace(b'"version":1', b'"version":2', 1), "of format 2"),
        (lambda data: data.replace(b'{"seq":3', b'{"note":"x","seq":3'), "Line 4: an event's line has"),
        (
            lambda data: data.replace(b'"actor"', b'"\\u0061ctor":"s9","actor"'),
            "Line 2: the key 'actor' stands twice",
        ),
        (lambda data: data.replace(b'"actor":"gm"', b'"actor":1e999'), "Line 2: a number is not finite"),
        (lambda data: data.replace(b'"actor":"gm"', b'"actor":' + b"[" * 100_000), "nested too deeply"),
        (lambda data: data.replace(b"Astrid", b"\xf6"), "not text"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(data, damage, why):
    assert why in in_javascript(damage(data))["unreadable"]


def test_no_nonsense_in_the_dice_gets_past_it_that_python_catches():
    fight, luck = eventful("malleus"), Random(5)
    kinds = ("rolled", "undone", "redone", "seed_committed", "seed_revealed", "entropy_added", "phase_began")
    caught = 0
    for _ in range(60):
        log = Forgery(fight.export(fight.seat))
        holder, key = luck.choice(list(leaves(luck.choice(log.events(luck.choice(kinds))))))
        holder[key] = luck.choice(NONSENSE)
        report = in_javascript(forged := log.rechained())
        if verify(*export.scan(forged)).checks.dice.fault:
            caught += 1
            assert not report["sound"], holder
    assert caught
