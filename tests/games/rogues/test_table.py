"""RogueS at a real table: sheets, the game master's hand, secrets, and the words for what happened."""

import pytest

from events.log.play import Checked, ConditionsChanged, Hurt, Revealed, Rolled
from events.refusal import Malformed
from games.rogues.game import GAME
from games.rogues.types.events import InitiativeSet
from rules.commands.roster import survivors
from rules.commands.typed_input.sheets import as_json
from tests.games.rogues.arena import ATTACK, RIGHT_ARM, SABRE, TORSO, Arena, attack, entrant, rogue, shoot
from tests.support.fight import Fight, do
from tests.support.random_play import random_fight


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"main_hand": "pike"}, "`main_hand` is `pike`"),
        ({"off_hand": "sabre"}, "both"),
        ({"weapons": [SABRE, SABRE]}, "Two weapons"),
        ({"weapons": [{**SABRE, "damage": "lots"}]}, "not dice"),
        ({"weapons": [{**SABRE, "range": 0}]}, ">="),
        ({"armour": {"tail": 2}}, "tail"),
        ({"shield": {"armour": 1, "parts": 7}}, "<= 6"),
        ({"dexterity": -1}, ">= 0"),
    ],
)
def test_a_faulty_sheet_is_refused_with_the_cause(changes, cause):
    with pytest.raises(Malformed, match=cause) as refused:
        Arena({**rogue(), **changes})
    assert refused.value.field.startswith("combatants[0].sheet")


def test_damage_can_be_written_the_hungarian_way():
    fight = Arena(rogue(weapons=[{**SABRE, "damage": "2K6 − 1"}]))
    fight.hit(TORSO, [2, 3])
    assert fight.vazul.wounds == 4


def test_every_preset_fighter_can_wield_every_preset_weapon():
    weapons = list(GAME.presets.weapons)
    entrants = [{"side": id, "preset": id, "sheet": {"weapons": weapons}} for id in GAME.presets.fighters]
    fighters = Fight("rogues", entrants).play.fighters.values()
    assert len(fighters) >= 12
    assert all(fighter.main_weapon and fighter.sheet.level(fighter.main_weapon.skill) for fighter in fighters)


def test_a_one_off_modifier_skips_initiative_and_is_spent_on_one_check():
    fight = Arena()
    fight.correct("ilona", modifier=-2)
    assert fight.turn(ATTACK, ATTACK) == [8, 9]
    assert fight.all(Rolled)[0].effective == 4


def test_a_one_off_modifier_is_spent_on_a_fixed_defence():
    fight = Arena()
    fight.correct("vazul", modifier=1)
    fight.hit(TORSO, 7, faint=6)
    assert (fight.defence, fight.vazul.out, fight.vazul.one_off) == (18, True, 0)


def test_a_corrected_sheet_leaves_a_drawn_weapon_in_hand():
    fight = Arena()
    fight.turn(do("draw", weapon="knife"))
    fight.correct("ilona", sheet={"cool": 1})
    assert fight["ilona"].main_hand == "knife"
    fight.correct("ilona", sheet={"main_hand": "bow"})
    assert fight["ilona"].main_hand == "bow"


def test_wounds_and_maimings_follow_him_into_the_next_fight():
    fight = Arena()
    fight.hit(RIGHT_ARM, 10)
    vazul = Fight("rogues", as_json(survivors(fight.combat))["combatants"])["vazul"]
    assert (vazul.hp, vazul.main_hand) == (14, None)
    assert vazul.conditions == ("disabled:right_arm", "light_wound")


def test_a_players_claims_can_be_held_and_struck():
    fight = Arena(claims="held").stances()
    fight.send("add_seat", name="Ilona's player", combatants=["ilona"])
    (seat,) = fight.combat.table.seats
    fight.declare("ilona", attack(surprise=True, **{"from": "behind"}), actor=seat)
    (prompt,) = fight.view().prompts
    assert prompt.claims == ("surprise", "from")
    fight.send("rule_on_claim", prompt=prompt.id, strike=["from"])
    assert fight.view().prompts[0].effective == 14


def test_a_hidden_archer_is_in_no_public_event_until_she_shoots():
    fight = Arena(None, None, entrant("zita", "red", rogue("bow"), hidden=True))
    fight.stances({"ilona": [2, 2], "vazul": [1, 1], "zita": [2, 2]})
    assert fight.all(InitiativeSet)[0].tie is None
    assert fight.refusal("ilona", do("attack", "zita")) == "R04"
    fight.turn()
    fight.turn(do("aim", "vazul"))
    fight.end_round()
    fight.stances({"zita": [6, 6], "ilona": [1, 1]})
    public = [record.data for record, e in zip(fight.records, fight.events, strict=True) if not e.audience]
    assert not any(b"zita" in data.lower() for data in public)
    assert fight.turn(shoot()) == [9]
    assert not fight["zita"].hidden


def test_all_that_a_hit_leads_to_belongs_to_its_contest():
    fight = Arena(light="dim", vazul=rogue(skills={"blind_fighting": 1}))
    fight.hit(RIGHT_ARM, 14)
    consequences = fight.all((Hurt, Checked, ConditionsChanged))
    assert len(consequences) == 6
    assert {event.contest for event in consequences} == {str(fight.contest.seq)}
    assert fight.contest.options == {"defence": "fixed", "light": "dim", "skill_tables": "test"}


@pytest.mark.parametrize(
    ("held", "maneuver", "sentence"),
    [
        (
            "sabre",
            ATTACK,
            "17 (skill 10, dice 3+4) only equals the defence 17, and a tie goes to the defender (R04).",
        ),
        ("bow", shoot(20), "15 (skill 8, dice 3+4) falls short of the difficulty 18 (R08)."),
    ],
)
def test_a_contest_is_explained_by_its_figures_and_rule(held, maneuver, sentence):
    fight = Arena(rogue(held))
    fight.turn(maneuver, dice={"ilona attack vazul": [3, 4]})
    faces = {roll.seq: roll.faces for roll in fight.rolled}
    assert GAME.explain(fight.contest, faces, str.title) == f"Ilona misses Vazul: {sentence}"


def test_every_maneuver_is_put_in_words_that_name_its_target():
    fight = random_fight("rogues", 3, fighters=8, phases=60)
    for maneuver in [maneuver for event in fight.all(Revealed) for maneuver in event.maneuvers]:
        assert getattr(maneuver, "target", "").upper() in GAME.describe(maneuver, str.upper)
    told = [(event, GAME.tell(event, str.upper)) for event in fight.all(fight.codec.events)]
    assert all(text.startswith(event.combatant.upper()) for event, text in told if text)
