"""Health means the same in every game: healing, sparing, a changed maximum, and the next fight."""

import pytest

from projections.audit import story
from projections.audit.event_index import EventIndex
from projections.audit.standings import standings
from projections.views.visibility import viewer_at
from rules.commands.roster import survivors
from rules.commands.typed_input.sheets import as_json
from tests.support.fight import Fight
from tests.support.games import GAMES

every_game = pytest.mark.parametrize("game", GAMES)
STURDIER = {"malleus": {"hp": 44}, "rogues": {"fitness": 10}}  # 44 HP in both
FRAILER = {"malleus": {"hp": 8}, "rogues": {"fitness": 1}}  # 8 HP in both


def brawl(game, **bo):
    knights = [("ann", "red", {}), ("bo", "blue", bo), ("cy", "blue", {})]
    return Fight(
        game,
        [
            {"id": id, "name": id.title(), "side": side, "preset": "knight", **more}
            for id, side, more in knights
        ],
    )


def with_bo_spared(game, **change):
    fight = brawl(game)
    fight.correct("bo", damage=100)
    fight.correct("bo", remove_conditions=["dead"], **change)
    return fight


def next_after(fight):
    return Fight(fight.combat.table.ruleset, as_json(survivors(fight.combat))["combatants"])


@every_game
@pytest.mark.parametrize(
    ("change", "hp"), [({"heal": 4}, 4), ({"heal": 7, "damage": 2}, 5), ({"hp": 0, "heal": 1}, 1)]
)
def test_healing_counts_from_the_hp_shown(game, change, hp):
    fight = brawl(game)
    fight.correct("bo", damage=100)
    fight.correct("bo", **change)
    assert (fight["bo"].hp, "dead" in fight["bo"].conditions) == (hp, False)


@every_game
def test_setting_the_hp_that_is_shown_raises_nobody(game):
    fight = brawl(game)
    fight.correct("bo", damage=100)
    fight.correct("bo", hp=0)
    assert "dead" in fight["bo"].conditions


@every_game
def test_one_who_was_spared_stays_up_until_he_is_wounded_again(game):
    for change in (
        {"heal": 1},
        {"hp": 0},
        {"hp": 2},
        {"rest": True},
        {"sheet": STURDIER[game]},
        {"sheet": FRAILER[game]},
    ):
        fight = with_bo_spared(game)
        fight.correct("bo", **change)
        assert not fight["bo"].out, change
    fight.correct("bo", bruises=1)
    assert "dead" not in fight["bo"].conditions
    fight.correct("bo", damage=1)
    assert "dead" in fight["bo"].conditions


@every_game
@pytest.mark.parametrize("conditions", [[], ["unconscious"]])
def test_one_who_was_spared_is_the_same_in_the_next_fights(game, conditions):
    fight = with_bo_spared(game, add_conditions=conditions)
    bo = next_after(next_after(fight))["bo"]
    assert (bo.hp, bo.conditions) == (0, fight["bo"].conditions)


@every_game
def test_joining_with_fatal_wounds_is_death_unless_spared(game):
    assert "dead" in brawl(game, wounds=100)["bo"].conditions
    assert not brawl(game, wounds=100, spared=True)["bo"].out


@pytest.mark.parametrize(("game", "most_wounds_awake"), [("malleus", 32), ("rogues", 11)])
def test_healing_wakes_him_where_his_game_says(game, most_wounds_awake):
    for heals in ([44 - most_wounds_awake], [43 - most_wounds_awake, 1]):
        fight = with_bo_spared(game, add_conditions=["unconscious"], sheet=STURDIER[game])
        for heal in heals:
            assert fight["bo"].out
            fight.correct("bo", heal=heal)
        assert not fight["bo"].out


def test_one_who_was_woken_stays_awake_through_healing_and_into_the_next_fight():
    fight = brawl("malleus")
    fight.correct("bo", hp=1, remove_conditions=["unconscious"])
    fight.correct("bo", heal=1)
    assert (fight["bo"].out, next_after(fight)["bo"].out) == (False, False)


@every_game
def test_a_maximum_that_falls_under_his_wounds_kills(game):
    fight = brawl(game, wounds=9)
    fight.correct("bo", sheet=FRAILER[game])
    assert "dead" in fight["bo"].conditions


@every_game
def test_the_story_tells_a_changed_maximum(game):
    fight = brawl(game, wounds=2)
    before = fight["bo"].max_hp
    events = fight.correct("bo", sheet=STURDIER[game])
    assert [line.text for line in story.lines(EventIndex(fight.events), events)][1:] == [
        f"Bo's maximum goes from {before} to 44 HP.",
        f"Bo goes from {before - 2} to 42 HP.",
    ]


@every_game
def test_standings_do_not_keep_the_old_hp_of_one_who_is_healed_on_another_side(game):
    fight = brawl(game, wounds=5)
    fight.send("add_seat", name="Cy's player", combatants=["cy"])
    fight.correct("bo", side="red")
    fight.correct("bo", heal=5)
    (seat,) = fight.combat.table.seats.values()
    *_, (_, fighters) = standings(EventIndex(viewer_at(fight.combat, seat).among(fight.events)))
    assert [it.hp for it in fighters if it.name == "Bo"] == [None]


def test_posture_does_not_last_into_the_next_fight_but_a_mount_and_a_serious_wound_do():
    fight = brawl("malleus", sheet={"in_cover": True, "mounted": False})
    fight.correct("bo", add_conditions=["prone", "seriously_wounded"], modifier=3)
    fight.correct("cy", add_conditions=["mounted"])
    after = next_after(fight)
    assert (after["bo"].conditions, after["bo"].one_off) == (("seriously_wounded",), 0)
    assert after["cy"].conditions == ("mounted",)
