"""Checks that bots can play a game, as they do in a simulation."""

from events.refusal import Refusal
from projections.state.combat import AnyCombat
from rules.bots.policies import policies_of
from rules.engine.plug_in.game import ruleset_of
from rules.simulation.report import report
from rules.simulation.scenario import LiveStart, Scenario
from rules.simulation.tally import Plan, Runner, Tally

MAX_ROUNDS = 5


def check_bots(start: AnyCombat, seed: int) -> None:
    """Each kind of bot plays on from `start`, and nothing that it declares is refused."""
    for policy in policies_of(ruleset_of(start.table.ruleset)):
        scenario = Scenario(start=LiveStart(start, ""), policy=policy, max_rounds=MAX_ROUNDS)
        plan, tally = Plan(baseline=scenario, runs=1, seed=seed), Tally()
        try:
            Runner(plan).play(1, tally)
        except Refusal as refusal:
            problem = f"What a {policy} bot declares is refused: {refusal.detail}"
            raise AssertionError(f"{problem} Mend `sensible`, `tactical` or `fallback`.") from refusal
        report(plan, tally)
