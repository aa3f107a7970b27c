"""Campaigns have owners, quotas and limited readers, as combats do."""

from tests.support.campaign import Campaign
from tests.support.combat import Combat, ok, refused
from tests.support.tenants import Tenant, issue_key


def ids(response):
    return [it["id"] for it in ok(response)["items"]]


def test_a_key_finds_its_campaigns_and_their_fights(anna, bo):
    campaign, other = Campaign(anna, name="Norrland"), Campaign(bo, (), name="Norrland")
    fight = campaign.fight()
    assert ids(anna.get("/v1/campaigns", q="NORR")) == [campaign.id]
    assert (anna.listed(), bo.listed(), ids(bo.get("/v1/campaigns"))) == ([fight.id], [], [other.id])


def test_campaigns_and_their_fights_count_apart(api):
    anna = Tenant(api, campaigns=1, combats=1)
    campaign = Campaign(anna)
    for response in (anna.post("/v1/campaigns", json={"ruleset": "malleus"}), campaign.post("fork")):
        assert "1 campaigns" in refused(response, 403, "quota_exceeded")["detail"]
    fight = campaign.fight("astrid", "bandit")
    refused(campaign.post("combats", combatants=[{"from": "bjorn"}]), 403, "quota_exceeded")
    usage = ok(anna.get("/v1/keys/self"))
    assert (usage["campaigns"], usage["combats"]) == (1, 1)
    ok(fight.request("DELETE", ""))
    campaign.fight("bjorn", "bandit")  # the refusal did not hold him
    ok(campaign.request("DELETE", ""))
    Campaign(anna).fight()


def test_a_read_key_can_be_limited_to_a_campaign(api, service, anna):
    campaign, other = Campaign(anna), Campaign(anna)
    fights = [campaign.fight(who, "bandit") for who in ("astrid", "bjorn")]
    strays = (other, other.fight(), anna.open())
    with service.client(issue_key(api, "read", campaign=campaign.id)["token"]) as notebook:
        assert ids(notebook.get("/v1/campaigns")) == [campaign.id]
        first = ok(notebook.get("/v1/combats", params={"limit": 1}))
        assert [it["id"] for it in first["items"]] == [fights[1].id]
        assert ids(notebook.get("/v1/combats", params={"after": first["next"]})) == [fights[0].id]
        assert ok(notebook.get(fights[0].url)) == fights[0].state()
        for stray in strays:
            refused(notebook.get(stray.url), 404)
        ok(campaign.request("DELETE", ""))
        assert ids(notebook.get("/v1/combats")) == ids(notebook.get("/v1/campaigns")) == []
    again = api.post("/v1/keys", json={"name": "x", "scope": "read", "campaign": campaign.id})
    assert refused(again, 404, "unknown_campaign")["field"] == "campaign"


def test_anothers_copy_of_a_campaign_or_fight_has_no_hold_on_the_original(api, anna, bo):
    campaign = Campaign(anna)
    fight, reader = campaign.fight(), issue_key(api, "read", campaign=campaign.id)["token"]
    logs = [it.get("export").content for it in (campaign, fight)]
    copy_of_campaign, copy = (ok(bo.upload(log))["id"] for log in logs)
    fork = Combat(api, opened=ok(bo.post(f"/v1/combats/{copy}/fork")))
    for token in (reader, campaign.gm_token):
        refused(fork.get("", token), 404)
    assert fight.id not in ids(bo.get(f"/v1/campaigns/{copy_of_campaign}/combats"))
    bo.post(f"/v1/combats/{copy}/next")
    ok(bo.request("DELETE", f"/v1/combats/{copy}"))
    ok(bo.request("DELETE", f"/v1/campaigns/{copy_of_campaign}"))
    assert [it.get("export").content for it in (campaign, fight)] == logs


def test_a_campaigns_token_replaces_a_fights_and_its_owner_replaces_that(anna):
    campaign = Campaign(anna)
    fight = campaign.fight()
    ok(fight.post("gm-token"))
    refused(fight.get("", fight.opened["gm_token"]), 401)
    new = ok(campaign.post("gm-token", anna.token))["gm_token"]
    for log in (campaign, fight):
        refused(log.get(), 401)
        ok(log.get("", new))
