"""Exact odds against icepool, and against the game itself played with every face of the dice."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product
from math import prod

import icepool
import pytest

from events.log.commands import Declare
from events.log.play import Contested, Hurt, Rolled
from events.reading import read
from projections.state.prompts import declare_prompt
from projections.views.visibility import GAME_MASTER
from rules.dice.distributions import ways
from rules.engine.decide import decide
from rules.engine.emitter import CommandMetadata
from rules.odds.contests import contest_odds
from rules.odds.forecast import Guess, forecast
from tests.support.fight import Fight, do
from tests.support.random_play import random_fight


def fight_of(ruleset, a=None, b=None, **options):
    pair = (("a", a), ("b", b))
    entrants = [{"id": id, "side": id, "preset": "knight", **(entrant or {})} for id, entrant in pair]
    return Fight(ruleset, entrants, dice="server", **options)


def typed(fight, maneuvers):
    return read({"maneuvers": maneuvers}, Guess, fight.codec.hook).maneuvers


def prospects(fight, maneuvers, answer=None):
    guesses = {"b": Guess(maneuvers=typed(fight, answer))} if answer else {}
    return forecast(fight.combat, GAME_MASTER, "a", typed(fight, maneuvers), guesses).prospects


def chances(die):
    return {outcome: Fraction(count, die.denominator()) for outcome, count in die.items() if count}


def possible(distribution):
    return {key: chance for key, chance in distribution.items() if chance}


@pytest.mark.parametrize("sides", [(), (6,), (6, 6), (20, 8, 3), (6,) * 12])
def test_totals_of_dice_are_icepools(sides):
    assert ways(sides) == dict(sum(map(icepool.d, sides), icepool.Die([0])).items())


@pytest.mark.parametrize(("defence", "hit"), [("fixed", Fraction(10, 36)), ("rolled", Fraction(575, 1296))])
def test_between_equal_rogues_an_attack_hits_as_the_book_says(defence, hit):
    [attack] = prospects(fight_of("rogues", defence=defence), [do("attack", "b")])
    assert attack.outcomes["win"] == hit


def test_a_rogues_blow_does_the_damage_that_icepool_works_out():
    two_d6 = 2 @ icepool.d6

    def wounds(attack, location, rolled):
        armour = 4 if location <= 4 else 3
        return (attack > 8) * max(0, rolled - armour) * (2 if location == 1 else 1)

    [attack] = prospects(fight_of("rogues"), [do("attack", "b")])
    assert possible(attack.damage) == chances(icepool.map(wounds, two_d6, icepool.d10, two_d6))


def test_a_whole_round_of_rogues_is_weighed_with_its_stances_and_penalties():
    called = do("attack", "b", part="head", situation={"surprise": True})
    fight = fight_of("rogues", a={"sheet": {"dexterity": 9}})
    first, second = prospects(fight, [do("quick_draw"), do("attack", "b"), called], [do("sidestep")])
    assert first.outcomes["win"] == (2 @ icepool.d6 + 6 - 3 - 2 > 8).probability(True)
    assert second.outcomes["win"] == (2 @ icepool.d6 + 6 - 3 - 2 - 3 - 3 + 4 > 8).probability(True)
    assert {term.rule for term in second.marks[0].modifiers} == {"R03", "R04", "R11", "R15", "R16", "R17"}


def test_a_surprise_does_full_damage_and_a_shot_hits_on_a_tie():
    shot = do("shoot", "b", part="head", situation={"surprise": True, "distance": 50})
    [attack] = prospects(fight_of("rogues", a={"preset": "archer"}), [shot])
    hit = (10 + 4 - 3 + 2 @ icepool.d6 >= 18).probability(True)
    assert possible(attack.damage) == {0: 1 - hit, (12 - 4) * 2: hit}


def test_a_malleus_attack_on_a_parry_does_the_damage_that_icepool_works_out():
    def wounds(attack, parry):  # sword 16 against 12 + 5, who has a shield and armour 9
        stopped = parry if parry <= 17 else 0
        if attack > 16 or (attack <= stopped and attack != 16):
            return 0
        dice = 8 if attack == 16 > stopped else 5
        return (dice @ icepool.d6 - 9 - stopped).clip(0, None)

    fight = fight_of("malleus", b={"sheet": {"skills": {"sword": 12}}})
    [attack] = prospects(fight, [do("attack", "b")], [do("parry", "a")])
    assert possible(attack.damage) == chances(icepool.map(wounds, icepool.d20, icepool.d20))


class Faces:
    """The d20s of a contest as given, and ones for all else."""

    def __init__(self, given):
        self.given = given

    def faces(self, epoch, key, dice):
        return self.given.get(key, (1,) * len(dice))


def every_way_it_can_go(fight, declarations):
    """The events of the phase for each fall of the dice of its first contest."""
    items = [
        {"combatant": id, "prompt": declare_prompt(fight.combat, id), "maneuvers": maneuvers}
        for id, maneuvers in declarations.items()
    ]
    command = read({"items": items}, Declare, fight.codec.hook)

    def play(given):
        return decide(fight.combat, command, Faces(given), CommandMetadata("gm", "")).events

    events = play({})
    marked = [mark.roll for mark in first(events, Contested).marks]
    rolls = [event for event in events if event.seq in marked]
    for faces in product(*(product(*(range(1, die + 1) for die in roll.dice)) for roll in rolls)):
        yield play({roll.key: shown for roll, shown in zip(rolls, faces, strict=True)})


def first(events, kind):
    return next(event for event in events if isinstance(event, kind))


def sword(level, **sheet):
    return {"sheet": {"skills": {"sword": level}, **sheet}}


@pytest.mark.parametrize(
    ("a", "b", "attack", "answer", "options"),
    [
        (sword(15), sword(10, shield=False), [do("attack", "b"), do("power_blow")], [do("attack", "a")], {}),
        (sword(24), sword(17), [do("attack", "b", on_critical="shield")], [do("parry")], {}),
        (sword(8), sword(12), [do("attack", "b")], [do("parry")], {"critical_value": "twenty"}),
        (sword(3), sword(9), [do("attack", "b"), do("aimed_blow")], [do("dodge", cover=True)], {}),
        (sword(12), sword(9), [do("attack", "b")], [do("run")], {}),
        ({"preset": "archer"}, {}, [do("shoot", "b", situation={"distance": 70})], [do("parry")], {}),
    ],
)
def test_a_malleus_forecast_is_what_playing_every_roll_gives(a, b, attack, answer, options):
    fight = fight_of("malleus", a, b, **options)
    outcomes, damage = Counter(), defaultdict(Fraction)
    for events in every_way_it_can_go(fight, {"a": attack, "b": answer}):
        outcomes[first(events, Contested).outcome] += 1
        hurt = next((e for e in events if isinstance(e, Hurt) and e.by == "a"), None)
        dice = next(e.dice for e in events if isinstance(e, Rolled) and e.seq in hurt.rolls) if hurt else ()
        added = hurt.rolled - len(dice) + sum(term.value for term in hurt.terms) if hurt else 0
        for total, count in ways(dice).items():
            damage[max(0, total + added)] += Fraction(count, prod(dice))
    [prospect] = prospects(fight, attack, answer)
    assert prospect.outcomes == {key: Fraction(count, outcomes.total()) for key, count in outcomes.items()}
    assert possible(prospect.damage) == {key: weight / outcomes.total() for key, weight in damage.items()}


def test_each_of_two_weapons_has_odds_of_its_own():
    fight = fight_of("malleus", a={"preset": "duellist"})
    main, off = prospects(fight, [do("attack", "b"), do("off_hand_attack")], [do("run")])
    assert (main.weapon, 1 - main.outcomes["miss"] - main.outcomes["fumble"]) == ("rapier", Fraction(18, 20))
    assert (off.weapon, off.outcomes["win"] + off.outcomes["critical"]) == ("dagger", Fraction(4, 20))
    assert max(off.damage) == 6 * 6 - 9


def test_a_spell_has_odds_in_the_phase_that_finishes_it():
    spells = [{"id": "spark", "skill": "sorcery", "phases": 1, "damage": "1d6+9"}]
    fight = fight_of("malleus", a={"preset": "sorcerer", "sheet": {"spells": spells}})
    [spell] = prospects(fight, [do("cast", "b", spell="spark")])
    assert possible(spell.damage) == {0: Fraction(1, 4)} | dict.fromkeys(range(1, 7), Fraction(1, 8))


@pytest.mark.parametrize(
    ("ruleset", "declarations", "options"),
    [
        ("malleus", {"a": [do("attack", "b")], "b": [do("attack", "a")]}, {}),
        ("malleus", {"a": [do("parry", "b"), do("close_in")], "b": [do("dodge", "a")]}, {}),
        ("rogues", None, {"defence": "rolled"}),
        ("rogues", None, {"defence": "fixed"}),
    ],
)
def test_a_contest_had_the_odds_that_playing_every_roll_gives(ruleset, declarations, options):
    fight = fight_of(ruleset, a={"preset": "bandit"}, **options)
    if declarations is None:
        fight.phase(a=[], b=[])
        [turn] = fight.play.declarers
        declarations = {turn: [do("attack", "b" if turn == "a" else "a")]}
    contests = [first(events, Contested) for events in every_way_it_can_go(fight, declarations)]
    outcomes = Counter(contest.outcome for contest in contests)
    exact = {outcome: Fraction(count, len(contests)) for outcome, count in outcomes.items()}
    assert all(possible(contest_odds(ruleset, contest)) == exact for contest in contests)


@pytest.mark.parametrize("ruleset", ["malleus", "rogues"])
def test_whatever_happened_in_random_play_had_a_chance(ruleset):
    contests = [
        c for seed in range(6) for c in random_fight(ruleset, seed, fighters=3, phases=25).all(Contested)
    ]
    assert len(contests) > 30
    for contest in contests:
        odds = contest_odds(ruleset, contest)
        assert sum(odds.values()) == 1
        assert odds[contest.outcome] > 0, contest
