"""The stream is the only truth."""

import pytest
import redis

from events.store import INDEX, keys_of, wake_channel
from service.combat.snapshots import MAX_BYTES
from service.runtime.local.folder import DataFolder
from tests.support.combat import RUN, Combat, ok, refused
from tests.support.service import Service


def test_snapshots_and_the_index_can_be_deleted(tmp_path):
    with Service(tmp_path) as first, first.client() as api:
        combat = Combat(api)
        states = [combat.state()]
        while states[-1]["seq"] < 2200:
            states.append(ok(combat.post("advance"))["state"])
            if len(states) % 100 == 0:  # some go back past a page of the log
                states.append(ok(combat.post("undo", to=states[1]["seq"]))["state"])
        socket = DataFolder(tmp_path).redis_url
        redis.Redis.from_url(socket).delete(INDEX, keys_of(combat.id).snapshots)
        with Service(tmp_path / "other", redis_url=socket) as second, second.client() as combat.api:
            assert combat.state() == states[-1]
            assert redis.Redis.from_url(socket).zcard(keys_of(combat.id).snapshots) > 0
            assert [combat.state(at=state["seq"]) for state in states[::13]] == states[::13]
            assert [item["id"] for item in ok(combat.api.get("/v1/combats"))["items"]] == [combat.id]


def test_a_cached_state_does_not_outlive_a_lost_history(api, redis_url, tmp_path):
    """As after a failover: the same seq comes to name another event."""
    combat = Combat(api)
    store, key = redis.Redis.from_url(redis_url), keys_of(combat.id).events
    before, prompts = store.dump(key), {who: combat.prompt(who) for who in ("astrid", "bjorn")}
    lost = ok(combat.declare("astrid", RUN))
    store.restore(key, 0, before, replace=True)
    with Service(tmp_path, redis_url=redis_url) as other, other.client() as elsewhere:
        kept = ok(Combat(elsewhere, opened=combat.opened).declare("bjorn", RUN))
    assert kept["seq"] == lost["seq"]
    resolved = ok(combat.declare("astrid", RUN, prompt=prompts["astrid"]))
    assert resolved["state"]["phase"] == 2
    refused(combat.declare("bjorn", RUN, prompt=prompts["bjorn"]), 409, "stale_prompt")


@pytest.mark.parametrize("route", ["state", "legal command", "illegal command"])
def test_cached_tokens_do_not_outlive_a_combat_that_was_erased_and_imported_again(
    api, redis_url, tmp_path, route
):
    combat = Combat(api)
    log = combat.get("export").content
    with Service(tmp_path, redis_url=redis_url) as other, other.client() as elsewhere:
        ok(elsewhere.post("/v1/erasures", json={"combat": combat.id}))
        ok(elsewhere.post("/v1/imports", content=log))
    answer = (
        combat.get() if route == "state" else combat.post("advance" if route == "legal command" else "start")
    )
    refused(answer, 401, "unauthorised")
    refused(api.post(f"{combat.url}/advance"), 409, "read_only")
    assert api.get(f"{combat.url}/export").content == log


def test_tickets_and_feeds_do_not_outlive_the_secrets_that_let_them_in(api, redis_url):
    """As when a removal and an import both land before a worker looks again."""
    combat = Combat(api)
    store, keys = redis.Redis.from_url(redis_url), keys_of(combat.id)
    ticket = ok(api.post(f"{combat.url}/tickets"))["ticket"]

    def import_again(ticket_key):
        store.pipeline().delete(keys.secrets).hset(keys.secrets, "ticket_key", ticket_key).execute()

    import_again("second")
    with api.stream("GET", f"{combat.url}/stream", params={"ticket": ticket}) as feed:
        assert feed.status_code == 401
    with api.stream("GET", f"{combat.url}/stream") as feed:
        lines = feed.iter_lines()
        assert "event: state" in lines
        import_again("third")
        store.spublish(wake_channel(combat.id), 0)
        assert "event: heartbeat" not in lines  # it ends first


def test_one_unreadable_log_does_not_hide_the_others(api, redis_url):
    sound, damaged = (Combat(api, tags=["unreadable"]) for _ in range(2))
    store, keys = redis.Redis.from_url(redis_url), keys_of(damaged.id)
    store.xadd(
        keys.events, {"hash": "0" * 64, "event": '{"type":"unknown"}'}, f"{damaged.state()['seq'] + 1}-0"
    )
    listed = ok(api.get("/v1/combats", params={"tag": "unreadable"}))["items"]
    store.delete(*keys)
    assert [item["id"] for item in listed] == [sound.id]


def test_the_snapshots_of_a_combat_with_a_large_state_keep_within_their_room(api, redis_url):
    combat = Combat(api)
    for _ in range(400):
        ok(combat.post("disputes", round=1, note="𝄞" * 500))
    states = [combat.state()]
    while states[-1]["seq"] < 3200:
        states.append(ok(combat.post("advance"))["state"])
    sizes = [len(it) for it in redis.Redis.from_url(redis_url).zrange(keys_of(combat.id).snapshots, 0, -1)]
    assert sum(sizes) <= MAX_BYTES < 12 * max(sizes)  # twelve were made since the last dispute
    assert [combat.state(at=state["seq"]) for state in states[::50]] == states[::50]
