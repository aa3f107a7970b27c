"""What seats learn of secret and blind rolls."""

import pytest

from tests.support.combat import ok, refused
from tests.support.free_rolls import audited, close_and_verify, requests, roll, story

SECRET = {"expression": "1d6*0+54321", "label": "Poisoned chalice"}


def all_seen_by(fight, token):
    routes = ("", "events", "free-rolls", "contests", "rounds/1", "stats", "timeline", "export")
    seen = [fight.get(route, token) for route in routes]
    assert all(answer.is_success for answer in seen)
    return "".join(answer.text for answer in seen)


def assert_nothing_seen(fight, token):
    seen = all_seen_by(fight, token)
    assert [it for it in ("chalice", "+54321", ":54321", " 54321") if it in seen] == []


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"needs": "1d4+54321"},
        {"versus": {"combatant": "bjorn"}},
        {"apply": {"combatant": "astrid", "as": "heal"}},
        {"apply": {"combatant": "astrid", "as": "blow"}},
    ],
)
@pytest.mark.parametrize("secret", ["own", "gm"])
def test_another_seat_sees_nothing_of_a_secret_roll(fight, secret, more):
    seq = roll(fight, combatant="astrid", secret=secret, **SECRET, **more)["seq"]
    assert_nothing_seen(fight, fight.blue)
    assert ("chalice" in all_seen_by(fight, fight.red)) == (secret == "own")
    for route in (f"free-rolls/{seq}/reveal", "amendments", "disputes"):
        body = {"amendments": {"roll": seq, "faces": [1]}, "disputes": {"roll": seq, "note": "No"}}
        assert fight.post(route, fight.blue, **body.get(route, {})).json()["code"] == "unknown_roll"
    close_and_verify(fight, fight.red, fight.blue)


def test_a_seat_rolls_blind(fight):
    answer = ok(fight.post("free-rolls", fight.red, expression="1d6*0+50000+4321", secret="gm"))
    assert (answer["roll"]["total"], [event["type"] for event in answer["events"]]) == (None, ["commanded"])
    assert_nothing_seen(fight, fight.red)
    assert audited(fight)[0]["total"] == 54321


def test_a_blind_request_tells_the_seat_only_to_roll(fight):
    ok(fight.post("roll-requests", combatants=["astrid"], secret="gm", needs=54321, **SECRET))
    [prompt] = requests(fight, fight.red)
    assert prompt["blind"]
    refused(fight.post("free-rolls", fight.red, prompt=prompt["id"], faces=[9]), 403, "blind_roll")
    assert_nothing_seen(fight, fight.red)
    assert roll(fight, token=fight.red, prompt=prompt["id"])["success"]
    assert_nothing_seen(fight, fight.red)
    assert story(fight, token=fight.red) == ["Astrid is asked for a blind roll."]
    close_and_verify(fight, fight.red)


def test_no_key_tells_of_a_secret_roll(fight):
    keys = [roll(fight, "d6", combatant="astrid", secret=it)["key"] for it in ("gm", "own", None)]
    assert keys == [f"1/1/astrid/#free/{it}/1" for it in ("gm", "own", "open")]


def test_a_hidden_fighter_stays_hidden(fight):
    ok(fight.post("combatants", id="lurker", side="green", preset="knight", hidden=True))
    roll(fight, "d6", combatant="lurker")
    roll(fight, "d6", combatant="astrid", versus={"combatant": "lurker"})
    roll(fight, "d6", combatant="lurker", versus={"combatant": "astrid"})
    roll(fight, "d6", combatant="lurker", apply={"combatant": "astrid", "as": "blow"})
    hit = roll(fight, "d6+12", apply={"combatant": "lurker", "as": "blow"})
    ok(fight.post("roll-requests", combatants=["lurker", "astrid"], expression="d6"))
    assert "lurker" not in all_seen_by(fight, fight.red)
    refused(fight.post(f"free-rolls/{hit['seq']}/reveal"), 422, "hidden_combatant")
    lurker, nobody = (
        fight.post("free-rolls", fight.red, expression="d6", combatant="astrid", versus={"combatant": id})
        for id in ("lurker", "nobody")
    )
    assert (
        lurker.json()["detail"].replace("lurker", "nobody") == refused(nobody, lurker.status_code)["detail"]
    )
    close_and_verify(fight, fight.red)


def test_a_revealed_roll_is_shown_and_checked_by_every_seat(fight):
    own = roll(fight, "2d6", fight.red, combatant="astrid", secret="own", label="Sneak")
    blind = roll(fight, "2d6", combatant="astrid", secret="gm")
    refused(fight.post(f"free-rolls/{blind['seq']}/reveal", fight.red), 404)
    refused(fight.post(f"free-rolls/{roll(fight, 'd6')['seq']}/reveal"), 422, "not_secret")
    ok(fight.post(f"free-rolls/{own['seq']}/reveal", fight.red))
    ok(fight.post(f"free-rolls/{blind['seq']}/reveal"))
    shown = audited(fight, fight.blue, combatant="astrid")
    assert [(it["seq"], it["faces"]) for it in shown] == [(it["seq"], it["faces"]) for it in (own, blind)]
    assert len(audited(fight, combatant="astrid")) == 2
    assert ok(fight.get(f"free-rolls/{own['seq']}", fight.blue))["label"] == "Sneak"
    told = f"Player reveals a secret roll. Astrid rolls in secret for “Sneak”: {own['breakdown']}."
    assert told in story(fight, token=fight.blue)
    close_and_verify(fight, fight.red, fight.blue)
