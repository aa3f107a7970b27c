"""Free rolls and notes in a campaign's own log."""

import pytest

from events.log.files import export
from rules.verification import verify
from tests.support.campaign import Campaign
from tests.support.combat import ok, refused


@pytest.fixture
def campaign(api):
    return Campaign(api)


def test_a_player_rolls_from_his_sheet_and_checks_the_dice(campaign):
    token, wits = campaign.seat("astrid")["token"], campaign.characters()["astrid"]["sheet"]["wits"]
    ok(campaign.post("entropy", token, entropy="rain"))
    roll = ok(campaign.post("free-rolls", token, combatant="astrid", expression="1d20+@wits"))["roll"]
    assert roll["expression"] == f"1d20+{wits}"
    refused(campaign.post("free-rolls", token, combatant="bjorn", expression="1d20"), 403)
    ok(campaign.post("seed"))
    assert [it["total"] for it in ok(campaign.get("free-rolls", token))["items"]] == [roll["total"]]
    for viewer in (token, None):
        assert verify(*export.scan(campaign.get("export", viewer).content)).checks.dice.status == "passed"


def test_secret_notes_and_rolls_stay_secret_until_revealed(campaign):
    token = campaign.seat("astrid")["token"]
    ok(campaign.post("notes", text="You reach the inn."))
    ok(campaign.post("notes", text="The host is a spy.", secret=True))
    seq = ok(campaign.post("free-rolls", expression="1d20", secret="gm"))["roll"]["seq"]
    assert [it["text"] for it in campaign.events(token) if it["type"] == "noted"] == ["You reach the inn."]
    refused(campaign.get(f"free-rolls/{seq}", token), 404)
    ok(campaign.post(f"free-rolls/{seq}/reveal"))
    assert len(ok(campaign.get("free-rolls", token))["items"]) == 1


def test_a_requested_roll_is_a_prompt(campaign):
    token = campaign.seat("astrid")["token"]
    ok(campaign.post("roll-requests", combatants=["astrid", "bjorn"], expression="1d6", needs=1))
    [prompt] = campaign.state(token)["prompts"]
    assert ok(campaign.post("free-rolls", token, prompt=prompt["id"]))["roll"]["success"] is True
    [left] = campaign.state()["prompts"]
    assert ok(campaign.post("roll-requests/decline", prompts=[left["id"]]))["state"]["prompts"] == []


def test_a_roll_cannot_probe_the_bestiary(campaign):
    token = campaign.seat("astrid")["token"]
    ok(campaign.post("characters", id="villain", preset="knight", side="foes"))

    def refusal(id):
        body = {"combatant": "astrid", "expression": "1d6", "versus": {"combatant": id}}
        return campaign.post("free-rolls", token, **body).text.replace(id, "ID")

    assert refusal("bandit") == refusal("villain") == refusal("nobody")
    refused(campaign.post("free-rolls", combatant="bandit", expression="1d6"), 422, "not_a_character")


def test_no_roll_gives_an_alias_away_by_its_id(campaign):
    token = campaign.seat("astrid")["token"]
    wolf = {"id": "varg_1", "name": "Värg", "shown_as": "Shepherd", "side": "foes", "preset": "knight"}
    ok(campaign.post("characters", **wolf))
    seq = ok(campaign.post("free-rolls", combatant="varg_1", expression="1d6"))["roll"]["seq"]
    ok(campaign.post("free-rolls", combatant="astrid", expression="1d6", versus={"combatant": "varg_1"}))
    ok(campaign.post("free-rolls", combatant="varg_1", expression="1d6", versus={"combatant": "astrid"}))
    ok(campaign.post("free-rolls", expression="1", apply={"combatant": "varg_1", "as": "blow"}))
    asked = ok(campaign.post("roll-requests", combatants=["varg_1"], expression="1d6"))["state"]["prompts"]
    ok(campaign.post("roll-requests/decline", prompts=[it["id"] for it in asked]))
    refused(campaign.post(f"free-rolls/{seq}/reveal"), 422, "true_name_shown")
    for route, query in ("export", {}), ("free-rolls", {}), ("events", {"told": True}):
        assert "varg" not in campaign.get(route, token, **query).text.lower()
    ok(campaign.patch("characters/varg_1", shown_as=None))
    ok(campaign.post(f"free-rolls/{seq}/reveal"))


def test_a_character_of_another_side_is_someone(campaign):
    token = campaign.seat("astrid")["token"]
    ok(campaign.post("characters", id="p9", name="Varg", shown_as="Shepherd", side="foes", preset="knight"))
    seq = ok(campaign.post("free-rolls", combatant="p9", expression="4"))["roll"]["seq"]
    [listed], alone = (
        ok(campaign.get("free-rolls", token))["items"],
        ok(campaign.get(f"free-rolls/{seq}", token)),
    )
    assert listed["name"] == alone["name"] == "someone"
    assert ok(campaign.get(f"free-rolls/{seq}"))["name"] == "Varg"


def test_the_rolls_that_a_blow_calls_for_verify(api):
    preset = next(iter(ok(api.get("/v1/rulesets/rogues"))["presets"]["fighters"]))
    campaign = Campaign(api, characters=[{"id": "astrid", "preset": preset}], ruleset="rogues")
    token = campaign.seat("astrid")["token"]
    events = ok(campaign.post("free-rolls", expression="9", apply={"combatant": "astrid", "as": "blow"}))[
        "events"
    ]
    assert "rolled" in {it["type"] for it in events}
    ok(campaign.post("seed"))
    for viewer in (token, None):
        assert verify(*export.scan(campaign.get("export", viewer).content)).checks.dice.status == "passed"


def test_a_trap_wounds_only_whom_no_fight_holds(campaign):
    trap = {"expression": "1d2", "apply": {"combatant": "astrid", "as": "damage"}}
    total = ok(campaign.post("free-rolls", **trap))["roll"]["total"]
    fight = campaign.fight()
    refused(campaign.post("free-rolls", **trap), 409, "in_a_fight")
    ok(fight.post("close"))
    assert campaign.lost("astrid") == total


def test_a_rest_that_is_given_dice_says_what_it_takes(api):
    problem = refused(Campaign(api, characters=()).post("rests", heal="1d6"), 400)
    assert problem["detail"].endswith("Write a whole number, or all.")


def test_the_story_speaks_of_a_campaign_and_not_of_a_fight(campaign):
    ok(campaign.request("DELETE", "characters/bandit"))
    ok(campaign.post("close"))
    told = [it["sentence"] for it in ok(campaign.get("events", told=True))["items"] if "sentence" in it]
    assert told[2:5] == [
        "Bandit is added to the campaign.",
        "Bandit is removed from the campaign.",
        "The campaign ends.",
    ]
