"""A campaign's feed: what it says of the campaign and its fights, to whom, and how it resumes."""

import json
from contextlib import contextmanager

import pytest
from redis import Redis

from events.store import keys_of
from service.feed.cursor import MAX_FIGHTS
from tests.support.campaign import BANDIT, PARTY, Campaign
from tests.support.combat import ok, refused
from tests.support.feed import Feed
from tests.support.service import Service


@pytest.fixture
def campaign(api):
    return Campaign(api)


@contextmanager
def follow(campaign, token=None, *, via=None, last=None, **query):
    """The feed, once it has caught up."""
    headers = {"Authorization": "" if "ticket" in query else f"Bearer {token or campaign.gm_token}"}
    if last:
        headers["Last-Event-ID"] = last
    url = f"{via.url if via else ''}{campaign.url}/stream"
    with campaign.api.stream("GET", url, headers=headers, params=query) as response:
        feed = Feed(response)
        feed.until("state")
        yield feed


def catch_up(feed, campaign):
    feed.until("state", ok(campaign.post("notes", text="So far."))["seq"])


def logs_in(messages, campaign):
    """The events that a reader holds after these messages, by log."""
    logs = {}
    for kind, _, data in messages:
        if kind == "message":
            logs.setdefault(campaign.id, []).append(data)
        elif kind == "combat_event":
            logs.setdefault(data["combat"], []).append(data["event"])
        elif kind == "combat_reset":
            logs.pop(data["combat"], None)
        elif kind == "reset":
            logs.clear()
    return logs


def logs_of(*logs, token=None):
    return {log.id: ok(log.get("events", token, limit=1000))["items"] for log in logs}


def kinds(feed):
    return [message.kind for message in feed.heard]


def played(campaign):
    fight = campaign.fight()
    ok(fight.post("advance"))
    ok(fight.post("close"))
    return fight


def test_one_connection_on_another_worker_has_the_campaign_and_each_fight(campaign, neighbour):
    token = campaign.seat("astrid")["token"]
    with follow(campaign, via=neighbour) as master, follow(campaign, token, via=neighbour) as player:
        first, second = played(campaign), campaign.fight()
        seq = ok(second.post("advance"))["seq"]
        for feed, holder in ((master, None), (player, token)):
            while (latest := feed.until("combat_state", seq))["combat"] != second.id:
                pass
            assert latest["state"] == second.state(holder)
            catch_up(feed, campaign)
            assert feed.heard[-1].data["state"] == campaign.state(holder)
            assert logs_in(feed.heard, campaign) == logs_of(campaign, first, second, token=holder)
    told = [it.data.get("event", it.data).get("type") for it in player.heard]
    assert told.index("fight_started") < told.index("closed") < told.index("fight_settled")


@pytest.mark.parametrize("seated", [False, True])
def test_it_resumes_from_any_message_though_fights_opened_and_closed_meanwhile(campaign, seated):
    token = campaign.seat("astrid")["token"] if seated else None
    fights = [played(campaign), campaign.fight()]
    with follow(campaign, token) as before:
        ok(fights[1].post("close"))
    fights += [played(campaign) for _ in range(4)]
    whole = logs_of(campaign, *fights, token=token)
    for cut in {*range(1, len(before.heard), 7), len(before.heard)}:
        with follow(campaign, token, last=before.heard[cut - 1].id) as after:
            assert not {"reset", "combat_reset"} & set(kinds(after))
            assert logs_in(before.heard[:cut] + after.heard, campaign) == whole


def test_it_resumes_after_the_service_is_killed(tmp_path, redis_url):
    with Service(tmp_path, redis_url=redis_url) as service, service.client() as api:
        campaign = Campaign(api)
        first = campaign.fight()
        with follow(campaign) as before:
            service.kill()
        service.start()
        ok(first.post("close"))
        second = campaign.fight()
        with follow(campaign, after=before.heard[-1].id) as after:
            assert logs_in(before.heard + after.heard, campaign) == logs_of(campaign, first, second)


def test_a_seat_learns_nothing_of_the_bestiary_or_of_a_fight_that_has_not_started(api):
    dragon = BANDIT | {"id": "dragon", "name": "Dragon"}
    campaign = Campaign(api, (*PARTY, BANDIT, dragon))
    seat = campaign.seat("astrid")
    with (
        follow(campaign, seat["token"]) as live,
        follow(campaign, **{"as": seat["id"]}) as through,
        follow(campaign) as master,
    ):
        ok(campaign.patch("characters/dragon", name="Old dragon"))
        ok(campaign.post("notes", text="The dragon waits.", secret=True))
        ok(campaign.fight("bjorn", "dragon", start=False, name="The dragon's den").post("close"))
        lair = campaign.fight("astrid", "dragon", start=False, name="The dragon's lair")
        seq = ok(campaign.post("notes", text="Night falls."))["seq"]
        for feed in (live, through, master):
            feed.until("state", seq)
    assert lair.id in logs_in(master.heard, campaign)
    with (
        follow(campaign, seat["token"]) as later,
        follow(campaign, seat["token"], history="false") as present,
        follow(campaign, seat["token"], last=f"0-0-_{lair.id}.0-0-") as prying,
    ):
        pass
    for feed in (live, through, later, present):
        assert lair.id not in json.dumps(feed.heard)
    for feed in (live, through, later, present, prying):
        assert "dragon" not in json.dumps(feed.heard).lower()
        assert set(kinds(feed)) <= {"message", "state", "heartbeat"}


def test_a_cursor_cannot_reach_another_campaigns_fight(campaign, api):
    other = Campaign(api).fight()
    with follow(campaign, last=f"0-0-_{other.id}.0-0-") as feed:
        assert set(kinds(feed)) == {"message", "state"}


def test_without_history_it_begins_at_the_present(campaign):
    token = campaign.seat("astrid")["token"]
    played(campaign)
    fight = campaign.fight()
    with follow(campaign, token, history="false") as feed:
        assert kinds(feed) == ["combat_state", "state"]
        advanced = ok(fight.post("advance"))
        feed.until("combat_state", advanced["seq"])
    [(id, events)] = logs_in(feed.heard, campaign).items()
    assert events == ok(fight.get("events", token, after=feed.heard[0].data["seq"]))["items"]
    assert id == fight.id


def test_an_erased_fight_is_reported_whether_the_reader_is_there_or_away(campaign):
    fight = campaign.fight()
    with follow(campaign) as there:
        last = there.heard[-1].id
        ok(fight.request("DELETE", ""))
        assert there.until("combat_gone")["combat"] == fight.id
        following = campaign.fight()
        assert there.until("combat_state")["combat"] == following.id
    with follow(campaign, last=last) as away, follow(campaign) as new:
        assert [it.data["combat"] for it in away.heard if it.kind == "combat_gone"] == [fight.id]
        assert logs_in(new.heard, campaign) == logs_of(campaign, following)


def test_a_changed_seat_starts_again_with_what_it_may_now_see(campaign, neighbour):
    seat = campaign.seat()
    past, fight = played(campaign), campaign.fight()
    with follow(campaign, seat["token"], via=neighbour) as there:
        before = list(there.heard)
        ok(campaign.patch(f"seats/{seat['id']}", characters=["astrid"]))
        there.until("reset")
        there.until("state")
    with follow(campaign, seat["token"], last=before[-1].id) as away:
        whole = logs_of(campaign, past, fight, token=seat["token"])
    assert logs_in(there.heard, campaign) == logs_in(before + away.heard, campaign) == whole
    assert whole != logs_in(before, campaign)


@pytest.mark.parametrize(("method", "route"), [("DELETE", "seats/{}"), ("POST", "seats/{}/reissue")])
def test_a_token_that_is_ended_hears_no_more(campaign, neighbour, method, route):
    seat, fight = campaign.seat("astrid"), campaign.fight()
    ticket = ok(campaign.post("tickets", seat["token"]))["ticket"]
    with (
        follow(campaign, seat["token"]) as by_token,
        follow(campaign, ticket=ticket, via=neighbour) as by_ticket,
        follow(campaign, **{"as": seat["id"]}) as through,
    ):
        assert by_ticket.heard == by_token.heard
        ok(campaign.request(method, route.format(seat["id"])))
        ok(fight.post("notes", text="Behind her back."))
        for feed in (by_token, by_ticket, through):
            assert feed.until("end")["code"] == "unauthorised"
            assert "Behind" not in json.dumps(feed.heard)
            assert list(feed.messages) == []
    refused(campaign.get("stream", ticket=ticket), 401)


def test_it_ends_with_its_key_its_gm_token_its_ticket_or_the_campaign(campaign, api, service, neighbour):
    key = ok(api.post("/v1/keys", json={"name": "Notebook", "scope": "read"}))
    with follow(campaign, key["token"], via=neighbour) as feed:
        ok(api.delete(f"/v1/keys/{key['id']}"))
        assert feed.until("end")["code"] == "unauthorised"
    ticket = ok(campaign.post("tickets", seconds=3))["ticket"]
    with follow(campaign, ticket=ticket, via=neighbour) as feed:
        assert "expired" in feed.until("end")["detail"]
        assert "heartbeat" in kinds(feed)
    with follow(campaign) as feed:
        ok(campaign.post("gm-token", service.key))
        assert feed.until("end")["code"] == "unauthorised"
    with follow(campaign, service.key) as feed:
        ok(campaign.request("DELETE", "", service.key))
        assert feed.until("end")["code"] == "unknown_campaign"


def test_a_ticket_opens_only_the_feed_that_it_is_for(campaign, api):
    fight = campaign.fight()
    ticket = ok(campaign.post("tickets"))["ticket"]
    refused(fight.get("stream", ticket=ticket), 401)
    refused(Campaign(api, ()).get("stream", ticket=ticket), 401)
    refused(campaign.get("stream", ticket=ok(fight.post("tickets"))["ticket"]), 401)


def test_a_fight_that_lost_writes_starts_again_alone(campaign, redis_url):
    fight = campaign.fight()
    lost = ok(fight.post("notes", text="Lost."))
    with follow(campaign) as before, Redis.from_url(redis_url) as redis:
        pass
    stream = keys_of(fight.id)[0]
    entries = redis.xrange(stream)[: -len(lost["events"])]
    redis.delete(stream)
    for id, fields in entries:
        redis.xadd(stream, fields, id)
    ok(fight.post("notes", text="Kept."))
    with follow(campaign, last=before.heard[-1].id) as after:
        assert kinds(after)[0] == "combat_reset"
        assert logs_in(before.heard + after.heard, campaign) == logs_of(campaign, fight)


def test_too_many_open_fights_crowd_out_the_oldest_until_it_starts(campaign):
    oldest, *_ = [campaign.fight("bandit", start=False) for _ in range(MAX_FIGHTS + 1)]
    with follow(campaign) as feed:
        [gone] = [it.data for it in feed.heard if it.kind == "combat_gone"]
    assert (gone["combat"], gone["code"]) == (oldest.id, "too_many_fights")
    ok(oldest.post("start"))
    with follow(campaign, last=feed.heard[-1].id) as feed:
        assert logs_in(feed.heard, campaign)[oldest.id] == logs_of(oldest)[oldest.id]


@pytest.mark.parametrize("cursor", ["12", "1-0-xyz", "1-0-_nofight.1-0-", "9" * 17 + "-0-"])
def test_a_cursor_that_is_not_one_is_refused(campaign, cursor):
    assert refused(campaign.get("stream", after=cursor), 400)["field"] == "after"
