"""Every route against every role."""

import re

import httpx
import pytest

from tests.support.combat import Combat, ok

OPERATOR = {"operator"}
GM = {"operator", "gm"}
PLAYERS = GM | {"player", "spectator"}
VIEWERS = PLAYERS | {"read"}
TOKENS = VIEWERS | {"open", "stranger"}
ANYONE = TOKENS | {"nobody", "forger", "revoked"}

C = "/v1/combats/{id}"
ALLOWED = {
    "GET /healthz": ANYONE,
    "GET /readyz": ANYONE,
    "GET /v1/rulesets": TOKENS,
    "GET /v1/rulesets/{name}": TOKENS,
    "POST /v1/combats": {"operator", "open"},
    "GET /v1/combats": {"operator", "read"},
    **{f"GET {C}{route}": VIEWERS for route in ("", "/events", "/timeline", "/export", "/stream")},
    **{f"GET {C}/{route}": VIEWERS for route in ("contests", "contests/{contest}", "rounds/{round}")},
    **{f"GET {C}/{route}": VIEWERS for route in ("disputes", "stats")},
    **{f"POST {C}/{route}": VIEWERS for route in ("tickets", "odds")},
    **{
        f"POST {C}/{route}": PLAYERS
        for route in ("declarations", "rolls", "entropy", "disputes", "amendments")
    },
    **{f"POST /v1/{route}": OPERATOR for route in ("keys", "imports", "archivals", "erasures")},
    **{f"POST /v1/{route}": TOKENS for route in ("odds", "qr", "simulations")},
    "GET /v1/keys": OPERATOR,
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
    f"DELETE {C}/seats/{{seat}}": GM,
}


def test_the_table_has_every_route(api):
    paths = ok(api.get("/openapi.json"))["paths"]
    assert {f"{method.upper()} {path}" for path in paths for method in paths[path]} == set(ALLOWED)


@pytest.mark.parametrize("route", ALLOWED)
def test_a_route_lets_in_only_its_roles(api, service, route):
    method, path = route.split()
    statuses = {}
    combat = Combat(api)
    revoked = combat.seat("bjorn")
    ok(combat.request("DELETE", f"seats/{revoked['id']}"))
    tokens = {
        "nobody": None,
        "forger": f"{combat.id}.{'0' * 40}",
        "revoked": revoked["token"],
        "stranger": Combat(api).gm_token,
        **{
            scope: ok(api.post("/v1/keys", json={"name": scope, "scope": scope}))["token"]
            for scope in ("open", "read")
        },
        "spectator": combat.seat()["token"],
        "player": combat.seat("astrid")["token"],
        "gm": combat.gm_token,
        "operator": service.key,
    }
    url = re.sub(r"\{\w+\}", "astrid", path.replace(C, combat.url))
    with httpx.Client(base_url=service.url, trust_env=False, timeout=60) as client:
        for role, token in tokens.items():
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            with client.stream(method, url, headers=headers) as answer:
                statuses[role] = answer.status_code
    assert {role for role, status in statuses.items() if status not in (401, 403)} == ALLOWED[route]
    assert max(statuses.values()) < 500
    if ALLOWED[route] != ANYONE:
        assert [statuses[role] for role in ("nobody", "forger", "revoked")] == [401] * 3
