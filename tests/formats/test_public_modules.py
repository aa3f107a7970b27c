"""The public Python. A name may be added here, with thought, since none may ever be taken away."""

from dataclasses import MISSING, fields

import pytest

from clashlog import game, testing

GAME = """
    Game Book Presets Value Sheet Options Maneuver Situation FighterEvent Position Id Reference Play
    Fighter FighterView Legal Input AgainstRule Spellings EventEmitter Resolution Dice Ask Modifier Mark
    Contested Outcome Hurt Healed Effect Until EachRound parse_dice Expression DiceError Throw Thrown
    Observation VisibleFoe OddsModel Rehearsal Prospect targets_of dice_names dice_odds
"""
TESTING = "Fight GameChecks do"
REQUIRED_FIELDS = "name version book sheet maneuvers legal resolve"
OPTIONAL_FIELDS = """
    options fighter events evolve fighter_view view conditions begin_round next_phase turn_of turn_to_come
    check may_be_empty fallback max_hp out_by_wounds on_hurt on_health_set on_sheet_set after_correction
    current_sheet lasting_sheet lasting_conditions
    on_rest values blow describe tell explain action_name odds odds_model
    riposte sensible tactical presets schema_names listing_order automatic_steps check_sheet purposes
"""
MEMBERS = {
    testing.GameChecks: "seeds phases options fighter",
    testing.Fight: "phase declare enter correct send play all view export",
    game.EventEmitter: """emit hurt damage heal set_health set_temp_hp change_conditions add_effect
        set_counters set_initiative move modifiers one_off""",
    game.Resolution: "roll roll_together throw throw_together record following",
    game.Observation: "friends prey stand_ins threat has_cover towards legal accepts fallback",
    game.Play: "options round phase step fighters declarers intents foes_of target copy",
}


@pytest.mark.parametrize(("module", "names"), [(game, GAME), (testing, TESTING)], ids=["game", "testing"])
def test_a_public_module_has_just_its_names(module, names):
    assert set(module.__all__) == set(names.split())
    assert {name for name in vars(module) if not name.startswith("_")} == set(names.split())


def test_a_game_keeps_its_fields_and_requires_no_new_one():
    required = {it.name for it in fields(game.Game) if it.default is MISSING is it.default_factory}
    assert required == set(REQUIRED_FIELDS.split())
    assert {it.name for it in fields(game.Game)} >= set(OPTIONAL_FIELDS.split())


@pytest.mark.parametrize("kind", MEMBERS)
def test_a_class_keeps_its_members(kind):
    assert [name for name in MEMBERS[kind].split() if not hasattr(kind, name)] == []
