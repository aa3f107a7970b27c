from collections import Counter
from fractions import Fraction
from math import sqrt

import pytest

from events.log.commands import Change, Correct, Encounter
from events.log.play import Contested
from events.reading import read
from rules.odds.contests import contest_odds
from rules.simulation.precision import most_runs, runs_needed
from rules.simulation.report import paired_difference, report, wilson
from rules.simulation.scenario import LiveStart, PreparedScenario, Scenario, seed_of_run
from rules.simulation.tally import Plan, Runner, Tally
from service.simulation.process_pool import ProcessPool
from service.simulation.tasks import counted, shares_of
from tests.support.combat import DUEL
from tests.support.fight import Fight, do


def scenario(ruleset="malleus", combatants=DUEL, options=None, **fields):
    encounter = {"ruleset": ruleset, "combatants": combatants, "options": options or {}}
    return Scenario(start=read(encounter, Encounter), **fields)


def simulate(baseline, runs, variant=None, seed=1):
    plan, tally = Plan(baseline=baseline, variant=variant, runs=runs, seed=seed), Tally()
    runner = Runner(plan)
    for run in range(1, runs + 1):
        runner.play(run, tally)
    return report(plan, tally)


@pytest.mark.parametrize(("ruleset", "options"), [("malleus", {}), ("rogues", {"defence": "rolled"})])
def test_simulated_outcomes_agree_with_the_exact_odds(ruleset, options):
    prepared = PreparedScenario(scenario(ruleset, options=options))
    seen, expected, variance = Counter(), Counter(), Counter()
    for run in range(200):
        for event in (event for decision in prepared.play(seed_of_run(1, run)) for event in decision.events):
            if isinstance(event, Contested):
                seen[event.outcome] += 1
                for outcome, chance in contest_odds(ruleset, event).items():
                    expected[outcome] += float(chance)
                    variance[outcome] += float(chance * (1 - chance))
    assert seen.total() > 800
    for outcome in expected:
        assert abs(seen[outcome] - expected[outcome]) <= 3.5 * sqrt(variance[outcome]), outcome


def test_a_win_rate_agrees_with_one_worked_out_by_hand():
    """Any hit kills, and each has one attack a round at 10/36; Astrid always has the initiative."""
    blade = {"weapons": [{"id": "sword", "skill": "sword", "damage": "1000"}], "shield": None}
    astrid = DUEL[0] | {"sheet": blade | {"dexterity": 20, "skills": {"sword": 0}}}
    bjorn = DUEL[1] | {"sheet": blade | {"dexterity": 0, "skills": {"sword": 20}}}
    # Four attacks a turn at -0, -3, -6 and -9, the later ones at +2: 2d6 must beat 8, 9, 12 and 15.
    miss_all = Fraction(26, 36) * Fraction(30, 36)
    wins = simulate(scenario("rogues", [astrid, bjorn]), 400).baseline.sides[0].wins
    assert wins.low < 1 / (1 + miss_all) < wins.high


@pytest.mark.parametrize("ruleset", ["malleus", "rogues"])
def test_the_sensible_bot_beats_the_random_one(ruleset):
    result = simulate(scenario(ruleset, [DUEL[0], DUEL[1] | {"bot": "random"}]), 40)
    assert result.baseline.sides[0].wins.low > 0.6


def on(cores, plan):
    with ProcessPool(shares_of(plan, cores)) as pool:
        *_, count = counted(plan, pool)
    return report(plan, count.tally)


def test_a_seed_gives_the_same_result_on_any_number_of_cores():
    plan = Plan(baseline=scenario(), variant=scenario(policy="random", max_rounds=2), runs=20, seed=7)

    assert on(1, plan) == on(3, plan) == simulate(plan.baseline, 20, plan.variant, seed=7)
    assert on(1, plan).baseline != simulate(plan.baseline, 20, seed=8).baseline


def test_a_precision_is_played_for_in_both_variants_and_stops_at_the_same_run_on_any_number_of_cores():
    rout = scenario(combatants=[DUEL[0], DUEL[1] | {"sheet": {"armour": 500}}])
    alone, both = (
        Plan(baseline=rout, variant=it, runs=10**6, seed=1, precision=12) for it in (None, scenario())
    )
    assert on(1, alone).runs == 30
    result = on(3, both)
    assert result == on(1, both) == simulate(rout, result.runs, both.variant)
    assert 30 < result.runs <= 70
    assert all(
        it.wins.rate - 0.12 <= it.wins.low < it.wins.high <= it.wins.rate + 0.12
        for it in result.variant.sides
    )


@pytest.mark.parametrize("precision", [1, 2.5, 10])
@pytest.mark.parametrize("rate", [0, 0.03, 0.25, 0.495, 0.5, 0.9, 1])
def test_the_runs_needed_give_an_interval_of_that_reach(rate, precision):
    def reach(runs):
        low, high = wilson(rate * runs, runs)
        return 100 * max(rate - low, high - rate)

    runs = runs_needed(rate, precision)
    assert reach(runs) <= precision + 0.001 < reach(runs * 0.9)
    assert runs <= most_runs(None, precision)


def test_endless_fights_are_cut_off_and_counted():
    untouchable = [entrant | {"sheet": {"armour": 500}} for entrant in DUEL]
    figures = simulate(scenario(combatants=untouchable, max_rounds=2), 5).baseline
    assert (figures.cut_off.count, figures.rounds) == (5, None)
    asleep = [entrant | {"dormant": True} for entrant in DUEL]
    assert simulate(scenario(combatants=asleep), 5).baseline.cut_off.count == 5


def test_a_change_that_does_not_matter_changes_no_run():
    renamed = Correct(reason="variant", items=(Change(combatant="astrid", name="Estrid"),))
    result = simulate(scenario(), 40, scenario(changes=renamed))
    assert result.variant.rounds == result.baseline.rounds
    assert result.variant.sides[0].wins.change == paired_difference(0, 0, 40)


def test_better_armour_shows_as_a_clear_change():
    plate = Correct(reason="variant", items=(Change(combatant="astrid", sheet={"armour": 25}),))
    result = simulate(scenario(), 60, scenario(changes=plate))
    before, after = result.baseline.sides[0].wins, result.variant.sides[0].wins
    assert after.change.rate == pytest.approx(after.rate - before.rate, abs=1e-4)
    assert after.change.low > 0


def test_one_who_is_only_in_the_variant_is_not_compared():
    wolf = {"id": "wolf", "side": "wild", "preset": "peasant"}
    variant = simulate(scenario(), 10, scenario(combatants=[*DUEL, wolf])).variant
    assert [it.falls.change is None for it in variant.fighters] == [False, False, True]
    assert [it.any_falls.change is None for it in variant.sides] == [False, False, True]


def test_the_interval_is_wilsons():
    assert wilson(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson(0, 100) == pytest.approx((0, 0.0370), abs=1e-4)


def test_a_live_combat_is_played_on_with_its_wounds_and_never_with_its_own_dice():
    def from_live(seed):
        fight = Fight("malleus", DUEL, dice="table", seed=seed)
        fight.correct("bjorn", damage=20)
        fight.declare("astrid", do("attack", "bjorn"))
        fight.declare("bjorn", do("attack", "astrid"))
        assert fight.play.wanted
        return simulate(Scenario(start=LiveStart(fight.combat, fight.records[-1].hash)), 30)

    assert from_live(1) == from_live(2)
    assert from_live(1).baseline.sides[0].wins.low > 0.6
