"""Routes for simulations: jobs that play an encounter, or a live combat from its state, many times."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import ExitStack
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Annotated

from litestar.response import Stream
from msgspec import Meta, Struct, structs

from events.log import commands as c
from events.log.chain import GENESIS
from events.log.files.export import MEDIA_TYPE, line_of
from events.log.games import game_names
from events.log.values import is_campaign
from events.refusal import Forbidden, Illegal, Malformed, Missing, within
from events.store import Store
from rules.bots.policies import require_policy
from rules.commands.typed_input.warnings import InputWarning
from rules.engine.plug_in.game import ruleset_of
from rules.simulation.report import Report
from rules.simulation.scenario import LiveStart, PreparedScenario, Scenario
from rules.simulation.tally import Plan
from service.auth.authenticator import require_gm
from service.combat.repository import LoadedCombat
from service.http.call import Call
from service.http.routing import Access, Query, route
from service.simulation.job_store import JobSpec, JobStatus, Progress, SimulationRequest, unknown
from service.simulation.jobs import Jobs
from service.simulation.tasks import log_of_run

SIMULATION = "/v1/simulations/{simulation}"
_CHUNK_BYTES = 256 * 1024


class Simulation(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A simulation job, of which `done` of `runs` have been played.

    `result` comes with the status `done`, and `error` with `failed`. With a `precision`, `runs` is an
    estimate until the job is done.
    """

    id: str
    status: JobStatus
    runs: int
    done: int
    seed: int
    combat: str | None
    seq: int | None
    result: Report | None
    error: str | None
    warnings: Annotated[tuple[InputWarning, ...], Meta(description="In the answer that starts it.")] = ()


class RunQuery(Query, frozen=True, kw_only=True):
    variant: Annotated[bool, Meta(description="The variant's run, in place of the baseline's.")] = False


@route("POST", "/v1/simulations", Access.ANY_TOKEN, answer=Simulation, status=202)
async def start_simulation(call: Call, body: SimulationRequest) -> Simulation:
    """Start a simulation.

    An `encounter` is for the operator or an `open` key, and a live `combat` for its game master.
    Poll the job until its status is `done`, `cancelled` or `failed`.
    """
    jobs, key = call.services.part(Jobs), call.identity().key
    loaded = await _admit(call, body)
    id = call.caller.derive("simulation", key)[:32] if key else secrets.token_hex(16)
    plan = None
    if not await jobs.job_store.find(id):
        seed = secrets.randbelow(1_000_000) if body.seed is None else body.seed
        seq = loaded.combat.seq if loaded else None
        spec = JobSpec(request=body, seed=seed, seq=seq, owner=call.caller.digest)
        plan = _plan(spec, LiveStart(loaded.combat, loaded.head) if loaded else None)
        await asyncio.to_thread(_check_playable, plan)
        await jobs.submit(id, spec, plan)
    spec, progress = await _find(call, id)
    if spec.request != body:
        raise Illegal("idempotency_key_reused", "That Idempotency-Key was used for another request.")
    plan = plan or await _plan_of(call, spec)
    return structs.replace(
        _as_response(id, spec, progress), warnings=await asyncio.to_thread(_warnings, plan)
    )


@route("GET", SIMULATION, Access.ANY_TOKEN, answer=Simulation)
async def get_simulation(call: Call) -> Simulation:
    """A simulation's progress or result, for whoever started it and for the operator."""
    id = call.path["simulation"]
    return _as_response(id, *await _find(call, id))


@route("DELETE", SIMULATION, Access.ANY_TOKEN, answer=Simulation)
async def cancel_simulation(call: Call) -> Simulation:
    """Cancel a simulation. One that has ended stays as it is."""
    id = call.path["simulation"]
    _, progress = await _find(call, id)
    await call.services.part(Jobs).job_store.update(id, Progress("cancelled", progress.done))
    return _as_response(id, *await _find(call, id))


@route("GET", f"{SIMULATION}/runs/{{run}}", Access.ANY_TOKEN, media_type=MEDIA_TYPE)
async def export_simulated_run(call: Call, query: RunQuery) -> Stream:
    """One run, from 1, as a log to replay, verify or import."""
    spec, progress = await _find(call, call.path["simulation"])
    request, run = spec.request, call.path["run"]
    last = progress.result.runs if progress.result else request.most_runs
    if not (run.isascii() and run.isdigit() and len(run) < 10 and 1 <= int(run) <= last):
        raise Missing("unknown_run", f"The runs are numbered 1 to {last}.")
    live_start, head = None, GENESIS
    if request.combat:
        combat, head = await call.services.combats.load(request.combat, spec.seq)
        live_start = LiveStart(combat, head)
    plan = _plan(spec, live_start)
    scenario = plan.variant if query.variant else plan.baseline
    if scenario is None:
        raise Missing("no_variant", "This simulation compares nothing.", field="variant")
    with ExitStack() as unless_sent:
        file = unless_sent.enter_context(TemporaryFile())
        await call.services.part(Jobs).export(partial(log_of_run, scenario, plan.seed, int(run), head), file)
        unless_sent.pop_all()
    return Stream(_with_history(file, call.services.store, spec), media_type=MEDIA_TYPE)


async def _with_history(run: IO[bytes], store: Store, spec: JobSpec) -> AsyncIterator[bytes]:
    """A run's log file, with the events of the combat that it started from put in after the header."""
    with run:
        run.seek(0)
        yield run.readline()
        if combat := spec.request.combat:
            async for page in store.pages(combat, 1, spec.seq):
                yield b"".join(line_of(record, shown=True) for record in page)
        while chunk := run.read(_CHUNK_BYTES):
            yield chunk
            await asyncio.sleep(0)  # Sending does not give way while the reader keeps up.


async def _admit(call: Call, request: SimulationRequest) -> LoadedCombat | None:
    """The live combat to start from, if the caller is its game master."""
    caller = call.caller
    if (request.encounter is None) == (request.combat is None):
        raise Malformed("malformed", "Give either an `encounter` or the id of a `combat`.", field="encounter")
    if request.combat is None:
        if caller.scope not in Access.OPENER.scopes:
            raise Forbidden("forbidden", f"Simulating an encounter is for {Access.OPENER.who}.")
        return None
    if (
        caller.scope not in Access.OPENER.scopes
        and caller.combat != request.combat
        and not is_campaign(caller.combat)
    ):
        raise Forbidden("game_master_only", "Only a combat's game master may simulate it.")
    await call.services.authenticator.require_reach(caller, request.combat)
    loaded = await call.services.combats.current(request.combat)
    loaded, seat = await call.services.authenticator.admit(caller, loaded)
    require_gm(seat)
    return loaded


def _plan(spec: JobSpec, live_start: LiveStart | None) -> Plan:
    request, variant = spec.request, None
    start = live_start or request.encounter
    assert start is not None
    scenario = partial(Scenario, policy=request.policy, max_rounds=request.max_rounds)
    if compare := request.compare:
        changed = compare.items or compare.options
        if not (changed or compare.encounter):
            raise Malformed("malformed", "Give an `encounter`, `options` or `items`.", field="compare")
        changes = c.Correct(reason="variant", items=compare.items, options=compare.options)
        variant = scenario(start=compare.encounter or start, changes=changes if changed else None)
    runs, precision = request.most_runs, request.precision
    return Plan(
        baseline=scenario(start=start), variant=variant, runs=runs, seed=spec.seed, precision=precision
    )


async def _plan_of(call: Call, spec: JobSpec) -> Plan:
    id = spec.request.combat
    return _plan(spec, LiveStart(*await call.services.combats.load(id, spec.seq)) if id else None)


def _warnings(plan: Plan) -> tuple[InputWarning, ...]:
    scenarios = (PreparedScenario(scenario) for scenario in (plan.baseline, plan.variant) if scenario)
    return tuple(dict.fromkeys(warning for prepared in scenarios for warning in prepared.warnings()))


def _check_playable(plan: Plan) -> None:
    """Refuse a plan that every run would refuse, before its job starts."""
    if (ruleset := plan.baseline.ruleset) in game_names():
        require_policy(ruleset_of(ruleset), plan.baseline.policy, "policy")
    with within("encounter" if isinstance(plan.baseline.start, c.Encounter) else "combat"):
        PreparedScenario(plan.baseline).starting_state()
    if plan.variant:
        with within("compare.encounter"):
            prepared = PreparedScenario(plan.variant)
        with within("compare"):
            prepared.starting_state()


async def _find(call: Call, id: str) -> tuple[JobSpec, Progress]:
    found = await call.services.part(Jobs).job_store.find(id) if id.isascii() and id.isalnum() else None
    if found is None or (call.caller.scope != "operator" and call.caller.digest != found[0].owner):
        raise unknown(id)
    return found


def _as_response(id: str, spec: JobSpec, progress: Progress) -> Simulation:
    return Simulation(
        id=id,
        status=progress.status,
        runs=progress.goal or spec.request.most_runs,
        done=progress.done,
        seed=spec.seed,
        combat=spec.request.combat,
        seq=spec.seq,
        result=progress.result,
        error=progress.error,
    )
