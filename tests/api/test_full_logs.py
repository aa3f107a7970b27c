"""The limits on a log and on a seat's part of it, made small enough to reach."""

import pytest
from litestar.testing import TestClient
from redis import Redis

from events.refusal import WrongMoment
from service.combat import limits as room
from service.combat.unit_of_work import UnitOfWork
from service.http.app import create_app
from service.runtime.settings import Settings
from tests.support.combat import DUEL, RUN, Combat, attack, ok, refused
from tests.support.duel import Duel
from tests.support.seeds import assert_tells_no_dice, under_seeds

KEY = "an-operator-key-for-these-tests"
STURDY = [{**it, "sheet": {"armour": 90, "stability": 90}} for it in DUEL]


@pytest.fixture
def api(redis_url):
    """The application in this process, where its limits can be changed."""
    settings = Settings(redis_url=redis_url, operator_keys=(KEY,), rate_limit=100_000)
    with TestClient(create_app(settings)) as client:
        client.headers["Authorization"] = f"Bearer {KEY}"
        yield client


@pytest.fixture
def limit(monkeypatch):
    return lambda **limits: [monkeypatch.setattr(room, name, value) for name, value in limits.items()]


def until_refused(send):
    return next(response for _ in range(500) if not (response := send()).is_success)


def test_a_full_log_takes_revoking_reissuing_ruling_and_closing(api, limit):
    duel = Duel(api)
    duel.phase(astrid=10, damage=(5, 5))
    disputes = [ok(duel.post("disputes", round=1, note="Hm"))["id"] for _ in range(4)]
    limit(MAX_EVENTS=duel.state()["seq"])
    refused(duel.post("entropy", duel.red["token"], entropy="more"), 409, "log_full")
    refused(duel.post("seats", name="Another"), 409, "log_full")
    refused(duel.post("what-if", round=1, apply="replay", seq=duel.state()["seq"]), 409, "log_full")

    ok(duel.post(f"seats/{duel.red['id']}/reissue"))
    ok(duel.request("DELETE", f"seats/{duel.blue['id']}"))
    what_if = {"round": 1, "apply": "replay", "seq": duel.state()["seq"]}
    rulings = [
        {"verdict": "corrected", "what_if": what_if},
        {"verdict": "corrected", "changes": [{"combatant": "bjorn", "heal": 1}]},
        {"verdict": "undone"},
        {"verdict": "stands"},
    ]
    for id, ruling in zip(disputes, rulings, strict=True):
        ok(duel.post(f"disputes/{id}/ruling", **ruling))
    receipt = ok(duel.post("close"))["receipt"]

    ok(duel.post("fork"))
    export = duel.get("export").content
    ok(api.post("/v1/erasures", json={"combat": duel.id}))
    assert ok(api.post("/v1/imports", content=export))["receipt"] == receipt  # an import verifies


def test_a_full_log_grows_only_so_far(api, limit):
    fight = Combat(api)
    seat, dispute = fight.seat(), ok(fight.post("disputes", round=1, note="Hm"))["id"]
    full = fight.state()["seq"]
    limit(MAX_EVENTS=full, RESERVE=20)
    refused(until_refused(lambda: fight.post(f"seats/{seat['id']}/reissue")), 409, "log_full")
    assert fight.state()["seq"] == full + 20
    refused(fight.post(f"disputes/{dispute}/ruling", verdict="undone"), 409, "log_full")
    ok(fight.post(f"disputes/{dispute}/ruling", verdict="stands"))
    ok(fight.request("DELETE", f"seats/{seat['id']}"))
    ok(fight.post("close"))
    ok(fight.post("fork"))


def test_whether_the_log_has_room_owes_nothing_to_the_dice(api, limit, redis_url):
    fight = Combat(api)
    ok(fight.declare("astrid", attack("bjorn")))
    seq, prompt = fight.state()["seq"], fight.prompt("bjorn")
    with Redis.from_url(redis_url) as redis:
        for left in range(0, 20, 4):
            limit(MAX_EVENTS=seq + left)
            outcomes = under_seeds(redis, fight, range(6), lambda: fight.declare("bjorn", RUN, prompt=prompt))
            assert_tells_no_dice(outcomes)
            assert outcomes[0][1] == (left > 0)


def test_a_request_that_is_refused_after_a_roll_stands_as_far_as_it_got(api, monkeypatch):
    fight = Combat(api)
    ok(fight.declare("astrid", attack("bjorn")))

    def refuse(batch):
        raise WrongMoment("no_orders", "A bot's move is refused.")

    monkeypatch.setattr(UnitOfWork, "play_on", refuse)
    refused(
        fight.declare("astrid", attack("bjorn"), prompt=fight.fighter("astrid")["declaration"]["prompt"]), 409
    )
    answer = ok(fight.declare("bjorn", RUN))
    assert "rolled" in [event["type"] for event in answer["events"]]
    assert fight.state()["seq"] == answer["seq"]


@pytest.mark.parametrize("way", ["entropy", "disputes", "declarations", "withdrawals", "amendments"])
def test_a_seat_cannot_use_up_the_log(api, limit, way):
    duel = Duel(api)
    token, prompt = duel.red["token"], duel.prompt("astrid")
    if way == "amendments":
        duel.lock()
        duel.roll("astrid", 1)

    def amend():
        roll = [event for event in duel.events() if event["type"] == "rolled"][-1]
        return duel.post("amendments", token, roll=roll["seq"], faces=[roll["faces"][0] % 20 + 1])

    def withdraw():
        duel.declare("astrid", RUN, token, prompt=prompt)
        return duel.request("DELETE", "declarations/astrid", token)

    send = {
        "entropy": lambda: duel.post("entropy", token, entropy="again"),
        "disputes": lambda: duel.post("disputes", token, round=1, note="again"),
        "declarations": lambda: duel.declare("astrid", RUN, token, prompt=prompt),
        "withdrawals": withdraw,
        "amendments": amend,
    }[way]
    limit(MAX_SEAT_EVENTS=100)
    start = duel.state()["seq"]
    assert "100 events" in refused(until_refused(send), 409, "seat_limit")["detail"]
    assert 80 <= duel.state()["seq"] - start <= 110
    ok(duel.post("entropy", duel.blue["token"], entropy="the others play on"))
    token = ok(duel.post(f"seats/{duel.red['id']}/reissue"))["token"]
    ok(duel.post("entropy", token, entropy="a new count"))


def test_long_notes_use_up_a_seats_share_sooner(api, limit):
    duel = Duel(api)
    walk, prompt = [{"type": "walk", "note": "\x01" * 2000}], duel.prompt("astrid")
    limit(MAX_SEAT_EVENTS=500)
    before = len(duel.get("export").content)
    last = until_refused(lambda: duel.declare("astrid", walk, duel.red["token"], prompt=prompt))
    refused(last, 409, "seat_limit")
    assert len(duel.get("export").content) - before < 500 * 600  # 30 MB at the real limit


def test_the_play_that_a_seat_sets_off_counts_as_its_own(api, limit):
    fight = Combat(api, [STURDY[0], {**STURDY[1], "bot": "random"}], options={"ties_break_weapons": False})
    token = fight.seat("astrid")["token"]
    limit(MAX_SEAT_EVENTS=50)
    ok(fight.declare("astrid", RUN, token, standing=True))
    refused(fight.post("entropy", token, entropy="more"), 409, "seat_limit")


def test_play_that_the_game_master_repeats_costs_the_seats_nothing(api, limit):
    duel = Duel(api)
    duel.phase()
    limit(MAX_SEAT_EVENTS=20)
    for _ in range(8):
        duel.what_if(apply="replay", seq=duel.state()["seq"])
    ok(duel.declare("astrid", RUN, duel.red["token"]))
