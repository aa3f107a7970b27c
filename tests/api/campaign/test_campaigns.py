"""A campaign as a log: listed, changed, exported, imported, forked, archived and erased."""

import pytest

from events.log.files import export
from projections.state.fold import fold
from rules.verification import verify
from tests.support.campaign import Campaign
from tests.support.combat import RUN, ok, refused


@pytest.fixture
def campaign(api):
    return Campaign(api)


def report_on(log, token=None):
    return verify(*export.scan(log.get("export", token).content))


def wounded(campaign, damage=2):
    fight = campaign.fight()
    ok(fight.correct("astrid", damage=damage))
    return fight


def test_it_is_listed_renamed_and_gives_its_fights_their_options(api):
    campaign = Campaign(api, options={"sheets": "open"}, dice="table")
    ok(campaign.patch("", name="The Far North", options={"claims": "held"}))
    [listed] = ok(api.get("/v1/campaigns", params={"q": "far north", "limit": 1}))["items"]
    assert (listed["id"], listed["name"]) == (campaign.id, "The Far North")
    state = campaign.fight(options={"declarations": "open"}).state()
    options = [state["options"][name] for name in ("sheets", "claims", "declarations")]
    assert (state["campaign"], state["dice"], options) == (campaign.id, "table", ["open", "held", "open"])
    refused(campaign.post("combats", ruleset="rogues"), 422, "other_ruleset")


def test_it_holds_more_than_a_fight_does_and_lists_them_in_pages(api):
    campaign = Campaign(api, characters=[{"preset": "knight", "kind": "creature"}] * 120)
    first = ok(campaign.get("characters", limit=100))
    ok(campaign.request("DELETE", f"characters/{first['items'][-1]['id']}"))
    second = ok(campaign.get("characters", after=first["next"]))
    assert (len({it["id"] for it in first["items"] + second["items"]}), second["next"]) == (120, None)


def test_a_character_is_changed_as_by_a_correction(campaign):
    changed = ok(campaign.patch("characters/astrid", wounds=2, conditions=["mounted"], sheet={"wits": 3}))
    astrid = changed["character"]
    assert (campaign.lost("astrid"), astrid["conditions"], astrid["sheet"]["wits"]) == (2, ["mounted"], 3)
    assert (
        ok(campaign.patch("characters/astrid", wounds=0, conditions=[]))["character"]["hp"]
        == astrid["max_hp"]
    )
    assert refused(campaign.patch("characters/astrid", sheet={"wit": 3}), 400)["field"] == "sheet.wit"
    assert (
        refused(campaign.post("characters", id="astrid", preset="knight"), 422, "id_taken")["field"] == "id"
    )
    refused(campaign.patch("characters/nobody", heal=1), 404, "unknown_character")
    assert ok(campaign.patch("characters/bandit", kind="character"))["character"]["kind"] == "character"


def test_its_fights_come_in_pages_and_its_state_does_not_hold_them(campaign, service):
    ids = [campaign.fight("bandit", start=False).id for _ in range(5)][::-1]
    ok(campaign.api.post("/v1/erasures", json={"combat": ids.pop(1)}))
    first = ok(campaign.get("combats", limit=2))
    second = ok(campaign.get("combats", after=first["next"]))
    assert ([it["id"] for it in first["items"] + second["items"]], second["next"]) == (ids, None)
    refused(campaign.get("combats", after=1), 400)
    ledger = fold(export.parse(campaign.get("export").content).events).table.ledger
    assert list(ledger.unsettled) == ids[:1]


def test_next_takes_the_party_and_leaves_the_beaten_behind(campaign):
    token = campaign.seat("astrid")["token"]
    fight = wounded(campaign)
    refused(fight.post("next"), 409, "not_closed")
    ok(fight.correct("bjorn", add_conditions=["fled"]))
    ok(fight.correct(fight.state()["combatants"][2]["id"], add_conditions=["surrendered"]))
    body = {"key": "on", "combatants": [{"from": "bandit", "count": 2}]}
    opened = ok(fight.post("next", **body))
    assert ok(fight.post("next", **body)) == opened
    following = campaign.fight_of(opened)
    ok(following.post("start"))
    fighters = following.state(token)["combatants"]
    assert sorted(it["name"] for it in fighters) == ["Astrid", "Bandit 1", "Bandit 2", "Björn"]
    assert (campaign.lost("astrid"), following.fighter("bjorn")["conditions"]) == (2, [])
    assert (fight.state()["status"], following.state()["after"]["combat"]) == ("closed", fight.id)


def test_it_and_each_fight_verify_alone(campaign):
    seat = campaign.seat("astrid")
    fight = wounded(campaign)
    ok(fight.declare("astrid", RUN, seat["token"]))
    ok(campaign.patch(f"seats/{seat['id']}", characters=["bjorn"]))
    ok(fight.declare("bjorn", RUN, seat["token"]))
    receipt = ok(fight.post("close"))["receipt"]
    ok(campaign.post("rests", heal=1))
    for log in (campaign, fight):
        assert report_on(log).checks.rules.status == "passed"
        assert report_on(log, seat["token"]).sound
    [settled] = [event for event in campaign.events() if event["type"] == "fight_settled"]
    assert settled["end"]["receipt"] == receipt


@pytest.mark.parametrize("closed", [False, True])
def test_erasing_a_fight_heals_nobody(campaign, api, closed):
    fight = wounded(campaign)
    if closed:
        ok(fight.post("close"))
    ok(api.post("/v1/erasures", json={"combat": fight.id}))
    assert (campaign.lost("astrid"), campaign.fight_ids(), campaign.state()["fight"]) == (2, [], None)
    campaign.fight()


def test_a_late_retry_does_not_bring_an_erased_fight_back(campaign):
    body = {"key": "ambush", "combatants": [{"from": "astrid"}]}
    ok(campaign.fight_of(ok(campaign.post("combats", **body))).request("DELETE", ""))
    refused(campaign.post("combats", **body), 404)


def test_an_archived_fight_comes_back_and_wounds_nobody_again(campaign, api):
    token, fight = campaign.seat("astrid")["token"], wounded(campaign)
    receipt, log = ok(fight.post("close"))["receipt"], fight.get("export").content
    ok(api.post("/v1/archivals", json={"combat": fight.id, "receipt": receipt}))
    ok(campaign.post("rests", heal=1))
    ok(api.post("/v1/imports", content=log))
    assert (campaign.lost("astrid"), campaign.fight_ids(token)) == (1, [fight.id])


def test_it_is_archived_imported_and_forked_to_play_on(campaign, api, service):
    campaign.seat("astrid")
    fight = wounded(campaign)
    refused(campaign.post("close"), 409, "in_a_fight")
    ok(fight.post("close"))
    receipt, log = ok(campaign.post("close"))["receipt"], campaign.get("export").content
    refused(campaign.post("combats"), 409, "closed")
    ok(api.post("/v1/archivals", json={"combat": campaign.id, "receipt": receipt}))
    refused(api.get(campaign.url), 404, "unknown_campaign")
    assert ok(api.post("/v1/imports", content=log))["id"] == campaign.id
    campaign.gm_token = service.key
    assert (campaign.get("export").content, campaign.fight_ids()) == (log, [fight.id])
    refused(campaign.post("rests"), 409, "read_only")
    forked = ok(campaign.post("fork"))
    fork = Campaign(api, created=forked)
    assert (fork.lost("astrid"), fork.fight_ids()) == (2, [])
    ok(fork.fight().declare("astrid", RUN, forked["seats"][0]["token"]))
    assert report_on(fork).checks.rules.status == "passed"


def test_erasing_it_takes_its_fights_and_tokens(campaign, api):
    past = wounded(campaign)
    ok(past.post("close"))
    fight = campaign.fight()
    erased = ok(campaign.request("DELETE", "", key="end"))
    assert ok(campaign.request("DELETE", "", key="end")) == erased
    assert [api.get(log.url).status_code for log in (campaign, past, fight)] == [404] * 3
    assert campaign.id not in api.get("/v1/campaigns").text
