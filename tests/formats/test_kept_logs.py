"""Logs that earlier releases wrote. They are never made again: if one fails here, the code is wrong."""

import json
from pathlib import Path

import pytest

from events.log.chain import encode
from events.log.codec import SHARED_EVENTS
from events.log.files import export
from events.log.games import codec_of
from events.log.values import tag_of
from projections.state.fold import fold
from projections.views.visibility import GAME_MASTER, view
from rules.commands.declarations import prompt_for
from rules.commands.typed_input.sheets import as_json
from rules.verification import verify
from tests.formats.proof.second_verifier import rolls_derived
from tests.support.games import GAMES

HERE = Path(__file__).parent
kept_logs = pytest.mark.parametrize(
    "path", sorted(HERE.glob("*/*.jsonl")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)


def narrowed(actual, expected):
    """`actual` without the fields that have been added since `expected` was written."""
    if isinstance(actual, dict) and isinstance(expected, dict) and expected:
        return {key: narrowed(value, expected[key]) for key, value in actual.items() if key in expected}
    if isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
        return list(map(narrowed, actual, expected))
    return actual


def expected_states(path):
    return json.loads(path.with_suffix(".states.json").read_text("utf-8"))


def test_a_log_of_each_game_is_kept():
    assert {path.stem for path in HERE.glob("*/*.jsonl")} == {*GAMES, "freeform"}


@kept_logs
def test_it_folds_to_the_states_that_it_did(path):
    events = export.load(path).events
    for expected in expected_states(path):
        state = as_json(view(fold(events[: expected["seq"]]), GAME_MASTER, prompt_for))
        assert narrowed(state, expected) == expected


@kept_logs
def test_it_verifies(path):
    """If `rules` fails, the same commands now give other events: raise that game's `version`."""
    report = verify(*export.scan(path.read_bytes()))
    assert (report.first_fault, report.checks.dice.status) == (None, "passed")
    derived = rolls_derived(path.read_bytes())
    assert derived > 10
    assert f"{derived} of {derived}." in report.checks.dice.summary


@kept_logs
def test_it_imports_and_exports_unchanged(path, api):
    combat = f"/v1/combats/{api.post('/v1/imports', content=path.read_bytes()).json()['id']}"
    expected = expected_states(path)[-1]
    assert narrowed(api.get(combat).json(), expected) == expected
    assert api.get(f"{combat}/export").content.splitlines() == path.read_bytes().splitlines()


def test_the_freeform_log_has_every_event_and_maneuver_of_that_game():
    codec, kept = codec_of("freeform"), (HERE / "1" / "freeform.jsonl").read_bytes()
    kinds = map(tag_of, (*codec.events, *codec.maneuvers))
    assert [kind for kind in kinds if f'"type":"{kind}"'.encode() not in kept] == []


def specimens(game):
    """Single events, of the kinds and with the fields that the kept logs lack. Lines are only ever added."""
    return (HERE / "specimens" / f"{game}.ndjson").read_bytes().splitlines()


@pytest.mark.parametrize("game", GAMES)
def test_each_specimen_reads_back_whole(game):
    stored = specimens(game)
    assert encode([codec_of(game).decode(event) for event in stored]) == stored


@pytest.mark.parametrize("game", GAMES)
def test_every_kind_of_event_and_maneuver_is_kept(game):
    codec = codec_of(game)
    kept = b"".join([*specimens(game), *(path.read_bytes() for path in HERE.glob(f"*/{game}.jsonl"))])
    kinds = map(tag_of, (*SHARED_EVENTS, *codec.events, *codec.maneuvers))
    assert [kind for kind in kinds if f'"type":"{kind}"'.encode() not in kept] == []
