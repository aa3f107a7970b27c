"""`clashlog simulate`: an encounter file played many times, with no server."""

import secrets
import sys
from collections.abc import Sequence
from io import TextIOWrapper
from math import isnan
from pathlib import Path
from typing import Any, get_args

import click
import msgspec
from rich.console import Console

from events.log.commands import Correct, Policy
from events.reading import read, suggestion
from events.refusal import Malformed, Refusal
from projections.state.combat import AnyCombat
from rules.simulation.precision import DEFAULT_RUNS, most_runs
from rules.simulation.report import report
from rules.simulation.scenario import PreparedScenario, Scenario
from rules.simulation.tally import Plan, Tally
from service.cli.progress import ProgressBar
from service.runtime.terminal import printable, printable_json
from service.simulation.advice import detail_with_hint, skill_warnings
from service.simulation.coercion import coerced
from service.simulation.encounter_file import EncounterFile
from service.simulation.process_pool import ProcessPool, ProcessPoolLost, cores_available
from service.simulation.table import rendered
from service.simulation.tasks import counted, log_of_run, shares_of
from service.simulation.yaml_text import read_yaml


class BadInput(click.ClickException):
    """An encounter or a change that cannot be simulated. The command exits with status 2."""

    exit_code = 2


@click.command("simulate")
@click.argument("encounter", type=click.Path(path_type=Path))
@click.option(
    "--runs",
    type=click.IntRange(1, 10_000_000),
    help=f"Fights to play; with --precision, the most. [default: {DEFAULT_RUNS}]",
)
@click.option(
    "--precision",
    type=click.FloatRange(0.1, 25),
    metavar="POINTS",
    help="Play until each side's rate of wins is known to this many points, either way.",
)
@click.option("--seed", type=click.IntRange(0, 2**53 - 1), help="Gives the same result again. [default: new]")
@click.option(
    "--compare",
    multiple=True,
    metavar="FILE|CHANGE",
    help="Play a variant on the same seeds: another file, or changes such as options.NAME=VALUE "
    "and ID.sheet.FIELD=VALUE. May be repeated.",
)
@click.option(
    "--policy",
    type=click.Choice(get_args(Policy)),
    default="sensible",
    show_default=True,
    help="Plays each combatant who has no `bot` in the file.",
)
@click.option(
    "--max-rounds",
    type=click.IntRange(1, 10_000),
    default=100,
    show_default=True,
    help="A longer fight is cut off, and counted as such.",
)
@click.option("--cores", type=click.IntRange(1, 256), help="Processes to play in. [default: all cores]")
@click.option(
    "--export",
    "run",
    type=click.IntRange(1),
    metavar="RUN",
    help="Print the log of this one run, in place of the report; with --compare, the variant's.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def command(
    encounter: Path,
    runs: int | None,
    precision: float | None,
    seed: int | None,
    compare: Sequence[str],
    policy: Policy,
    max_rounds: int,
    cores: int | None,
    run: int | None,
    as_json: bool,
) -> None:
    """Play ENCOUNTER (JSON, YAML or TOML) many times, and report who wins, falls and dies."""
    if run and seed is None:
        raise click.UsageError("--export needs the --seed of the simulation that the run belongs to.")
    if precision is not None and isnan(precision):  # which no range keeps out
        raise click.BadParameter("nan is not a number of points.", param_hint="--precision")
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    try:
        baseline = _scenario(encounter, policy, max_rounds)
        variant = _variant(baseline, compare) if compare else None
    except Refusal as refusal:
        raise BadInput(printable(refusal.detail)) from None
    scenarios = [PreparedScenario(scenario) for scenario in (baseline, variant) if scenario]
    warnings = [warning.detail for prepared in scenarios for warning in prepared.warnings()]
    for warning in dict.fromkeys(
        [*(it for prepared in scenarios for it in skill_warnings(prepared.starting_state())), *warnings]
    ):
        click.echo(printable(f"Warning: {warning}"), err=True)
    if run:
        click.echo(b"".join(log_of_run(variant or baseline, seed, run)), nl=False)
        return
    plan = Plan(
        baseline=baseline, variant=variant, runs=most_runs(runs, precision), seed=seed, precision=precision
    )
    result = report(plan, _play(plan, cores or cores_available()))
    if as_json:
        click.echo(printable_json(msgspec.json.format(msgspec.json.encode(result))))
    else:
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # a name need not fit the terminal's encoding
        Console(highlight=False).print(*rendered(result), sep="\n")


def _scenario(path: Path, policy: Policy, max_rounds: int) -> Scenario:
    file = EncounterFile.load(path)
    scenario = Scenario(start=file.encounter, policy=policy, max_rounds=max_rounds)
    with file.locating_errors():
        PreparedScenario(scenario).starting_state()
    return scenario


def _variant(baseline: Scenario, compare: Sequence[str]) -> Scenario:
    changes = [text for text in compare if "=" in text and not Path(text.partition("=")[0]).parent.name]
    files = [Path(text) for text in compare if text not in changes]
    if len(files) > 1:
        raise click.UsageError("--compare takes one file, and any number of changes.")
    variant = _scenario(files[0], baseline.policy, baseline.max_rounds) if files else baseline
    if not changes:
        return variant
    combat = PreparedScenario(variant).opening.combat
    try:
        variant = msgspec.structs.replace(variant, changes=_correction(changes, combat))
        PreparedScenario(variant).starting_state()
    except Refusal as refusal:
        field = f" ({refusal.field.rpartition('].')[2]})" if refusal.field else ""
        detail = detail_with_hint(refusal, Correct, combat.table.ruleset)
        raise Malformed(refusal.code, f"--compare{field}: {detail}") from None
    return variant


def _correction(changes: Sequence[str], combat: AnyCombat) -> Correct:
    """`astrid.sheet.armour=12` as the game master's correction that makes it so."""
    ids = list(combat.play.fighters)
    tree: dict[str, Any] = {}
    for change in changes:
        path, _, text = change.partition("=")
        owners = ["options", *ids]
        owner = max((o for o in owners if path.startswith(f"{o}.")), key=len, default=None)
        if owner is None:
            hint = suggestion(path.partition(".")[0], owners) or f" The ids are {', '.join(ids)}."
            raise Malformed("malformed", f"Write `{path}` as options.NAME or ID.FIELD.{hint}")
        _put(tree, [owner, *path.removeprefix(f"{owner}.").strip().split(".")], read_yaml(text))
    options = tree.pop("options", {})
    items = [{**change, "combatant": id} for id, change in tree.items()]
    correction = {"reason": "variant", "options": options, "items": items}
    return read(coerced(correction, Correct, combat.table.ruleset), Correct)


def _put(tree: dict[str, Any], path: list[str], value: object) -> None:
    """Set the value at `path`, beside what earlier changes set. A null stays, for the correction to use."""
    name, *rest = path
    if not rest and isinstance(value, dict) and isinstance(tree.get(name), dict):
        tree[name] = tree[name] | value
    elif not rest:
        tree[name] = value
    else:
        if not isinstance(tree.get(name), dict):
            tree[name] = {}
        _put(tree[name], rest, value)


def _play(plan: Plan, cores: int) -> Tally:
    with ProcessPool(shares_of(plan, cores)) as pool, ProgressBar("Fighting", plan.runs) as bar:
        try:
            for count in counted(plan, pool):
                bar.update(count.tally.runs, count.goal)
        except ProcessPoolLost as error:
            raise click.ClickException(str(error)) from None
    if not count.precise:
        click.echo(f"Warning: --runs {plan.runs} is too few for --precision {plan.precision:g}.", err=True)
    return count.tally
