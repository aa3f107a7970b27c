"""The Python client on a live feed: each event once and in order, whatever happens to the connection."""

from itertools import count

import httpx
import pytest
from clashlog_client import CampaignUpdate, ClashlogError, Unauthorized, Update

from tests.support.campaign import Campaign
from tests.support.feed import Table
from tests.support.service import Service


class Reader:
    """What a program would keep of a feed: by log, the events and the latest seq."""

    def __init__(self, updates, campaign=None):
        self.updates, self.campaign = updates, campaign
        self.events, self.seqs, self.heard = {}, {}, []

    def reach(self, *logs):
        """Read until these logs are as the service has them now, and compare."""
        heads = {log.id: log.read()["seq"] for log in logs}
        while any(self.seqs.get(id) != seq for id, seq in heads.items()):
            self.take(next(self.updates))
        assert {id: self.events[id] for id in heads} == {log.id: list(log.items("events")) for log in logs}

    def take(self, update):
        self.heard.append(update)
        id = update.state["id"] if isinstance(update, Update) else self.campaign
        if update.reset and isinstance(update, CampaignUpdate):
            self.events, self.seqs = {}, {}
        self.events[id] = ([] if update.reset else self.events.get(id, [])) + update.events
        if update.state:
            self.seqs[id] = update.state["seq"]


def test_both_feeds_go_through_restarts(connect, service, api, redis_url, tmp_path):
    campaign = Campaign(api)  # Play goes on through another worker while the readers' is down.
    token, fights = campaign.seat("astrid")["token"], [campaign.fight()]
    steady = connect(service.url, token)
    with Service(tmp_path, redis_url=redis_url) as worker:
        client = connect(worker.url, token)
        of_fight = Reader(client.combat(fights[0].id).follow())
        of_campaign = Reader(client.campaign().follow(), campaign.id)

        def catch_up():
            of_fight.reach(steady.combat(fights[0].id))
            of_campaign.reach(steady.campaign(), *(steady.combat(it.id) for it in fights))

        catch_up()
        fights[0].post("notes", text="A line\u2028and another")
        worker.kill()
        fights[0].post("close")
        fights.append(campaign.fight())
        worker.start()
        catch_up()
    assert not any(update.reset for update in of_fight.heard + of_campaign.heard)


def cutting(api):
    """A transport whose connections break in mid-message, each a little further on than the one before."""
    sizes = count(300, 450)

    def serve(request):
        size, body = next(sizes), b""
        with api.stream("GET", request.url, headers=request.headers) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) >= size or b"event: state" in body:
                    break
        return httpx.Response(200, headers={"Content-Type": "text/event-stream"}, content=body[:size])

    return httpx.MockTransport(serve)


def test_feeds_that_keep_breaking_lose_and_repeat_nothing(client, connect, service, api, pauses):
    campaign = Campaign(api)
    first = campaign.fight("astrid", "bandit")
    first.post("close")
    logs = [client.campaign(campaign.id), client.combat(first.id), client.combat(campaign.fight().id)]

    def broken():
        return connect(service.url, service.key, transport=cutting(api))

    Reader(broken().campaign(campaign.id).follow(), campaign.id).reach(*logs)
    Reader(broken().combat(first.id).follow()).reach(logs[1])
    assert len(pauses) > 10


def test_a_new_program_goes_on_from_a_cursor(client, service, api):
    table = Table(service, api)
    combat = client.combat(table.id)
    first = next(combat.follow())
    news = table.stir()["events"]
    assert next(combat.follow(after=first.cursor)).events == news
    assert next(combat.follow(after=first.state["seq"])).events == news
    of_another_history = next(combat.follow(after=f"{first.state['seq']}:{'0' * 64}"))
    assert (of_another_history.reset, of_another_history.events) == (True, table.events())


def test_a_campaigns_feed_tells_of_a_changed_seat_an_erased_fight_and_its_end(connect, service, api):
    campaign = Campaign(api)
    seat, fight = campaign.seat(), campaign.fight()
    client = connect(service.url, seat["token"])
    logs, reader = (
        (client.campaign(), client.combat(fight.id)),
        Reader(client.campaign().follow(), campaign.id),
    )
    reader.reach(*logs)
    campaign.patch(f"seats/{seat['id']}", characters=["astrid"])
    reader.reach(*logs)
    assert any(update.reset for update in reader.heard)
    api.delete(f"/v1/combats/{fight.id}").raise_for_status()
    assert next(it.gone for it in reader.updates if isinstance(it, CampaignUpdate) and it.gone) == fight.id
    api.delete(f"{campaign.url}/seats/{seat['id']}").raise_for_status()
    with pytest.raises(Unauthorized):
        list(reader.updates)


def test_a_feed_outlasts_any_outage_repeats_no_state_and_stops_at_what_is_no_feed(connect, pauses):
    def feed():
        state = 'event: state\ndata: {"seq": 1, "receipt": "r", "state": {"id": "c"}}\n\n'
        return httpx.Response(200, headers={"Content-Type": "text/event-stream"}, content=state)

    answers = iter(
        [feed(), *(httpx.Response(502) for _ in range(20)), feed(), httpx.Response(200, html="Hello")]
    )
    client = connect("http://127.0.0.1", "c.secret", transport=httpx.MockTransport(lambda _: next(answers)))
    updates = client.combat().follow()
    assert next(updates).cursor == "1:r"
    with pytest.raises(ClashlogError, match="status 200"):
        next(updates)
    assert 2.5 <= pauses[-2] <= 5
    assert pauses[-1] <= 0.25
