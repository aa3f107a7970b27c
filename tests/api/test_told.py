"""`told=true`: sentences and `voided` on events, in pages and in feeds."""

import json
import re
from contextlib import ExitStack

import pytest

from tests.support.campaign import Campaign
from tests.support.combat import DUEL, Combat, ok
from tests.support.feed import DUELLISTS, Table

WOLF = {"id": "x7", "name": "Werewolf", "shown_as": "Shepherd", "side": "blue", "preset": "bandit"}
LURKER = {"id": "x8", "name": "Lurker", "side": "blue", "preset": "bandit", "hidden": True, "dormant": True}


def told(log, token=None, limit=1000, **query):
    events, after = [], 0
    while after is not None:
        page = ok(log.get("events", token, told="true", after=after, limit=limit, **query))
        events, after = events + page["items"], page["next"]
    return events


def sentences(events):
    return [event["sentence"] for event in events if "sentence" in event]


@pytest.fixture
def evening(api):
    """A fight with an alias, a hidden foe, namesakes, a rename, an undo and a dispute, and Astrid's seat."""
    twins = [{"id": id, "side": "blue", "preset": "bandit", "dormant": True} for id in ("x1", "x2")]
    fight = Combat(api, [*DUEL, {**WOLF, "dormant": True}, LURKER, *twins])
    seat = fight.seat("astrid")
    before = fight.state()["seq"]
    contest = next(it["seq"] for it in fight.exchange()["events"] if it["type"] == "contested")
    dispute = ok(fight.post("disputes", seat["token"], contest=str(contest), note="Too lucky"))
    ok(fight.post(f"disputes/{dispute['state']['open_disputes'][0]['id']}/ruling", verdict="stands"))
    ok(fight.correct("bjorn", name="Bear"))
    ok(fight.request("DELETE", "combatants/x7"))
    ok(fight.post("undo", to=before))
    for id in ("x7", "x8", "x2", "bjorn"):
        ok(fight.post("free-rolls", expression="1d6", combatant=id))
    ok(fight.post("roll-requests", combatants=["astrid"], expression="1d20", secret="gm"))
    return fight, seat


def test_sentences_have_names_and_no_ids(evening):
    fight, seat = evening
    said = sentences(told(fight))
    assert {"Round 1 begins.", "Björn is now called Bear.", "The game master takes play back."} <= set(said)
    assert "Player disputes a contest: “Too lucky”" in said
    assert [it.partition(" rolls")[0] for it in said[-5:-1]] == ["Werewolf", "Lurker", "Bandit (2)", "Björn"]
    assert not re.findall(rf"\b(?:astrid|bjorn|x\d|{seat['id']}|event \d+)\b", " ".join(said))


def test_conditions_and_corrections_are_told_in_plain_words(api):
    fight = Combat(api)
    ok(fight.correct("bjorn", damage=17, temp_hp=1, add_conditions=["body_contact"]))
    ok(fight.correct("bjorn", remove_conditions=["body_contact"]))
    said = " ".join(sentences(told(fight)))
    for phrase in "(damage, conditions and temporary HP)", "now under half HP", "no longer in body contact":
        assert phrase in said


def test_a_seat_is_told_only_what_it_may_see(evening):
    fight, seat = evening
    events = told(fight, seat["token"])
    assert "Shepherd leaves the fight." in sentences(events)
    assert not re.findall("Werewolf|Lurker", json.dumps(events))
    assert told(fight, **{"as": seat["id"]}) == events


def test_sentences_do_not_depend_on_where_a_page_begins(evening):
    fight, seat = evening
    for token in (None, seat["token"]):
        assert told(fight, token, limit=1) == told(fight, token)


def test_voided_follows_undo_and_redo_and_the_rest_is_the_event_as_stored(api):
    fight = Combat(api)
    before = fight.state()["seq"]
    played = fight.exchange()["events"]
    ok(fight.post("undo", to=before))
    events = told(fight)
    voided = {event["seq"] for event in events if event.pop("voided", False)}
    assert {it["seq"] for it in played if it["type"] in ("rolled", "contested")} <= voided
    assert before < min(voided) < max(voided) == played[-1]["seq"]
    assert [{k: v for k, v in event.items() if k != "sentence"} for event in events] == fight.events()
    ok(fight.post("redo"))
    assert not any("voided" in event for event in told(fight))


def test_a_feed_tells_its_past_and_its_news_only_to_those_who_ask(service, api):
    table = Table(service, api)
    token = table.seat("astrid")["token"]
    table.post("start")
    with table.follow(token, told="true") as feed, table.follow(token) as plain:
        for it in (feed, plain):
            it.until("state")
        table.attack("astrid")
        last = table.attack("bjorn")["seq"]
        for it in (feed, plain):
            it.until("state", last)
    assert feed.events == table.send("GET", "events", token, params={"told": "true"}).json()["items"]
    assert any(it.startswith("Astrid rolls") for it in sentences(feed.events))
    assert plain.events == table.events(token)


def test_seats_that_follow_together_are_each_told_the_names_that_they_know(service, api):
    table = Table(service, api, combatants=[*DUELLISTS, WOLF])
    tokens = [table.seat(*own)["token"] for own in (["astrid"], ["bjorn"], [])]
    table.post("start")
    with ExitStack() as following:
        feeds = [following.enter_context(table.follow(token, told="true")) for token in tokens]
        for feed in feeds:
            feed.until("state")
        last = table.post("free-rolls", expression="1d6", combatant="x7")["seq"]
        for feed in feeds:
            feed.until("state", last)
    assert [sentences(it.events)[-1].split()[0] for it in feeds] == ["Shepherd", "Werewolf", "Shepherd"]


def test_a_campaign_tells_its_own_log_and_its_fights(api):
    campaign = Campaign(api)
    token = campaign.seat("astrid")["token"]
    ok(campaign.post("free-rolls", token, combatant="astrid", expression="1d6"))
    own = told(campaign, token)
    assert sentences(own)[-1].startswith("Astrid rolls")
    assert "Bandit" not in json.dumps(own)
    fight = campaign.fight()
    heard, headers = [], {"Authorization": f"Bearer {token}"}
    with api.stream("GET", f"{campaign.url}/stream?told=true", headers=headers) as response:
        for line in response.iter_lines():
            data = json.loads(line[5:]) if line.startswith("data:") else {}
            heard += sentences([data.get("event", data)])
            if "combat" in data and "state" in data and "The fog lifts" not in heard[-1]:
                ok(fight.post("notes", text="The fog lifts", key="once"))
            elif heard and "The fog lifts" in heard[-1]:
                break
    assert heard == sentences(told(campaign, token) + told(fight, token))
