import pytest

from events.log.play import Rolled
from tests.games.malleus.arena import AT_ANN, AT_BO, BOW, KNIFE, MISS, PIKE, SABRE, Arena, sheet
from tests.support.fight import do

LANCE = {**SABRE, "traits": ["lance"]}
WRESTLER = {"main_hand": None, "skills": {"wrestling": 14}}


def modifiers(fight, weapon=None, **situation):
    """Those of an attack by Ann on Bo, by rule."""
    attack = do("attack", "bo", weapon=weapon, situation=situation)
    fight.declare("ann", attack)
    fight.send("advance")
    fight.send("advance")
    roll = [it for it in fight.all(Rolled) if (it.combatant, it.purpose) == ("ann", "attack")][-1]
    return {modifier.rule: modifier.value for modifier in roll.modifiers}


@pytest.mark.parametrize(
    ("ann", "expected"), [(sheet(), {"M51": -5}), (sheet(KNIFE), {}), (sheet(**WRESTLER), {})]
)
def test_m51_body_contact_hampers_all_but_knives_and_wrestling(ann, expected):
    fight = Arena(ann, sheet(PIKE))
    fight.exchange({"bo parry ann": 1}, bo=[do("parry", "ann"), do("close_in")])
    assert modifiers(fight) == expected


@pytest.mark.parametrize(
    ("ann", "bo", "expected"),
    [(SABRE, PIKE, {"M52": -5}), (PIKE, SABRE, {}), (SABRE, SABRE, {}), (KNIFE, BOW, {})],
)
def test_m52_the_shorter_weapon_is_hampered(ann, bo, expected):
    assert modifiers(Arena(sheet(ann), sheet(bo))) == expected


def test_m52_the_weapon_that_the_foe_rolls_with_counts():
    fight = Arena(sheet(KNIFE), sheet(SABRE, KNIFE, off_hand="knife"))
    dice = {"ann attack bo": MISS, "bo parry ann": 1}
    assert fight.exchange(dice, ann=AT_BO, bo=[do("parry", weapon="knife")])["ann attack bo"] == 14


@pytest.mark.parametrize(("ambidextrous", "expected"), [(False, {"M53": -5}), (True, {})])
def test_m53_the_off_hand_is_clumsy(ambidextrous, expected):
    fight = Arena(sheet(KNIFE, SABRE, off_hand="sabre", ambidextrous=ambidextrous))
    assert modifiers(fight, "sabre") == expected


@pytest.mark.parametrize(
    ("ann", "bo", "claimed", "expected"),
    [
        ({}, {"mounted": True}, False, -5),
        ({"mounted": True}, {"mounted": True}, False, None),
        ({"prone": True}, {}, False, -5),
        ({"prone": True}, {"prone": True}, False, None),
        ({}, {}, True, -5),
        ({"prone": True}, {"mounted": True}, True, -5),
        (WRESTLER, {"mounted": True}, True, None),
    ],
)
def test_m54_a_higher_foe_costs_five_once(ann, bo, claimed, expected):
    assert modifiers(Arena(sheet(**ann), sheet(**bo)), target_higher=claimed).get("M54") == expected


def test_m54_like_all_the_modifiers_it_spares_a_dodge():
    fight = Arena(sheet(KNIFE, prone=True))
    dodge = do("dodge", situation={"surprise": True})
    assert (
        fight.exchange({"bo attack ann": 1, "ann dodge bo": 2}, ann=[dodge], bo=AT_ANN)["ann dodge bo"] == 11
    )


@pytest.mark.parametrize(
    ("weapon", "mounted", "charge", "expected"),
    [
        (LANCE, True, True, {"M58": 5}),
        (LANCE, True, False, {}),
        (LANCE, False, True, {}),
        (SABRE, True, True, {}),
    ],
)
def test_m58_a_charge_takes_a_horse_and_a_lance(weapon, mounted, charge, expected):
    assert modifiers(Arena(sheet(weapon, mounted=mounted)), charge=charge) == expected


def test_m59_a_prone_foe_gives_five():
    assert modifiers(Arena(bo=sheet(prone=True))) == {"M59": 5}


def test_m60_surprise_gives_five():
    assert modifiers(Arena(), surprise=True) == {"M60": 5}
