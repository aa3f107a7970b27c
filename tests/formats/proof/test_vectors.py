"""The vectors are read from docs/log-format.md, so the page cannot drift from the code."""

import json
import re

import pytest
import rfc8785
from hypothesis import example, given, settings
from hypothesis import strategies as st

from events.log.chain import GENESIS, canonical, commitment_to, digest, encode, link
from events.log.commands import Entrant, Join
from events.log.play import Ready
from events.log.table import Commanded
from events.signing.checkpoint import Checkpoint
from events.signing.note import SigningKey, VerifierKey, open_note
from rules.dice.keyed import derive
from tests.formats.proof import second_verifier
from tests.support.service import ROOT

PAGE = (ROOT / "docs/log-format.md").read_text("utf-8")


def section(title):
    return PAGE.partition(f"### {title}\n")[2].partition("\n#")[0]


def rows(title, width):
    lines = [line for line in section(title).splitlines() if line.startswith("| ") and "`" in line]
    cells = [[cell.strip(" `") for cell in line.strip("|").split("|")] for line in lines]
    return [row for row in cells if len(row) == width]


NAMED = dict(rows("Dice vectors", 2))


def test_the_chain_vectors():
    values = re.search(r"```json\n(.*?)```", section("Chain vectors"), re.DOTALL)[1].splitlines()
    head = GENESIS
    for value, row in zip(values, rows("Chain vectors", 3), strict=True):
        data = canonical(json.loads(value))
        head = link(head, digest(data))
        assert [data.decode(), digest(data), head] == row
    assert len(values) == 2


def test_the_checkpoint_vector():
    key, note = re.findall(r"```text\n(.*?)```", section("Checkpoint vector"), re.DOTALL)
    checkpoint = Checkpoint.parse(open_note(note, [VerifierKey.parse(key)]))
    assert SigningKey("clashlog", bytes.fromhex(NAMED["Seed"])).sign(str(checkpoint)) == note


def test_the_commitment_and_mix_vectors():
    assert commitment_to(NAMED["Seed"]) == NAMED["Commitment"]
    assert second_verifier.hashed("/entropy/owlbear") == NAMED["Mix A"]
    assert second_verifier.hashed(f"{NAMED['Mix A']}/undo/57") == NAMED["Mix B"]


@pytest.mark.parametrize("roll", [derive, second_verifier.faces])
def test_the_dice_vectors(roll):
    vectors = rows("Dice vectors", 5)
    assert len(vectors) == 6
    for mix, key, dice, faces, _ in vectors:
        assert list(roll(NAMED["Seed"], NAMED.get(f"Mix {mix}", ""), key, json.loads(dice))) == json.loads(
            faces
        )


@pytest.mark.parametrize("sides", [6, 2**31 + 1])  # the second turns down nearly every other word
def test_any_number_of_dice_show_what_a_second_verifier_derives(sides):
    for count in range(20):
        roll = (NAMED["Seed"], "", "1/1/ann/damage/bo/1", (sides,) * count)
        assert list(derive(*roll)) == second_verifier.faces(*roll)


SAFE = 2**53 - 1
json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-SAFE, SAFE) | st.floats(-SAFE, SAFE) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=4),
    max_leaves=10,
)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(json_values)
@example([2.0])
@example(0.0000015)
@example(-0.0)
@example({"\U0001f600": 1, "\ufb33": 2})
def test_whatever_a_command_holds_is_stored_in_the_form_of_rfc_8785(value):
    assert canonical(value) == rfc8785.dumps(value)
    command = Join(combatant=Entrant(side="red", sheet={"value": value}))
    stored = encode([Commanded(input=command, rules=1, size=2), Ready(combatant="björn\u2028\x85")])
    assert stored == [rfc8785.dumps(json.loads(event)) for event in stored]
    assert len(stored) == 2
