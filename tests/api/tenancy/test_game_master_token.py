"""Whoever opened a combat replaces its `gm_token`, and its game master renames it."""

from tests.support.combat import Combat, ok, refused
from tests.support.feed import Table


def test_only_the_newest_token_works_and_seats_keep_theirs(anna):
    combat = anna.open()
    seat, tokens = combat.seat("astrid"), [combat.gm_token]
    for _ in range(2):
        tokens.append(ok(combat.post("gm-token", anna.token))["gm_token"])
    combat = Combat(anna.api, opened={"id": combat.id, "gm_token": tokens.pop()})
    for old in tokens:
        refused(combat.get("", old), 401)
        refused(combat.post("advance", old), 401)
        refused(anna.api.get("/v1/rulesets", headers={"Authorization": f"Bearer {old}"}), 401)
    assert combat.state(seat["token"])["viewer"] == seat["id"]
    combat.exchange()
    ok(combat.post("undo"))
    refused(combat.get("", tokens[0]), 401)
    ok(Combat(anna.api, opened=ok(combat.post("fork"))).post("advance"))


def test_a_lost_answer_can_be_asked_for_again_also_once_closed(api, service):
    combat = Combat(api)
    ok(combat.post("close"))
    first, again = (ok(combat.post("gm-token", service.key, key="lost")) for _ in range(2))
    assert first == again
    assert combat.state(first["gm_token"])["viewer"] == "gm"


def test_the_old_tokens_feeds_and_tickets_end_at_once(api, service):
    table = Table(service, api)
    seat, ticket = table.seat("astrid"), table.post("tickets")["ticket"]
    with (
        table.follow() as direct,
        table.follow(ticket=ticket) as ticketed,
        table.follow(**{"as": seat["id"]}) as peeking,
        table.follow(seat["token"]) as player,
        table.follow(service.key) as operator,
    ):
        for feed in (direct, ticketed, peeking, player, operator):
            feed.until("state")
        replaced = table.post("gm-token", service.key)
        for feed in (direct, ticketed, peeking):
            assert [message.kind for message in feed.messages] == ["end"]
        for feed in (player, operator):
            feed.until("state", replaced["seq"])
    assert table.send("GET", "stream", params={"ticket": ticket}).status_code == 401
    with table.follow(replaced["gm_token"]) as feed:
        table.gm_token = replaced["gm_token"]
        feed.until("state", table.stir()["seq"])


def test_a_new_name_is_listed_and_found_and_no_undo_takes_it_back(api):
    combat = Combat(api, name="Ambush")
    combat.exchange()
    name = f"Vadstället {combat.id}"
    assert ok(combat.request("PATCH", "", json={"name": f" {name}\n"}))["state"]["name"] == name
    assert ok(combat.post("undo"))["state"]["name"] == ok(combat.post("redo"))["state"]["name"] == name
    assert ok(api.get("/v1/combats", params={"q": combat.id, "limit": 1}))["items"][0]["name"] == name
    assert refused(combat.request("PATCH", "", json={"name": " "}), 400)["field"] == "name"
    ok(combat.post("close"))
    assert ok(combat.request("PATCH", "", json={"name": "Over"}))["state"]["name"] == "Over"
