"""The Python client's commands, errors, pages and retries."""

import pickle

import clashlog_client as cc
import httpx
import pytest

from tests.support.feed import DUELLISTS
from tests.support.service import eventually

DUEL = {"ruleset": "malleus", "combatants": DUELLISTS}
MOCK = "http://127.0.0.1"


def refusal(kind, call, *args, **kwargs):
    with pytest.raises(kind) as caught:
        call(*args, **kwargs)
    return caught.value


def test_each_command_of_a_combat(client, connect, service):
    opened = client.open({"ruleset": "malleus", "dice": "table", "combatants": DUELLISTS[:1]})
    combat = connect(service.url, opened["gm_token"]).combat()
    assert combat.join(DUELLISTS[1])["id"] == "bjorn"
    seat = combat.add_seat("Anna", ["astrid"])
    for prompt in combat.start()["state"]["prompts"]:
        attack = next(it["example"] for it in prompt["legal"] if it["type"] == "attack")
        asked = combat.declare(prompt, attack)["state"]["prompts"][0]
    assert combat.roll(asked, [1] * len(asked["dice"]))["events"]
    assert "undone" in {it["type"] for it in combat.undo()["events"]}
    assert "redone" in {it["type"] for it in combat.redo()["events"]}
    assert combat.free_roll("2d6+1", faces=[3, 4])["roll"]["total"] == 8
    assert combat.note("Ånska\u2028mullrar")["events"][-1]["text"] == "Ånska\u2028mullrar"
    assert combat.read(as_=seat["id"], at=None)["viewer"] == seat["id"]
    assert combat.close(reason="Dawn")["state"]["status"] == "closed"
    assert combat.request("GET", "checkpoint").endswith(b"\n")


def test_a_simulation_is_played_to_a_precision(client):
    id = client.simulate(encounter=DUEL, precision=25)["id"]
    result = eventually(lambda: client.simulation(id)["result"])
    assert 10 <= result["runs"] <= 16


def test_short_answers_leave_the_state_to_the_feed(connect, service):
    client = connect(service.url, service.key, short_answers=True)
    combat = client.combat(client.open(DUEL)["id"])
    answer = combat.start()
    assert answer.keys() == {"seq", "receipt"}
    assert next(combat.follow()).state["seq"] == answer["seq"] == combat.read()["seq"]


def test_a_campaign_takes_a_file_and_pages_its_characters(client, connect, service):
    created = client.create_campaign({"name": "The North", "ruleset": "malleus"})
    campaign = connect(service.url, created["gm_token"]).campaign()
    campaign.request("POST", "roster", b"name,preset\nA,knight\nB,knight\nC,knight\nD,knight\n")
    campaign.add_character({"name": "E", "preset": "knight"})
    assert [it["name"] for it in campaign.items("characters", limit=2)] == list("ABCDE")
    assert next(client.items("/v1/campaigns", limit=1))["id"] == campaign.id == campaign.read()["id"]


def test_each_refusal_has_its_class(client, connect, service):
    combat = client.combat(client.open(DUEL)["id"])
    player = connect(service.url, combat.add_seat("Anna", ["astrid"])["token"]).combat()
    prompt = combat.start()["state"]["prompts"][0]
    assert refusal(cc.Malformed, client.open, {"ruleset": "malleus", "name": 1}).field == "name"
    assert refusal(cc.Unauthorized, connect(service.url, "wrong").open, DUEL).status == 401
    assert refusal(cc.Forbidden, player.undo).code == "game_master_only"
    assert refusal(cc.Missing, client.combat("no such?").read).status == 404
    assert refusal(cc.WrongMoment, combat.declare, prompt | {"id": "old"}, []).code == "stale_prompt"
    error = refusal(cc.Illegal, combat.declare, prompt, [{"type": "attack", "target": "bjorn"}] * 9)
    assert error.rule
    assert str(error) == error.detail
    assert vars(pickle.loads(pickle.dumps(error))) == vars(error)


def test_a_command_whose_answer_is_lost_happens_once(client, connect, service, api):
    combat, losses = client.combat(client.open(DUEL)["id"]), [1, 2, 3]

    def lose_answers(request):
        response = api.send(request)
        if losses and losses.pop():
            raise httpx.ReadError("lost")
        return httpx.Response(response.status_code, json=response.json())

    flaky = connect(service.url, service.key, retries=1, transport=httpx.MockTransport(lose_answers))
    error = refusal(cc.Unavailable, flaky.combat(combat.id).note, "Once")
    assert (error.status, error.code, type(error.__cause__)) == (0, "no_answer", httpx.ReadError)
    body = {"text": "Once", "secret": False}
    flaky.combat(combat.id).request("POST", "notes", body, idempotency_key=error.idempotency_key)
    assert [it["text"] for it in combat.items("events") if it["type"] == "noted"] == ["Once"]


@pytest.mark.parametrize(("status", "tries"), [(429, 6), (502, 6), (503, 6), (504, 6), (409, 1), (500, 1)])
def test_only_a_busy_or_absent_service_is_tried_again(connect, pauses, status, tries):
    keys = []

    def refuse(request):
        keys.append(request.headers["Idempotency-Key"])
        return httpx.Response(status, headers={"Retry-After": "7"}, html="<h1>A proxy's page</h1>")

    client = connect(MOCK, "token", transport=httpx.MockTransport(refuse))
    error = refusal(cc.ClashlogError, client.open, DUEL)
    assert (error.status, error.code) == (status, "unexpected_answer")
    assert keys == [error.idempotency_key] * tries
    assert len(pauses) == tries - 1
    assert pauses == sorted(pauses)
    assert all(7 < pause <= 12 for pause in pauses)
    assert refusal(cc.ClashlogError, client.open, DUEL).idempotency_key != keys[0]


def test_the_service_may_be_under_a_path(connect):
    echo = httpx.MockTransport(lambda request: httpx.Response(200, json=str(request.url)))
    client = connect(f"{MOCK}/clash/", " token\n", transport=echo)
    assert client.combat("a/b").read() == f"{MOCK}/clash/v1/combats/a%2Fb"
    assert (
        client.request("GET", "v1/combats?q=a", query={"limit": 1}) == f"{MOCK}/clash/v1/combats?q=a&limit=1"
    )


def test_a_mistake_in_setting_up_is_named(connect):
    assert "url" in str(refusal(ValueError, connect, "localhost:8000", "token"))
    assert "token" in str(refusal(ValueError, connect, MOCK, ""))
    assert "combat's id" in str(refusal(ValueError, connect(MOCK, "campaign-1.secret").combat))
    assert "campaign's id" in str(refusal(ValueError, connect(MOCK, "key").campaign))
