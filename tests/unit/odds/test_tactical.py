"""The `tactical` bot: in the games that have tactics of their own, and in one that has only odds."""

from dataclasses import replace
from random import Random

import pytest
from msgspec import structs

from bench import parties
from events.log.play import Hurt
from events.log.values import targets_of
from events.refusal import Refusal
from projections.state.combat import Intent
from projections.views.visibility import health_of
from rules.bots.by_odds import by_odds
from rules.bots.observation import Observation
from rules.bots.policies import declare_for_bots
from rules.commands.typed_input.sheets import as_json, sheet_of_preset
from rules.dice.keyed import KeyedDice
from rules.dice.notation import Dice
from rules.engine.plug_in.game import ruleset_of
from tests.support.fight import Fight, do
from tests.support.plug_ins import SKIRMISH, installed

GAMES = [*parties.GAMES, "skirmish"]


@pytest.fixture(scope="module", autouse=True)
def plug_ins(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("plug-ins"), {**SKIRMISH, "bare": "variants:bare"}):
        yield


def phases(game, seed, most, **options):
    """A fight of two mixed parties of tactical bots, before each of its phases."""
    rng = Random(seed)
    sides = ([it | {"bot": "tactical"} for it in parties.party(game, 3, rng)] for _ in range(2))
    entrants = parties.encounter(game, *sides, on_map=bool(seed % 2))["combatants"]
    fight = Fight(game, entrants, dice="server", seed=seed, **options)
    for _ in range(most):
        if fight.play.status == "running":
            yield fight
            fight.run(declare_for_bots(fight.combat, rng), "bot")


def choice(fight, id):
    """What a tactical bot would declare for this fighter, as JSON."""
    fight.correct(id, bot="tactical")
    items = declare_for_bots(fight.combat, Random(0)).items
    return next(as_json(it.maneuvers) for it in items if it.combatant == id)


def entrants(**presets):
    return [{"id": id, "side": id[0], "preset": preset} for id, preset in presets.items()]


@pytest.mark.parametrize("game", GAMES)
def test_it_declares_what_is_legal_and_finishes_its_fights(game):
    for seed, sheets in enumerate(["secret", "secret", "open", "open"]):
        *_, fight = phases(game, seed, 500, sheets=sheets)
        assert fight.play.status == "decided", seed


def with_other_secrets(combat, side, rng):
    """A copy that looks the same to this side, whose foes differ in all that it cannot see."""
    game, other = ruleset_of(combat.table.ruleset), combat.copy()
    play = other.play
    for id, real in combat.play.fighters.items():
        if real.side == side:
            continue
        foe = structs.replace(real, sheet=sheet_of_preset(game, rng.choice(list(game.presets.fighters))))
        foe.max_hp, foe.wounds, foe.bruises = real.max_hp * 3, real.wounds * 3, real.bruises * 3
        foe.temp_hp, foe.counters = 9, {"potions": 7}
        assert health_of(foe) == health_of(real)
        play.fighters |= {id: foe, f"{id}-lurker": structs.replace(foe, id=f"{id}-lurker", hidden=True)}
        if id in play.undeclared:
            play.intents = play.intents | {id: Intent(game.fallback(combat.play, real), "gm")}
    return other


@pytest.mark.parametrize("game", GAMES)
def test_it_is_not_swayed_by_what_its_seat_cannot_see(game):
    compared = 0
    for seed in range(2):
        for fight in phases(game, seed, 12):
            if not fight.play.undeclared:
                continue
            side = fight[fight.play.undeclared[0]].side
            other = with_other_secrets(fight.combat, side, Random(seed))
            real, changed = (declare_for_bots(it, Random(0)).items[0] for it in (fight.combat, other))
            assert real.maneuvers == changed.maneuvers
            compared += bool(targets_of(*real.maneuvers))
    assert compared > 3


@pytest.mark.parametrize("game", GAMES)
def test_it_does_not_know_of_a_secret_effect(game):
    *_, fight = phases(game, 0, 3 if game == "freeform" else 1)
    before = declare_for_bots(fight.combat, Random(0))
    for id, modifier in zip(fight.play.fighters, [-9, 9] * 3, strict=True):
        fight.send("add_effect", combatant=id, name="hex", modifier=modifier, secret=True)
    assert declare_for_bots(fight.combat, Random(0)) == before


@pytest.mark.parametrize("game", GAMES)
def test_choosing_draws_no_die_and_changes_nothing(game):
    for fight in phases(game, 2, 6):
        before = as_json(fight.view())
        with pytest.MonkeyPatch.context() as patch:
            patch.delattr(KeyedDice, "faces")
            assert declare_for_bots(fight.combat, Random(0))
        assert as_json(fight.view()) == before


@pytest.mark.parametrize(
    ("game", "armour"),
    [
        ("malleus", {"armour": 40}),
        ("rogues", {"dexterity": 20}),
        ("freeform", {"soak": 40}),
        ("skirmish", {"armour": 20}),
    ],
)
def test_with_open_sheets_it_goes_for_the_foe_whom_it_can_wound(game, armour):
    preset = next(iter(ruleset_of(game).presets.fighters))
    fight = Fight(game, entrants(a=preset, b1=preset, b2=preset), dice="server", sheets="open")
    fight.correct("b1", sheet=armour, damage=1)
    fight.correct("a", temp_hp=900)
    targets = set()
    for id in fight.play.fighters:
        fight.correct(id, bot="tactical")
    while not targets:
        declarations = declare_for_bots(fight.combat, Random(0))
        fight.run(declarations, "bot")
        targets = {
            id for it in declarations.items if it.combatant == "a" for id in targets_of(*it.maneuvers[:1])
        }
    assert targets == {"b2"}


@pytest.mark.parametrize("game", ["malleus", "rogues"])
def test_an_odds_model_alone_is_enough_to_choose_by(game):
    plain, aimed = replace(ruleset_of(game), tactical=None), 0
    for fight in phases(game, 0, 1 if game == "malleus" else 2):
        observation = Observation(plain, fight.play, fight[fight.play.undeclared[0]])
        maneuvers = by_odds(plain, observation, Random(0))
        assert observation.accepts(maneuvers)
        aimed += bool(targets_of(*maneuvers))
    assert aimed


HUGE = {"weapons": [{"id": "maul", "skill": "sword", "damage": "100d1000"}], "main_hand": "maul"}


@pytest.mark.parametrize(
    ("game", "sheet"),
    [
        ("malleus", HUGE),
        ("rogues", HUGE),
        ("freeform", {"actions": [{"id": "maul", "damage": "500d6kh250"}]}),
    ],
)
def test_it_strikes_with_dice_that_are_too_large_to_list(game, sheet, monkeypatch):
    def ways(dice):
        assert len(dice.sides) < 100
        return listed(dice)

    listed = Dice.ways
    monkeypatch.setattr(Dice, "ways", ways)
    armed = [it | {"sheet": sheet, "bot": "tactical"} for it in entrants(a="knight", b="knight")]
    fight = Fight(game, armed, dice="server")
    while not fight.all(Hurt):
        fight.run(declare_for_bots(fight.combat, Random(0)), "bot")
    assert fight.all(Hurt)[0].amount > 500


def test_a_game_without_odds_refuses_it():
    with pytest.raises(Refusal, match="Bare gives no odds"):
        Fight("bare", [{"name": id, "side": id, "bot": "tactical"} for id in "ab"])
    with pytest.raises(Refusal, match="Bare gives no odds"):
        Fight("bare", [{"id": id, "name": id, "side": id} for id in "ab"]).correct("a", bot="tactical")


def test_in_rogues_it_weighs_drawing_a_second_weapon_before_any_test_of_two_weapons():
    sheet = {"weapons": ["sword", "dagger"], "main_hand": None, "off_hand": "dagger", "shield": None}
    fight = Fight("rogues", entrants(a="knight", b="knight"), dice="server")
    fight.correct("a", sheet=sheet | {"skills": {"two_weapons": 3}})
    while list(fight.play.undeclared) != ["a"]:
        fight.send("advance")
    assert "attack" in [it["type"] for it in choice(fight, "a")]


def test_in_malleus_the_one_whom_all_go_for_parries_while_his_friend_only_strikes():
    fight = Fight("malleus", entrants(a1="knight", a2="knight", b1="knight", b2="knight"))
    fight.correct("a1", damage=8)
    assert any("parry" in it["type"] for it in choice(fight, "a1"))
    assert not any("parry" in it["type"] for it in choice(fight, "a2"))


def test_in_malleus_it_takes_a_longsword_in_both_hands_and_picks_it_up_if_it_falls():
    fight = Fight("malleus", entrants(a="mercenary", b="guard"))
    assert [it["type"] for it in choice(fight, "a")][:2] == ["change_grip", "attack"]
    fight.correct("a", bot=None)
    fight.phase({"a attack b": 20, "b attack a": 19}, a=[do("attack", "b")], b=[do("attack", "a")])
    assert [it["type"] for it in choice(fight, "a")] == ["dodge", "pick_up"]


def test_in_malleus_it_guesses_a_foe_by_the_weapon_in_his_hand():
    fight = Fight("malleus", entrants(a="knight", b1="guard", b2="duellist"))
    fight.correct("b1", sheet={"armour": 0})
    game = ruleset_of("malleus")
    guessed = [it.sheet for it in Observation(game, fight.play, fight["a"]).stand_ins()]
    assert guessed == [sheet_of_preset(game, "guard"), sheet_of_preset(game, "duellist")]


def test_on_a_map_a_side_runs_at_one_foe():
    places = {"a1": (0, 0), "a2": (0, 6), "a3": (0, 12), "b1": (11, 0), "b2": (11, 6), "b3": (11, 12)}
    knights = entrants(**dict.fromkeys(places, "knight"))
    placed = [it | {"position": dict(zip("xy", places[it["id"]], strict=True))} for it in knights]
    fight = Fight("malleus", placed, dice="server")
    ends = [choice(fight, id)[0]["to"] for id in ("a1", "a2", "a3")]
    assert all(abs(end["y"] - 6) < 1 and end["x"] > 9 for end in ends)
