"""One evening that calls every operation. What it sends and gets are the examples in the OpenAPI document.

To record them again: python -m tests.formats.examples.evening
"""

import json
from tempfile import TemporaryDirectory

from service.http.openapi.examples import EXAMPLES
from tests.formats.examples.recorder import Recorder
from tests.support.service import Service, eventually

ASTRID = {"id": "astrid", "name": "Astrid", "side": "party", "preset": "knight"}
BANDIT = {"id": "bandit", "name": "Bandit", "side": "raiders", "preset": "bandit"}
# Dice are thrown at the table, so that every evening goes the same way.
AMBUSH = {"ruleset": "malleus", "name": "Ambush", "dice": "table", "options": {"claims": "held"}}
CLIMB = {"expression": "1d20+2", "label": "Climb", "needs": 12}
ROSTER = "name,side,preset,hp\nBrother Odo,party,sorcerer,24\n"


def prompt_of(answer, combatant):
    return next(it["id"] for it in answer["state"]["prompts"] if it["combatant"] == combatant)


def attack(target, **fields):
    return [{"type": "attack", "target": target, **fields}]


def look_around(api):
    api.get_health()
    api.get_readiness()
    api.get_caller()
    api.list_rulesets()
    api.get_ruleset("malleus")
    api.check_sheet(
        "freeform", sheet={"hp": 20, "initiative": "1d20+@dex", "soak": "2d", "stats": {"dex": 2}}
    )
    api.dice_odds(expression="2d20kh1+@dex", values={"dex": 3})
    api.duel_odds(ruleset="malleus", attacker={"preset": "knight"}, defender={"preset": "bandit"})


def set_up(api):
    id = api.open_combat(**AMBUSH, combatants=[ASTRID, BANDIT])["id"]
    api.rename_combat(id, name="Ambush at the ford")
    api.add_combatant(id, id="ogre", name="Ogre", side="raiders", preset="ogre")
    api.get_current_sheet(id, "ogre")
    api.remove_combatant(id, "ogre")
    seat = api.add_seat(id, name="Anna", combatants=["astrid"])["id"]
    api.change_seat(id, seat, name="Anna B")
    api.reissue_seat(id, seat)
    api.make_invitation(token="TOKEN")
    api.revoke_seat(id, seat)
    api.reissue_gm_token(id)
    api.add_entropy(id, entropy="seven crows on a fence")
    api.issue_ticket(id, seconds=60)
    api.follow_combat(id, after=0)
    api.list_combats(status="setup", limit=10)
    return id


def fight(api, id):
    answer = api.start_combat(id)
    api.get_state(id)
    api.declaration_odds(id, combatant="astrid", maneuvers=attack("bandit"))
    api.declare(id, combatant="astrid", prompt=prompt_of(answer, "astrid"), maneuvers=attack("bandit"))
    answer = api.withdraw(id, "astrid")
    api.declare(id, combatant="bandit", prompt=prompt_of(answer, "bandit"), maneuvers=attack("astrid"))

    anna = api.add_seat(id, name="Anna", combatants=["astrid"])["token"]
    claim = attack("bandit", situation={"surprise": True})
    api.declare(id, combatant="astrid", prompt=prompt_of(answer, "astrid"), maneuvers=claim, by=anna)
    answer = api.rule_on_claim(id, prompt=api.get_state(id)["prompts"][0]["id"], strike=[])
    while (prompt := answer["state"]["prompts"][0])["kind"] == "roll":
        face = 3 if prompt["combatant"] == "astrid" else 19
        answer = api.enter_rolls(id, prompt=prompt["id"], faces=[min(face, it) for it in prompt["dice"]])

    api.advance(id)
    api.undo(id, reason="Anna was not ready")
    api.redo(id)


def argue(api, id):
    contest = api.list_contests(id, round=1)["items"][0]
    api.get_contest(id, contest["id"])
    api.get_round(id, 1)
    dispute = api.raise_dispute(id, round=1, note="The bandit saw her coming")["id"]
    api.list_disputes(id, status="open")
    unsurprised = {"combatant": "astrid", "phase": 1, "situation": {"surprise": False}}
    api.what_if(id, round=1, situations=[unsurprised])
    api.rule_on_dispute(id, dispute, verdict="stands", note="He was looking at the river")
    roll = next(it for it in api.list_events(id, after=0, limit=200)["items"] if it["type"] == "rolled")
    api.amend_roll(id, roll=roll["seq"], faces=[4], reason="The die was misread")
    api.correct(id, combatant="astrid", damage=2, reason="She slipped on the bank")
    api.add_effect(id, combatant="astrid", id="bless", name="Bless", rounds=3, modifier=1)
    api.end_effect(id, "bless")
    api.add_note(id, text="It starts to rain")


def roll_freely(api, id):
    seq = api.roll_freely(id, combatant="astrid", secret="gm", faces=[14], **CLIMB)["roll"]["seq"]
    api.reveal_roll(id, seq)
    api.get_free_roll(id, seq)
    api.list_free_rolls(id, combatant="astrid")
    prompts = api.request_rolls(id, combatants=["astrid"], **CLIMB)["state"]["prompts"]
    api.decline_rolls(id, prompts=[it["id"] for it in prompts if it.get("requested")])


def pack_up(api, id):
    api.get_timeline(id)
    api.get_stats(id)
    api.reveal_seed(id)
    api.erase_own_combat(api.fork_combat(id, name="The ford, again")["id"])
    receipt = api.close_combat(id, winner="party", reason="The bandit fled")["receipt"]
    api.erase_combat(combat=api.next_fight(id, name="The camp")["id"])
    api.get_checkpoint(id)
    export = api.export_log(id)
    api.archive_combat(combat=id, receipt=receipt)
    api.import_log(file=export)


def run_a_campaign(api):
    id = api.create_campaign(name="The North", ruleset="malleus", dice="table")["id"]
    api.change_campaign(id, name="The Far North")
    api.add_character(id, **ASTRID)
    api.add_character(id, kind="creature", **BANDIT)
    api.change_character(id, "astrid", damage=4, reason="A night in the snow")
    api.get_character(id, "astrid")
    api.list_characters(id, kind="character")
    api.rest(id, characters=["astrid"], heal=2)
    api.import_roster(id, file=ROSTER)
    api.export_roster(id, format="csv")

    seat = api.add_campaign_seat(id, name="Anna", characters=["astrid"])["id"]
    api.change_campaign_seat(id, seat, name="Anna B")
    api.reissue_campaign_seat(id, seat)
    api.revoke_campaign_seat(id, seat)
    api.reissue_campaign_gm_token(id)

    api.add_campaign_entropy(id, entropy="seven crows on a fence")
    api.add_campaign_note(id, text="The party reaches the pass")
    seq = api.roll_in_campaign(id, combatant="astrid", secret="gm", faces=[14], **CLIMB)["roll"]["seq"]
    api.reveal_campaign_roll(id, seq)
    api.get_campaign_roll(id, seq)
    api.list_campaign_rolls(id, combatant="astrid")
    asked = api.request_campaign_rolls(id, combatants=["astrid"], **CLIMB)
    api.decline_campaign_rolls(id, prompts=[prompt_of(asked, "astrid")])

    combatants = [{"from": "astrid"}, {"from": "bandit"}]
    fought = api.open_campaign_combat(id, name="The pass", combatants=combatants)
    api.list_campaign_combats(id, limit=10)
    api.close_combat(fought["id"])
    api.remove_character(id, "bandit")

    api.issue_campaign_ticket(id, seconds=60)
    api.follow_campaign(id)
    api.get_campaign(id)
    api.list_campaigns(limit=10)
    api.list_campaign_events(id, after=0, limit=200)
    api.reveal_campaign_seed(id)
    api.get_campaign_checkpoint(id)
    api.export_campaign(id)
    api.erase_campaign(api.fork_campaign(id, name="The South")["id"])
    api.close_campaign(id, reason="The winter is over")


def simulate(api):
    encounter = {"ruleset": "malleus", "combatants": [ASTRID, BANDIT]}
    id = api.start_simulation(encounter=encounter, runs=20, seed=1)["id"]
    eventually(lambda: api.client.get(f"/v1/simulations/{id}").json()["result"], seconds=300)
    api.get_simulation(id)
    api.export_simulated_run(id, 1)
    api.cancel_simulation(id)


def operate(api):
    id = api.issue_key(name="The club's bot", scope="open")["id"]
    api.change_key(id, quotas={"combats": 100})
    api.get_key(id)
    api.list_keys()
    api.reissue_key(id)
    api.revoke_key(id)
    api.rotate_signing_key()
    api.list_signing_keys()


def play(folder):
    """The recorder of one evening, on a new service."""
    flags = ("--rate-limit", "0", "--public-url", "https://table.example")
    with Service(folder, *flags) as service, service.client() as client:
        api = Recorder(client)
        look_around(api)
        id = set_up(api)
        for part in (fight, argue, roll_freely, pack_up):
            part(api, id)
        run_a_campaign(api)
        simulate(api)
        operate(api)
    return api


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        examples = play(folder).examples()
    lines = (f"{json.dumps(id)}: {json.dumps(it, ensure_ascii=False)}" for id, it in examples.items())
    EXAMPLES.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
