"""Sheets, presets, prompts, secrets and words: what surrounds the rules."""

import pytest
from msgspec import structs

from events.log.base import FighterEvent
from events.log.play import Contested, Revealed, Rolled
from events.log.values import tag_of
from events.refusal import Malformed, Refusal
from games.malleus.game import GAME
from games.malleus.rules.declaring.declaration import plan_of, read_plan
from games.malleus.types.events import ActionsSet
from tests.games.malleus.arena import BOW, FIVES, JAVELIN, KNIFE, MISS, PIKE, SABRE, SLOW, Arena, sheet
from tests.support.fight import do
from tests.support.random_play import RandomTable


@pytest.mark.parametrize(
    ("figures", "cause"),
    [
        (sheet(main_hand="axe"), "not among the `weapons`"),
        (sheet(off_hand="sabre"), "same weapon"),
        (sheet(PIKE, KNIFE, off_hand="knife"), "two-handed"),
        (sheet(SABRE, SABRE), "Two `weapons`"),
        (sheet({**SABRE, "id": "shield"}), "set `shield` to true"),
        (sheet({**JAVELIN, "hands": 2}), "`missile`"),
        (sheet({**BOW, "damage": "lots"}), "not dice"),
        (sheet({**BOW, "damage_dice": 1}), "give one"),
        (sheet(spells=[{"id": "hex", "skill": "aim"}]), "`damage` or `condition`"),
        (sheet(hp=0), ">= 1"),
    ],
)
def test_a_sheet_that_makes_no_sense_is_refused_with_the_cause(figures, cause):
    with pytest.raises(Malformed, match=cause):
        Arena(figures)


@pytest.mark.parametrize("weapon", GAME.presets.weapons)
def test_every_preset_weapon_can_strike(weapon):
    fight = Arena({**sheet(), "weapons": [weapon], "main_hand": weapon})
    offered = {offer.type for offer in GAME.legal(fight.play, fight["ann"]) if weapon in offer.weapons}
    assert offered & {"attack", "throw", "shoot"}


def test_every_example_and_fallback_is_accepted_and_everything_can_be_told():
    offered = set()
    for seed in range(10):
        table = RandomTable("malleus", seed, fighters=6)
        fight = table.fight
        for _ in range(25):
            if fight.play.status != "running":
                break
            for fighter in map(fight.__getitem__, fight.play.undeclared):
                assert GAME.check(fight.play, fighter, GAME.fallback(fight.play, fighter))
                for offer in GAME.legal(fight.play, fighter):
                    assert GAME.check(fight.play, fighter, offer.example)
                    assert GAME.describe(offer.example[-1], str)
                    offered.add(offer.type)
            table.play_phase()
        faces = {roll.seq: roll.faces for roll in fight.all(Rolled)}
        assert all(it.rule in GAME.explain(it, faces, str) for it in fight.all(Contested))
        assert all(GAME.describe(m, str) for it in fight.all(Revealed) for m in it.maneuvers)
        assert all("None" not in (GAME.tell(event, str) or "") for event in fight.all(FighterEvent))
    assert offered == {tag_of(kind) for kind in GAME.maneuvers}


def test_with_only_bonus_actions_he_is_offered_only_what_they_pay_for():
    fight = Arena(sheet(skills={"dance": 16}, **SLOW))
    fight.exchange()
    offered = [offer.type for offer in GAME.legal(fight.play, fight["ann"])]
    assert offered == ["dodge", "ignore", "use_skill", "pass"]


def test_a_contest_is_explained_with_both_dice_and_the_rule():
    fight = Arena(sheet(skills={"blade": 22}))
    fight.trade(5, 3, {"ann damage bo": FIVES})
    faces = {roll.seq: roll.faces for roll in fight.all(Rolled)}
    assert GAME.explain(fight.all(Contested)[0], faces, str.title) == (
        "Ann's attack rolls 5 against 22, a success worth 7; Bo's attack rolls 3 against 14, a success: "
        "Ann wins with the higher value (M02)."
    )


def test_another_side_sees_hands_but_not_actions():
    fight = Arena()
    fight.send("add_seat", name="Ann", combatants=["ann"])
    ann, bo = fight.view(next(iter(fight.combat.table.seats))).combatants
    assert (ann.actions.general, bo.actions, bo.bruises, bo.main_hand) == (5, None, None, "sabre")
    assert all(event.audience for event in fight.all(ActionsSet))


def test_a_hidden_archer_can_aim_unseen_and_cannot_be_attacked():
    fight = Arena(sheet(BOW))
    fight.correct("ann", hidden=True)
    assert fight.refusal("bo", do("attack", "ann")).rule == "M13"
    fight.exchange(ann=[do("aim", "bo")])
    assert (fight["ann"].hidden, fight["ann"].aim) == (True, "bo")


def test_the_game_master_s_modifier_is_spent_on_one_check():
    fight = Arena()
    fight.correct("ann", modifier=-3)
    assert [fight.blow()["ann attack bo"] for _ in range(2)] == [11, 14]


def test_a_correction_leaves_a_dropped_weapon_lying_until_it_is_handed_back():
    fight = Arena()
    fight.trade(20, MISS)
    fight.correct("ann", sheet={"armour": 9})
    assert fight.refusal("ann", do("draw", weapon="sabre")).rule == "M32"
    fight.correct("ann", sheet={"main_hand": "sabre"})
    assert (fight["ann"].kit.main_hand, fight["ann"].kit.dropped) == ("sabre", ())


def reading(read, fighter, maneuvers):
    try:
        plan = read(fighter, maneuvers)
    except Refusal as refusal:
        return refusal.detail, refusal.field
    return structs.replace(plan, moves={index: vars(move) for index, move in plan.moves.items()})


@pytest.mark.parametrize("seed", range(5))
def test_a_remembered_plan_is_the_one_that_would_be_read_now(seed):
    table, offered = RandomTable("malleus", seed, fighters=4), {}
    fight = table.fight
    for _ in range(12):
        if fight.play.status != "running":
            break
        for id, fighter in fight.play.fighters.items():
            examples = offered.setdefault(id, set())
            examples.update(offer.example for offer in GAME.legal(fight.play, fighter))
            for maneuvers in examples:
                assert reading(plan_of, fighter, maneuvers) == reading(read_plan, fighter, maneuvers)
        table.play_phase()
    assert any(offered.values())
