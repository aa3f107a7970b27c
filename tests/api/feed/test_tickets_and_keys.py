"""Ways in that are narrower than a token or the operator key."""

import pytest
from redis import Redis

from events.store.key_names import ACCESS_KEYS
from service.auth.authenticator import digest_of
from tests.support.feed import Table


def try_ticket(table: Table, ticket: str):
    return table.send("GET", "stream", params={"ticket": ticket}, headers={"Authorization": ""})


def new_key(api, scope: str):
    return api.post("/v1/keys", json={"name": f"For {scope}ing", "scope": scope}).raise_for_status().json()


def test_a_ticket_opens_its_seats_feed_again_and_again_on_any_worker(table, service, neighbour):
    token = table.seat("astrid")["token"]
    ticket = table.post("tickets", token)["ticket"]
    for via in (service, neighbour, service):
        with table.follow(ticket=ticket, via=via) as feed:
            assert feed.until("state")["state"] == table.state(token)
    assert ticket not in service.log + neighbour.log


def test_a_ticket_is_good_for_nothing_else(table, service, api):
    ticket = table.post("tickets")["ticket"]
    assert table.send("GET", "", ticket).status_code == 401
    assert (
        table.send("POST", "start", params={"ticket": ticket}, headers={"Authorization": ""}).status_code
        == 401
    )
    assert try_ticket(Table(service, api), ticket).status_code == 401


def test_an_altered_ticket_or_a_token_is_refused(table):
    scope, digest, until, signature = table.post("tickets", table.seat()["token"])["ticket"].split(".")
    for ticket in (
        f"{scope}.{digest}.{int(until) + 1}.{signature}",
        f"{scope}.{digest_of(table.gm_token)}.{until}.{signature}",
        f"operator..{until}.{signature}",
        table.gm_token,
        "",
        "å",
    ):
        assert try_ticket(table, ticket).status_code == 401, ticket


def test_a_ticket_dies_with_its_seat(table):
    seat = table.seat("astrid")
    ticket = table.post("tickets", seat["token"])["ticket"]
    table.post(f"seats/{seat['id']}/reissue")
    assert try_ticket(table, ticket).status_code == 401


def test_an_expired_ticket_ends_its_feed_and_opens_no_other(table, neighbour):
    ticket = table.post("tickets", seconds=3)["ticket"]
    with table.follow(ticket=ticket, via=neighbour) as feed:
        assert "expired" in feed.until("end")["detail"]
    assert "expired" in try_ticket(table, ticket).json()["detail"]


def test_the_operators_ticket_says_nothing_of_the_key(table, service):
    ticket = table.post("tickets", service.key)["ticket"]
    with table.follow(ticket=ticket) as feed:
        assert feed.until("state")["state"]["viewer"] == "gm"
    assert digest_of(service.key) not in ticket


def test_a_repeated_request_gets_the_same_ticket(table):
    def ask(seconds):
        return table.send("POST", "tickets", json={"seconds": seconds}, headers={"Idempotency-Key": "t"})

    assert ask(60).json() == ask(60).json()
    assert ask(61).json()["code"] == "idempotency_key_reused"


def test_a_read_key_only_reads(service, api, table):
    with service.client(new_key(api, "read")["token"]) as notebook:
        assert notebook.get(table.url).json() == table.state()
        assert notebook.get("/v1/combats").is_success
        for path in ("/v1/combats", "/v1/keys", f"{table.url}/start"):
            assert notebook.post(path).status_code == 403


@pytest.mark.parametrize("scope", ["open", "read"])
def test_revoking_a_key_ends_its_feeds_and_tickets(service, api, scope):
    owner = new_key(api, "open")
    key = owner if scope == "open" else new_key(api, "read")
    with service.client(owner["token"]) as front_end:
        opened = Table(service, front_end)
        check_revoking(api, opened, key)


def check_revoking(api, table, key):
    ticket = table.post("tickets", key["token"])["ticket"]
    with table.follow(key["token"]) as direct, table.follow(ticket=ticket) as ticketed:
        feeds = (direct, ticketed)
        for feed in feeds:
            feed.until("state")
        api.delete(f"/v1/keys/{key['id']}").raise_for_status()
        table.stir()
        assert [[message.kind for message in feed.messages] for feed in feeds] == [["end"], ["end"]]
    assert try_ticket(table, ticket).status_code == table.send("GET", "", key["token"]).status_code == 401


def test_keys_are_listed_and_stored_without_their_tokens(api, redis_url):
    key = new_key(api, "read")
    token = key.pop("token")
    assert key in api.get("/v1/keys").json()["items"]
    with Redis.from_url(redis_url) as redis:
        assert token not in str(redis.hgetall(ACCESS_KEYS))


def test_a_late_repeat_does_not_bring_a_revoked_key_back(api):
    issuing = {"json": {"name": "Once", "scope": "open"}, "headers": {"Idempotency-Key": "issue once"}}
    key = api.post("/v1/keys", **issuing).json()
    revoked = [api.delete(f"/v1/keys/{key['id']}", headers={"Idempotency-Key": "revoke"}) for _ in range(2)]
    assert [response.json()["id"] for response in revoked] == [key["id"]] * 2
    assert api.post("/v1/keys", **issuing).json() == key
    assert api.delete(f"/v1/keys/{key['id']}").json()["code"] == "unknown_key"


@pytest.mark.parametrize(
    ("body", "field"), [({"name": "x", "scope": "all"}, "scope"), ({"scope": "read"}, "name")]
)
def test_a_bad_key_request_is_refused_by_field(api, body, field):
    refused = api.post("/v1/keys", json=body)
    assert (refused.status_code, refused.json()["field"]) == (400, field)
