"""Quotas keep one `open` key from filling the store, by whatever way it adds to it."""

from concurrent.futures import ThreadPoolExecutor

from redis import Redis

from events.store import INDEX
from events.store.key_names import owned_index
from tests.support.combat import DUEL, Combat, ok, refused
from tests.support.tenants import Tenant

ENCOUNTER = {"ruleset": "malleus", "combatants": DUEL}


def over_quota(response):
    return refused(response, 403, "quota_exceeded")["detail"]


def test_opening_forking_going_on_and_importing_all_count(api, bo):
    anna, log = Tenant(api, combats=2), bo.open().get("export").content
    combat = anna.open()
    imported = ok(anna.upload(log))["id"]
    for response in (anna.post("/v1/combats", json=ENCOUNTER), combat.post("fork"), combat.post("next")):
        assert "2 combats" in over_quota(response)
    over_quota(anna.upload(bo.open().get("export").content))
    assert ok(anna.upload(log))["outcome"] == "unchanged"
    ok(anna.request("DELETE", f"/v1/combats/{imported}"))
    assert [ok(combat.post("fork"))["id"], combat.id] == anna.listed()


def test_requests_at_the_same_moment_do_not_pass_the_quota(api):
    anna = Tenant(api, combats=3)
    with ThreadPoolExecutor(10) as pool:
        statuses = list(pool.map(lambda _: anna.post("/v1/combats", json=ENCOUNTER).status_code, range(10)))
    assert sorted(statuses) == [201] * 3 + [403] * 7


def test_a_refused_request_takes_no_room_and_a_retry_no_more(api):
    anna, again = Tenant(api, combats=1), {"Idempotency-Key": "first"}
    refused(anna.post("/v1/combats", json={"ruleset": "malleus", "combatants": [{"side": "a"}]}), 400)
    opened = ok(anna.post("/v1/combats", json=ENCOUNTER, headers=again))
    assert ok(anna.post("/v1/combats", json=ENCOUNTER, headers=again)) == opened


def test_room_that_a_failed_write_took_comes_back(api, redis_url):
    anna = Tenant(api, combats=2)
    kept = anna.open()
    with Redis.from_url(redis_url) as redis:
        redis.zadd(owned_index(INDEX, anna.id), {kept.id: 1, "0" * 20: 2})
    assert [anna.open().id, kept.id] == anna.listed()
    over_quota(kept.post("fork"))


def test_a_log_stops_at_its_quota_and_can_still_be_wound_up(api, bo):
    anna = Tenant(api, events=100)
    combat = anna.open()
    seat = combat.seat("astrid")
    while combat.state()["seq"] < 100:
        ok(combat.post("entropy", entropy="more"))
    assert "100 events" in over_quota(combat.post("entropy", seat["token"], entropy="more"))
    over_quota(combat.post("fork"))
    ok(combat.post(f"seats/{seat['id']}/reissue"))
    ok(combat.post("close"))
    ok(combat.post("next"))
    over_quota(Tenant(api, events=100).upload(combat.get("export").content))
    ok(bo.upload(combat.get("export").content))


def test_the_operator_changes_quotas_and_a_key_sees_only_its_own(api, anna, bo):
    combat = anna.open()
    changed = ok(api.patch(f"/v1/keys/{anna.id}", json={"quotas": {"combats": 1}}))
    assert (changed["quotas"]["combats"], changed["combats"]) == (1, 1)
    assert ok(anna.get("/v1/keys/self")) == ok(api.get(f"/v1/keys/{anna.id}")) == changed
    assert bo.get(f"/v1/keys/{anna.id}").text == bo.get("/v1/keys/none").text
    over_quota(combat.post("fork"))
    ok(api.patch(f"/v1/keys/{anna.id}", json={"quotas": {}}))
    ok(combat.post("fork"))


def test_a_late_retry_does_not_put_old_quotas_back(api, anna):
    def change(most, key):
        headers = {"Idempotency-Key": f"{anna.id} {key}"}
        return api.patch(f"/v1/keys/{anna.id}", json={"quotas": {"combats": most}}, headers=headers)

    for most, key in ((1, "first"), (2, "second"), (1, "first")):
        ok(change(most, key))
    assert ok(anna.get("/v1/keys/self"))["quotas"]["combats"] == 2


def test_quotas_bind_the_combats_of_a_revoked_key(api):
    anna = Tenant(api, combats=1)
    combat = Combat(api, opened=anna.open().opened)
    ok(api.delete(f"/v1/keys/{anna.id}"))
    combat.exchange()
    over_quota(combat.post("fork"))
