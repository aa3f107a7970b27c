"""A campaign whose service is killed between each two writes loses no wound, and counts none twice."""

import pytest

from events.log import export
from rules.verification import verify
from tests.support.campaign import Campaign
from tests.support.combat import RUN, ok
from tests.system.faults.dying import DyingService


@pytest.fixture
def dying(redis_url):
    return DyingService(redis_url)


@pytest.fixture
def campaign(dying):
    with dying.client() as api:
        yield Campaign(api)


def losses(campaign):
    return campaign.lost("astrid"), campaign.lost("bjorn")


def test_three_fights_and_a_rest_on_one_link(campaign, dying):
    token = campaign.seat("astrid")["token"]

    first = campaign.fight()
    ok(first.declare("astrid", RUN, token))
    ok(first.correct("astrid", damage=2))
    ok(first.post("close"))
    assert losses(campaign) == (2, 0)

    second = campaign.fight("astrid", "bandit")
    ok(second.post("combatants", **{"from": "bjorn"}))
    ok(second.correct("bjorn", damage=3))
    ok(second.request("DELETE", "combatants/bjorn"))
    ok(second.post("close"))
    ok(campaign.post("rests", heal=1))
    assert losses(campaign) == (1, 2)

    third = campaign.fight_of(ok(second.post("next", combatants=[{"from": "bandit"}])))
    ok(third.post("start"))
    ok(third.declare("astrid", RUN, token))
    ok(third.correct("astrid", damage=1))
    assert campaign.fight_ids(token) == [third.id, second.id, first.id]
    logs = [log.get("export").content for log in (first, second, third)]
    ok(third.request("DELETE", ""))
    assert losses(campaign) == (2, 2)

    logs.append(campaign.get("export").content)
    assert all(verify(*export.scan(log)).sound for log in logs)
    assert dying.deaths >= 28


def test_a_request_that_is_never_sent_again_is_finished_by_the_next(campaign, dying):
    def lost(send, *arguments, **body):
        dying.gives_up = True
        assert send(*arguments, **body).status_code == 599
        dying.gives_up = False

    seat = campaign.seat("astrid")
    opening = {"key": "ambush", "combatants": [{"from": "astrid"}, {"from": "bandit"}]}
    lost(campaign.post, "combats", **opening)
    [id] = campaign.fight_ids()
    opened = ok(campaign.post("combats", **opening))  # and when it does come, it gets a token
    fight = campaign.fight_of(opened)
    assert fight.state(opened["gm_token"])["id"] == id

    lost(fight.post, "start")
    assert campaign.state(seat["token"])["fight"] == id
    lost(fight.post, "combatants", **{"from": "bjorn"})
    lost(campaign.patch, f"seats/{seat['id']}", characters=[])
    assert fight.declare("astrid", RUN, seat["token"]).status_code == 403

    ok(fight.correct("astrid", damage=2))
    lost(fight.request, "DELETE", "")
    assert losses(campaign) == (2, 0)
    assert [it["fight"] for it in campaign.characters().values()] == [None] * 3
