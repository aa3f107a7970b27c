"""What a token is, and the links that sign in with one."""

import pytest
import segno

from tests.support.campaign import Campaign
from tests.support.combat import ok
from tests.support.service import Service
from tests.support.tenants import issue_key


def caller(api, token):
    return api.get("/v1/caller", headers={"Authorization": f"Bearer {token}"})


def test_each_kind_of_token_has_its_role(api, service):
    campaign = Campaign(api)
    tokens = {
        "operator": service.key,
        "open": issue_key(api, "open")["token"],
        "read": issue_key(api, "read")["token"],
        "game_master": campaign.gm_token,
        "seat": campaign.seat("astrid")["token"],
    }
    for role, token in tokens.items():
        found = ok(caller(api, token))
        assert (found["role"], found["read_only"]) == (role, role == "read")
    assert found == {
        "role": "seat",
        "name": "Player",
        "read_only": False,
        "public_url": service.url,
        "local": True,
    }


def test_a_replaced_token_is_refused(api):
    campaign = Campaign(api)
    seat = campaign.seat("astrid")
    newer = ok(campaign.post(f"seats/{seat['id']}/reissue"))
    assert [caller(api, it["token"]).status_code for it in (seat, newer)] == [401, 200]


def test_a_listed_fight_names_its_campaign(api):
    campaign = Campaign(api)
    campaign.fight(name=campaign.id)
    [listed] = ok(api.get("/v1/combats", params={"q": campaign.id, "limit": 1}))["items"]
    assert listed["campaign"] == campaign.id


def test_links_use_the_public_url(tmp_path, redis_url):
    with (
        Service(tmp_path, "--public-url", "http://table.example:8000", redis_url=redis_url) as lan,
        lan.client() as api,
    ):
        invitation = ok(api.post("/v1/qr", json={"token": "a+b.c"}))
        found = ok(api.get("/v1/caller"))
    link = "http://table.example:8000/#token=a%2Bb.c"
    image = segno.make_qr(link, error="m").svg_data_uri(scale=6, light="white")
    assert invitation == {"link": link, "image": image, "local": False}
    assert (found["public_url"], found["local"]) == ("http://table.example:8000", False)


def test_without_a_public_url_a_link_is_marked_local(api, service):
    invitation = ok(api.post("/v1/qr", json={"token": "abc"}))
    assert (invitation["link"], invitation["local"]) == (f"{service.url}/#token=abc", True)


@pytest.mark.parametrize("token", ["", "two words", "x" * 201, "å"])
def test_no_link_is_made_of_what_is_no_token(api, token):
    refusal = api.post("/v1/qr", json={"token": token})
    assert (refusal.status_code, refusal.json()["field"]) == (400, "token")
