"""What the feed says, and to whom."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from redis import Redis

from events.store import keys_of
from tests.support.feed import DUELLISTS, Table


def test_it_gives_the_log_so_far_and_then_the_state(table):
    started = table.post("start")
    with table.follow() as feed:
        latest = feed.until("state")
    assert feed.response.headers["content-type"].startswith("text/event-stream")
    assert feed.events == table.events()
    assert [message.id for message in feed.heard] == [*range(1, started["seq"] + 1), None]
    assert latest == {"seq": started["seq"], "receipt": started["receipt"], "state": table.state()}


@pytest.mark.parametrize("ruleset", ["malleus", "rogues"])
def test_a_seat_hears_what_it_could_ask_for_and_no_more(service, api, ruleset):
    lurker = {"id": "lurker", "side": "blue", "preset": "bandit", "hidden": True, "dormant": True}
    table = Table(service, api, ruleset=ruleset, combatants=[*DUELLISTS, lurker])
    token = table.seat("astrid")["token"]
    with table.follow(token) as player, table.follow() as master:
        player.until("state")
        table.post("start")
        last = table.post("advance")["seq"]
        assert player.until("state", last)["state"] == table.state(token)
        master.until("state", last)
    assert player.events == table.events(token)
    assert "lurker" in json.dumps(master.heard)
    assert "lurker" not in json.dumps(player.heard)


def test_a_declaration_stays_secret_until_the_phase_locks(table):
    seat = table.seat("astrid")
    table.post("start")
    with (
        table.follow(seat["token"], after=table.state()["seq"]) as player,
        table.follow(**{"as": seat["id"]}) as through,
    ):
        seq = table.attack("bjorn")["seq"]
        state = player.until("state", seq)["state"]
        assert through.until("state", seq)["state"] == state
    assert [event["type"] for event in player.events] == ["ready"]
    assert [(fighter["ready"], fighter["declaration"]) for fighter in state["combatants"]][1] == (True, None)


def test_it_resumes_from_every_seq(table):
    last = table.post("start")["seq"]
    log = table.events()
    for seq in range(last + 1):
        with table.follow(after=seq) as by_query, table.follow(after=1, last=seq) as by_header:
            by_query.until("state")
            by_header.until("state")
        assert by_query.events == by_header.events == log[seq:]


def test_readers_who_join_during_play_on_another_worker_miss_nothing(table, neighbour):
    last = table.state()["seq"] + 60 * len(table.stir()["events"])

    def read(via):
        with table.follow(via=via) as feed:
            feed.until("state", last)
        return [event["seq"] for event in feed.events]

    with ThreadPoolExecutor(12) as pool:
        readings = []
        for turn in range(59):
            if turn % 5 == 0:
                readings.append(pool.submit(read, neighbour if turn % 2 else None))
            table.stir()
        assert [reading.result() for reading in readings] == [list(range(1, last + 1))] * 12


def test_a_log_longer_than_a_page_comes_whole(service, api):
    crowd = [{"id": f"f{n}", "side": str(n % 2), "preset": "bandit"} for n in range(100)]
    table = Table(service, api, combatants=crowd)
    items = [{"combatant": fighter["id"], "modifier": 1} for fighter in crowd]
    with table.follow() as early:
        early.until("state")
        while (last := table.post("corrections", reason="A blessing", items=items)["seq"]) < 1100:
            pass
        early.until("state", last)
    with table.follow() as late:
        late.until("state")
    assert [event["seq"] for event in late.events] == list(range(1, last + 1))
    assert early.events == late.events


def test_text_cannot_pass_for_a_frame(table):
    text = "Eve\r\n\nevent: end\ndata: {}\n\n"
    table.post("entropy", entropy=text)  # a name would be put on one line
    with table.follow() as feed:
        feed.until("state")
    assert feed.events[-1]["entropy"] == text
    assert {message.kind for message in feed.heard} == {"message", "state"}


def test_a_quiet_feed_has_a_heartbeat(table, neighbour):
    with table.follow(via=neighbour) as feed:
        assert feed.until("heartbeat") == feed.until("heartbeat") == {"seq": table.state()["seq"]}


@pytest.mark.parametrize(("method", "route"), [("DELETE", "seats/{}"), ("POST", "seats/{}/reissue")])
def test_it_ends_with_the_seats_token_and_tells_nothing_more(table, method, route):
    seat = table.seat("astrid")
    with table.follow(seat["token"]) as feed:
        feed.until("state")
        table.send(method, route.format(seat["id"])).raise_for_status()
        table.stir()
        rest = list(feed.messages)
    assert [(message.kind, message.data["code"]) for message in rest] == [("end", "unauthorised")]
    assert table.send("GET", "stream", seat["token"]).status_code == 401


@pytest.mark.parametrize("cursor", [{"after": 9999}, {"last": 9999}, {"after": 3, "receipt": "0" * 64}])
def test_a_reader_of_another_history_is_told_to_reset(table, cursor):
    with table.follow(**cursor) as feed:
        feed.until("state")
    assert feed.heard[0][:2] == ("reset", 0)
    assert feed.events == table.events()


def test_a_matching_receipt_resumes(table):
    held, new = table.stir(), table.stir()
    with table.follow(after=held["seq"], receipt=held["receipt"]) as feed:
        feed.until("state")
    assert [message.data for message in feed.heard[:-1]] == new["events"]


def test_a_live_reader_is_reset_when_the_store_loses_writes(table, redis_url):
    kept = table.stir()["seq"]
    key = keys_of(table.id).events
    with Redis.from_url(redis_url) as redis:
        replica = redis.dump(key)
        lost = table.stir()["seq"]
        with table.follow(after=kept) as feed:
            feed.until("state", lost)
            redis.restore(key, 0, replica, replace=True)
            assert table.post("entropy", entropy="another history")["seq"] == lost
            assert [message.kind for message in feed.messages] == ["reset"]


def test_it_ends_when_the_combat_is_erased(table, api, neighbour):
    with table.follow(via=neighbour) as feed:
        feed.until("state")
        api.post("/v1/erasures", json={"combat": table.id}).raise_for_status()
        assert feed.until("end")["code"] == "unknown_combat"


@pytest.mark.parametrize(
    ("request_", "field"),
    [
        ({"params": {"after": "-1"}}, "after"),
        ({"params": {"receipt": "abc"}}, "receipt"),
        ({"headers": {"Last-Event-ID": "soon"}}, "Last-Event-ID"),
    ],
)
def test_a_bad_cursor_is_refused_by_name(table, request_, field):
    refused = table.send("GET", "stream", **request_)
    assert (refused.status_code, refused.json()["field"]) == (400, field)
