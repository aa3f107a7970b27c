import pytest

ALLOW = "access-control-allow-origin"
FRIEND = {"Origin": "https://table.example.org"}


@pytest.fixture
def shared(neighbour):
    with neighbour.client() as client:
        yield client


def test_a_preflight_allows_the_headers_that_clients_send(shared):
    answer = shared.options("/v1/combats", headers=FRIEND | {"Access-Control-Request-Method": "POST"})
    assert (answer.status_code, answer.headers[ALLOW]) == (204, FRIEND["Origin"])
    allowed = set(answer.headers["access-control-allow-headers"].lower().split(", "))
    assert allowed >= {"authorization", "content-type", "idempotency-key", "last-event-id"}


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/v1/rulesets", 200),
        ("POST", "/v1/combats", 400),
        ("GET", "/nowhere", 404),
        ("PUT", "/healthz", 405),
    ],
)
def test_answers_and_errors_are_shared(shared, method, path, status):
    answer = shared.request(method, path, headers=FRIEND)
    assert (answer.status_code, answer.headers[ALLOW], answer.headers["vary"]) == (
        status,
        FRIEND["Origin"],
        "Origin",
    )
    assert "Retry-After" in answer.headers["access-control-expose-headers"]


@pytest.mark.parametrize(
    "origin", ["https://table.example.org.example.com", "http://table.example.org", "null"]
)
def test_another_origin_gets_no_leave(shared, origin):
    headers = {"Origin": origin, "Access-Control-Request-Method": "GET"}
    assert ALLOW not in shared.options("/v1/rulesets", headers=headers).headers
    assert ALLOW not in shared.get("/v1/rulesets", headers=headers).headers


def test_a_star_stands_for_any_subdomain(shared):
    member, stranger = "https://ann.club.example.org", "https://ann.club.example.org.example.com"
    assert shared.get("/v1/rulesets", headers={"Origin": member}).headers[ALLOW] == member
    assert ALLOW not in shared.get("/v1/rulesets", headers={"Origin": stranger}).headers


def test_by_default_no_origin_has_leave(api):
    assert ALLOW not in api.get("/v1/rulesets", headers=FRIEND).headers


@pytest.mark.parametrize("path", ["/clashlog.js", "/owlbear/manifest.json"])
def test_any_site_may_load_the_client_and_the_manifest(api, shared, path):
    stranger = {"Origin": "https://elsewhere.example.org"}
    for client in (api, shared):
        assert client.get(path, headers=stranger).headers.get_list(ALLOW) == ["*"]
    assert shared.get(path, headers=FRIEND).headers.get_list(ALLOW) == [FRIEND["Origin"]]
