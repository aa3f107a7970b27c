"""A campaign whose service is killed between each two writes loses no wound, and counts none twice."""

import pytest

from events.log.files import export
from rules.verification import verify
from tests.support.campaign import Campaign
from tests.support.combat import RUN, ok
from tests.system.faults.dying import DyingService

# As a spreadsheet in Sweden saves it, with a title, empty rows and columns, and notes of the game master's.
UNTIDY = (
    "\ufeffThe party, autumn;;;;;\r\n"
    ";;;;;\r\n"
    " Name ;KIND;Preset ;;HP;Player\r\n"
    "Astrid ;;knight;;32,0;Anna\r\n"
    ";;;;;\r\n"
    "Björn;Character; knight;;28.0;Bo\r\n"
    "Bandit;creature;knight;;;\r\n"
).encode()


@pytest.fixture
def dying(redis_url):
    return DyingService(redis_url)


@pytest.fixture
def api(dying):
    with dying.client() as api:
        yield api


def import_roster(campaign):
    return ok(campaign.request("POST", "roster", content=UNTIDY))


def losses(campaign):
    return campaign.lost("astrid"), campaign.lost("bjorn")


def test_a_party_from_a_spreadsheet_plays_three_fights_and_a_rest_on_the_same_links(api, dying):
    campaign = Campaign(api, characters=())
    assert import_roster(campaign)["added"] == 3
    links = {id: campaign.seat(id)["token"] for id in ("astrid", "bjorn")}

    def each_player_acts_in(fight):
        for id, token in links.items():
            assert campaign.state(token)["fight"] == fight.id
            ok(fight.declare(id, RUN, token))

    first = campaign.fight()
    each_player_acts_in(first)
    ok(first.correct("astrid", damage=2))
    ok(first.post("close"))
    assert losses(campaign) == (2, 0)

    second = campaign.fight("astrid", "bandit")
    ok(second.post("combatants", **{"from": "bjorn"}))
    ok(second.correct("bjorn", damage=2))
    ok(second.request("DELETE", "combatants/bjorn"))
    ok(second.post("combatants", **{"from": "bjorn"}))
    ok(second.declare("astrid", RUN, links["astrid"]))
    ok(second.correct("bjorn", damage=1))
    ok(second.request("DELETE", "combatants/bjorn"))
    ok(second.post("close"))
    ok(campaign.post("rests", heal=1))
    assert import_roster(campaign)["unchanged"] == 3
    assert losses(campaign) == (1, 2)

    third = campaign.fight_of(ok(second.post("next", combatants=[{"from": "bandit"}])))
    ok(third.post("start"))
    each_player_acts_in(third)
    ok(third.correct("astrid", damage=1))
    for token in links.values():
        assert campaign.fight_ids(token) == [third.id, second.id, first.id]
    logs = [log.get("export").content for log in (first, second, third)]
    ok(third.request("DELETE", ""))
    party = [(it["name"], it["hp"], it["max_hp"]) for it in campaign.characters(links["bjorn"]).values()]
    assert party == [("Astrid", 30, 32), ("Björn", 26, 28)]

    logs.append(campaign.get("export").content)
    assert all(verify(*export.scan(log)).sound for log in logs)
    assert dying.deaths >= 32


def test_a_request_that_is_never_sent_again_is_finished_by_the_next(api, dying):
    def lost(send, *arguments, **body):
        dying.gives_up = True
        assert send(*arguments, **body).status_code == 599
        dying.gives_up = False

    campaign = Campaign(api)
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
