"""Every route against every role. `owner` is the `open` key that opened the combat, and `tenant` another."""

import re

import httpx
import pytest

from tests.support.combat import Combat, ok
from tests.support.tenants import issue_key

OPERATOR = {"operator"}
OPENERS = {"operator", "owner", "tenant"}
READERS = {"read", "owners_reader", "tenants_reader"}
GM = {"operator", "owner", "gm"}
PLAYERS = GM | {"player", "spectator"}
VIEWERS = PLAYERS | {"read", "owners_reader"}
TOKENS = VIEWERS | OPENERS | READERS | {"stranger"}
ANYONE = TOKENS | {"nobody", "forger", "revoked"}

C = "/v1/combats/{id}"
ALLOWED = {
    "GET /healthz": ANYONE,
    "GET /readyz": ANYONE,
    "GET /v1/signing-keys": ANYONE,
    "POST /v1/signing-keys": OPERATOR,
    f"GET {C}/checkpoint": VIEWERS,
    "GET /v1/caller": TOKENS,
    "GET /v1/rulesets": TOKENS,
    "GET /v1/rulesets/{name}": TOKENS,
    "POST /v1/rulesets/{name}/sheet-checks": TOKENS,
    "POST /v1/combats": OPENERS,
    **{f"POST /v1/{route}": OPENERS for route in ("imports", "archivals", "erasures")},
    "GET /v1/combats": OPENERS | READERS,
    f"DELETE {C}": GM,
    f"PATCH {C}": GM,
    f"PATCH {C}/seats/{{seat}}": GM,
    f"POST {C}/gm-token": {"operator", "owner"},
    **{f"GET {C}{route}": VIEWERS for route in ("", "/events", "/timeline", "/export", "/stream")},
    **{f"GET {C}/{route}": VIEWERS for route in ("contests", "contests/{contest}", "rounds/{round}")},
    **{f"GET {C}/{route}": VIEWERS for route in ("disputes", "stats", "free-rolls", "free-rolls/{seq}")},
    **{f"POST {C}/{route}": VIEWERS for route in ("tickets", "odds")},
    **{
        f"POST {C}/{route}": PLAYERS
        for route in ("declarations", "rolls", "entropy", "disputes", "amendments")
    },
    **{f"POST /v1/{route}": OPERATOR for route in ("keys", "keys/{key}/reissue")},
    **{f"POST /v1/{route}": TOKENS for route in ("dice", "odds", "qr", "simulations")},
    "GET /v1/keys": OPERATOR,
    "GET /v1/keys/{key}": OPENERS,
    "PATCH /v1/keys/{key}": OPERATOR,
    "DELETE /v1/keys/{key}": OPERATOR,
    "GET /v1/simulations/{simulation}": TOKENS,
    "GET /v1/simulations/{simulation}/runs/{run}": TOKENS,
    "DELETE /v1/simulations/{simulation}": TOKENS,
    **{
        f"POST {C}/{route}": GM
        for route in (
            *("start", "close", "fork", "next", "combatants", "seats", "seats/{seat}/reissue", "seed"),
            *("claims", "advance", "corrections", "undo", "redo", "what-if", "disputes/{dispute}/ruling"),
        )
    },
    f"DELETE {C}/declarations/{{combatant}}": GM | {"player"},
    f"DELETE {C}/combatants/{{combatant}}": GM,
    f"GET {C}/combatants/{{combatant}}/sheet": GM,
    f"DELETE {C}/seats/{{seat}}": GM,
    f"DELETE {C}/effects/{{effect}}": GM,
    **{f"POST {C}/{route}": GM for route in ("effects", "notes", "roll-requests")},
    **{
        f"POST {C}/{route}": PLAYERS
        for route in ("free-rolls", "free-rolls/{seq}/reveal", "roll-requests/decline")
    },
}


def test_the_table_has_every_route(api):
    paths = {
        path: it for path, it in ok(api.get("/openapi.json"))["paths"].items() if "/campaigns" not in path
    }
    assert {f"{method.upper()} {path}" for path in paths for method in paths[path]} == set(ALLOWED)


def with_keys(api, service):
    """A token for each role that has a key."""
    owner, tenant = issue_key(api, "open"), issue_key(api, "open")
    return {
        "tenant": tenant["token"],
        "tenants_reader": issue_key(api, "read", opened_by=tenant["id"])["token"],
        "owners_reader": issue_key(api, "read", opened_by=owner["id"])["token"],
        "read": issue_key(api, "read")["token"],
        "owner": owner["token"],
        "operator": service.key,
    }


def cast(api, service):
    """A combat, and a token for each role."""
    keys = with_keys(api, service)
    with service.client(keys["owner"]) as owners, service.client(keys["tenant"]) as tenants:
        opened, stranger = Combat(owners, start=False).opened, Combat(tenants, start=False)
    combat = Combat(api, opened=opened)
    ok(combat.post("start"))
    revoked = combat.seat("bjorn")
    ok(combat.request("DELETE", f"seats/{revoked['id']}"))
    return combat, {
        "nobody": None,
        "forger": f"{combat.id}.{'0' * 40}",
        "revoked": revoked["token"],
        "stranger": stranger.gm_token,
        "spectator": combat.seat()["token"],
        "player": combat.seat("astrid")["token"],
        "gm": combat.gm_token,
        **keys,
    }


def ask(client, route, id, token):
    """The status of a request with no body and, if it is refused, the problem."""
    method, path = route.split()
    url = re.sub(r"\{\w+\}", "astrid", path.replace("{id}", id))
    with client.stream(method, url, headers={"Authorization": f"Bearer {token}"} if token else {}) as answer:
        return answer.status_code, "" if answer.is_success else answer.read().decode().replace(id, "ID")


@pytest.mark.parametrize("route", ALLOWED)
def test_a_route_lets_in_only_its_roles(api, service, route):
    combat, tokens = cast(api, service)
    answers = {}
    with httpx.Client(base_url=service.url, trust_env=False, timeout=60) as client:
        for role in tokens:
            answers[role] = ask(client, route, combat.id, tokens[role])
            if route == f"DELETE {C}" and answers[role][0] == 200:
                combat, tokens = cast(api, service)
        for role in ("tenant", "tenants_reader", "stranger"):
            if "{id}" in route:
                assert answers[role] == ask(client, route, "0" * 20, tokens[role]), f"{role} can tell"
    statuses = {role: status for role, (status, _) in answers.items()}
    hidden = {role for role, (_, problem) in answers.items() if '"unknown_combat"' in problem}
    assert {role for role, status in statuses.items() if status not in (401, 403)} - hidden == ALLOWED[route]
    assert max(statuses.values()) < 500
    if ALLOWED[route] != ANYONE:
        assert [statuses[role] for role in ("nobody", "forger", "revoked")] == [401] * 3
