"""The same commands and dice give the same events, refusals, views and audit as when they were recorded."""

import json

import pytest

from tests.formats.recording import DIGESTS, digests_of, recorded_fights


@pytest.mark.parametrize("recorded", recorded_fights(), ids=lambda recorded: recorded["name"])
def test_a_recorded_fight_plays_as_it_did(recorded):
    assert digests_of(recorded) == json.loads(DIGESTS.read_text())[recorded["name"]]
