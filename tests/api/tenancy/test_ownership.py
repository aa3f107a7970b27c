"""An `open` key lists, searches and rules what it opened, and learns nothing of the rest."""

import pytest

from tests.support.combat import Combat, ok, refused
from tests.support.tenants import Tenant, issue_key


def ids(response):
    return [combat["id"] for combat in ok(response)["items"]]


def test_a_key_lists_what_it_opened_with_the_forks_and_next_fights(api, anna, bo):
    first, other, unowned = anna.open(), bo.open(), Combat(api)
    fork, following = ok(first.post("fork"))["id"], ok(first.post("next", anna.token))["id"]
    assert anna.listed() == [following, fork, first.id]
    assert bo.listed() == [other.id]
    assert bo.listed(opened_by=anna.id) == []
    assert ids(api.get("/v1/combats", params={"opened_by": anna.id})) == anna.listed()
    assert {unowned.id, other.id, first.id} <= set(ids(api.get("/v1/combats")))
    refused(unowned.get("", anna.token), 404, "unknown_combat")


def test_its_list_comes_in_pages(anna, bo):
    own = []
    for _ in range(3):
        own.insert(0, anna.open(start=False).id)
        bo.open(start=False)
    first = ok(anna.get("/v1/combats", limit=2))
    last = ok(anna.get("/v1/combats", limit=2, after=first["next"]))
    assert ([it["id"] for it in first["items"] + last["items"]], last["next"]) == (own, None)


@pytest.mark.parametrize("typed", ["björn", " BJÖRN", "bjo\u0308rn", "STRASSE", "[*]"])
def test_a_search_finds_part_of_a_name_however_it_is_typed(anna, bo, typed):
    name = "Björn på Straße [*]"
    found = anna.open(name=name, start=False)
    anna.open(name="Ambush", start=False)
    bo.open(name=name, start=False)
    assert anna.listed(q=typed) == [found.id]


def test_a_key_is_the_game_master_of_its_own(anna):
    combat = anna.open(start=False)
    assert ok(combat.post("start", anna.token))["state"] == combat.state()


def test_anothers_combat_cannot_be_simulated_or_told_from_none(anna, bo):
    combat = anna.open()

    def simulate(tenant, id):
        return tenant.post("/v1/simulations", json={"combat": id, "runs": 1})

    assert simulate(bo, combat.id).text == simulate(bo, "0" * 20).text.replace("0" * 20, combat.id)
    refused(simulate(bo, combat.id), 404, "unknown_combat")
    refused(bo.get(f"/v1/simulations/{ok(simulate(anna, combat.id))['id']}"), 404)


def test_an_import_is_the_keys_own_whether_or_not_someone_has_that_combat(api, anna, bo):
    held, gone = anna.open(), anna.open()
    logs = [combat.get("export").content for combat in (held, gone)]
    ok(gone.request("DELETE", ""))
    for combat, log in zip((held, gone), logs, strict=True):
        imported = ok(bo.upload(log))
        assert (imported["outcome"], imported["id"] == combat.id) == ("imported", False)
        assert ok(bo.upload(log)) == imported | {"outcome": "unchanged"}
        copy = f"/v1/combats/{imported['id']}"
        assert (ok(bo.get(copy))["id"], bo.get(f"{copy}/export").content) == (imported["id"], log)
        refused(anna.get(copy), 404)
        refused(bo.get(combat.url), 404)
        fork = Combat(api, opened=ok(bo.post(f"{copy}/fork")))
        fork.exchange()
        assert bo.listed()[:2] == [fork.id, imported["id"]]
    assert anna.listed() == [held.id]
    assert held.get("export").content == logs[0]


def test_importing_its_own_combat_doubles_nothing(anna):
    combat = anna.open()
    assert ok(anna.upload(combat.get("export").content))["outcome"] == "unchanged"
    assert anna.listed() == [combat.id]


def test_the_operator_gives_an_archived_combat_back_to_its_owner(api, anna, bo):
    combat = anna.open()
    receipt, log = ok(combat.post("close"))["receipt"], combat.get("export").content
    ok(api.post("/v1/archivals", json={"combat": combat.id, "receipt": receipt}))
    assert anna.listed() == []
    refused(bo.upload(log, opened_by=anna.id), 403)
    refused(api.post("/v1/imports", content=log, params={"opened_by": "nobody"}), 404, "unknown_key")
    ok(api.post("/v1/imports", content=log, params={"opened_by": anna.id}))
    assert anna.listed() == [combat.id]
    refused(api.post("/v1/imports", content=log, params={"opened_by": bo.id}), 409, "other_owner")


def test_a_read_key_can_be_limited_to_one_keys_combats(api, service, anna, bo):
    own, other = anna.open(), bo.open()
    with service.client(issue_key(api, "read", opened_by=anna.id)["token"]) as notebook:
        assert ids(notebook.get("/v1/combats")) == [own.id]
        assert ok(notebook.get(own.url)) == own.state()
        refused(notebook.get(other.url), 404, "unknown_combat")


def test_a_limit_that_would_mean_nothing_is_refused(api, anna):
    for details, code in (
        ({"scope": "open", "opened_by": anna.id}, "not_a_read_key"),
        ({"scope": "read", "opened_by": ""}, "unknown_key"),
        ({"scope": "read", "opened_by": issue_key(api, "read")["id"]}, "not_an_open_key"),
        ({"scope": "read", "quotas": {"combats": 0}}, "not_an_open_key"),
    ):
        assert api.post("/v1/keys", json={"name": "x", **details}).json()["code"] == code


def test_a_reissued_key_keeps_what_it_opened(api, anna):
    combat, again = anna.open(), {"Idempotency-Key": f"reissue {anna.id}"}
    new = ok(api.post(f"/v1/keys/{anna.id}/reissue", headers=again))
    assert ok(api.post(f"/v1/keys/{anna.id}/reissue", headers=again)) == new
    refused(anna.get("/v1/combats"), 401)
    anna.token = new["token"]
    assert anna.listed() == [combat.id]


def test_a_game_master_erases_his_combat_and_can_ask_again(api):
    anna = Tenant(api)
    combat = anna.open()
    fork, seat = ok(combat.post("fork"))["id"], combat.seat("astrid")
    refused(combat.request("DELETE", "", seat["token"]), 403)
    erased = ok(combat.request("DELETE", "", key="erase"))
    assert ok(combat.request("DELETE", "", key="erase")) == erased
    refused(combat.request("DELETE", "", seat["token"], key="erase"), 404, "unknown_combat")
    refused(combat.get(), 404, "unknown_combat")
    assert anna.listed() == [fork]
