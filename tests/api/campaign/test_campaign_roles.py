"""Every route of a campaign, and of one of its fights, against the campaign's tokens and others'."""

import httpx
import pytest

from tests.api.test_roles import ALLOWED as IN_A_COMBAT
from tests.api.test_roles import GM, OPENERS, PLAYERS, READERS, VIEWERS, ask, with_keys
from tests.support.campaign import Campaign
from tests.support.combat import ok
from tests.support.tenants import issue_key

C = "/v1/campaigns/{id}"
ALLOWED = {
    "POST /v1/campaigns": OPENERS,
    "GET /v1/campaigns": OPENERS | READERS,
    f"GET {C}": VIEWERS,
    f"GET {C}/checkpoint": VIEWERS,
    **{
        f"GET {C}/{route}": VIEWERS
        for route in (
            *("characters", "characters/{character}", "combats", "events", "export"),
            *("free-rolls", "free-rolls/{seq}", "stream"),
        )
    },
    **{
        f"POST {C}/{route}": PLAYERS
        for route in ("entropy", "free-rolls", "free-rolls/{seq}/reveal", "roll-requests/decline")
    },
    **{
        f"POST {C}/{route}": GM
        for route in (
            *("characters", "combats", "rests", "seats", "seats/{seat}/reissue"),
            *("notes", "roll-requests", "seed", "close", "fork"),
        )
    },
    **{
        f"{method} {C}{route}": GM
        for method in ("PATCH", "DELETE")
        for route in ("", "/characters/{character}", "/seats/{seat}")
    },
    f"GET {C}/roster": GM,
    f"POST {C}/roster": GM,
    f"POST {C}/tickets": VIEWERS,
    f"POST {C}/gm-token": {"operator", "owner"},
}
IN_ITS_FIGHT = {route: roles for route, roles in IN_A_COMBAT.items() if "/v1/combats/{id}" in route}
IN_ITS_FIGHT["POST /v1/combats/{id}/gm-token"] = GM


def test_the_table_has_every_route(api):
    paths = {path: it for path, it in ok(api.get("/openapi.json"))["paths"].items() if "/campaigns" in path}
    assert {f"{method.upper()} {path}" for path in paths for method in paths[path]} == set(ALLOWED)


def cast(api, service):
    """A campaign, its fight, and a token for each role."""
    tokens = with_keys(api, service)
    with service.client(tokens["owner"]) as owners, service.client(tokens["tenant"]) as tenants:
        created, stranger = Campaign(owners).opened, Campaign(tenants, characters=())
    campaign = Campaign(api, created=created)
    seats = {
        "spectator": campaign.seat(),
        "player": campaign.seat("astrid"),
        "revoked": campaign.seat("bjorn"),
    }
    fight = campaign.fight()
    ok(campaign.request("DELETE", f"seats/{seats['revoked']['id']}"))
    others = {"nobody": None, "forger": f"{campaign.id}.{'0' * 40}", "stranger": stranger.gm_token}
    seated = {role: seat["token"] for role, seat in seats.items()}
    for role, id in (("its_reader", campaign.id), ("others_reader", stranger.id)):
        tokens[role] = issue_key(api, "read", campaign=id)["token"]
    return campaign, fight, others | seated | {"gm": campaign.gm_token} | tokens


@pytest.fixture(scope="module")
def kept(service):
    """A client, and a list that holds a cast for as long as it is of use, since one is slow to make."""
    with service.client() as api:
        yield api, []


@pytest.mark.parametrize(
    ("route", "roles"), [*ALLOWED.items(), *IN_ITS_FIGHT.items()], ids=[*ALLOWED, *IN_ITS_FIGHT]
)
def test_a_route_lets_in_only_its_roles(kept, service, route, roles):
    api, casts = kept
    campaign, fight, tokens = casts.pop() if casts else cast(api, service)
    answers = {}
    with httpx.Client(base_url=service.url, trust_env=False, timeout=60) as client:
        for role in tokens:
            id = campaign.id if route in ALLOWED else fight.id
            answers[role] = ask(client, route, id, tokens[role])
            if "{id}" in route and role in ("tenant", "tenants_reader", "others_reader", "stranger"):
                assert answers[role] == ask(client, route, id[:-20] + "0" * 20, tokens[role]), (
                    f"{role} can tell"
                )
            if route.startswith("DELETE") and route.endswith("{id}") and answers[role][0] == 200:
                campaign, fight, tokens = cast(api, service)
    if not route.endswith(("gm-token", "close")):
        casts.append((campaign, fight, tokens))
    unknown = ('"unknown_combat"', '"unknown_campaign"')
    let_in = {
        role
        for role, (status, problem) in answers.items()
        if status not in (401, 403) and not any(code in problem for code in unknown)
    }
    # A key that is limited to a campaign fares as one that is limited to the campaign's owner.
    alike = {"owners_reader": "its_reader", "tenants_reader": "others_reader"}
    assert let_in == roles | {alike[role] for role in roles & alike.keys()}
    assert max(status for status, _ in answers.values()) < 500
    assert [answers[role][0] for role in ("nobody", "forger", "revoked")] == [401] * 3
