"""`POST /v1/dice`, and the process behind it."""

import asyncio
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from fractions import Fraction
from types import SimpleNamespace

import msgspec
import pytest

from rules.dice.language import parse
from service.dice.client import MAX_WAITING, CalculatorClient
from service.runtime.overload import TooMany
from tests.support.combat import Combat, ok, refused


def ask(api, expression, **fields):
    return api.post("/v1/dice", json={"expression": expression, **fields})


def test_it_gives_the_canonical_form_and_the_chance_of_each_total(api):
    odds = ok(ask(api, "/r 2W6 + @Skills.Sword # Parry", values={"skills": {"sword": 3}, "name": "A"}))
    assert [odds[it] for it in ("expression", "label", "min", "max", "mean", "rest")] == [
        *("2d6+3", "Parry"),
        *(5, 15, 10, 0),
    ]
    assert odds["outcomes"][0] == {"total": 5, "exact": "1/36", "value": 1 / 36}
    assert ok(ask(api, "4d6dl1"))["mean_exact"] == "15869/1296"


def test_the_rest_of_an_endless_list_makes_up_the_whole(api):
    odds = ok(ask(api, "8d6!"))
    assert (odds["max"], odds["mean"], odds["inexact"]) == (None, 33.6, False)
    assert 0 < Fraction(odds["rest_exact"]) == 1 - sum(Fraction(it["exact"]) for it in odds["outcomes"])


def test_odds_that_need_more_than_the_first_small_budget_are_given(api):
    odds = ok(ask(api, "300d6+@n # Meteor", values={"n": -50}))
    assert (odds["expression"], odds["label"], odds["mean"]) == ("300d6-50", "Meteor", 1000)


def test_any_token_may_ask_and_nothing_is_written(api):
    combat = Combat(api)
    seat = combat.seat()
    question = {"url": "/v1/dice", "json": {"expression": "d%"}}
    assert ok(api.post(**question, headers={"Authorization": f"Bearer {seat['token']}"}))["max"] == 100
    assert combat.state()["seq"] == seat["seq"]
    refused(api.post(**question, headers={"Authorization": ""}), 401)


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("2d6r1", "At character 4"),
        ("3d6x5", "3d6*5"),
        ("4d6k3", "`4d6kh3` or `4d6kl3`"),
        ("5d10>7", "5d10cs>7"),
        ("1d1!", "character"),
        ("1d6rr<7", "character"),
        ("6/(1d6-1)", "character"),
        ("1d20+@dx", "`@dex`"),
        ("", "character 1"),
        ("1+\n" * 300, "500 characters"),
    ],
)
def test_what_cannot_be_rolled_is_refused_with_its_place_and_a_way_out(api, expression, words):
    problem = refused(ask(api, expression, values={"dex": 1}), 422, "bad_dice")
    assert problem["field"] == "expression"
    assert words in problem["detail"]


@pytest.mark.parametrize("expression", ["500d1000", "100d100kh50", "1d1000rr<1000"])
def test_what_is_too_costly_is_refused(api, expression):
    assert "can still be rolled" in refused(ask(api, expression), 422, "too_costly")["detail"]


def test_values_are_bounded(api):
    assert refused(ask(api, "d6", values={"a": "x" * 70_000}), 413)["field"] == "values"


def test_in_a_crowd_of_costly_questions_each_is_answered_and_the_usual_ones_get_their_own_odds(api):
    expressions = [f"{'500d6kh250' if number % 2 else 'd6'}+{number}" for number in range(24)]
    with ThreadPoolExecutor(24) as pool:
        answers = list(pool.map(lambda it: ask(api, it), expressions))
    assert [ok(it)["min"] for it in answers[::2]] == list(range(1, 25, 2))
    assert {it.status_code for it in answers[1::2]} == {422, 429}


def with_calculator(scenario):
    async def run():
        async with AsyncExitStack() as on_shutdown:
            client = CalculatorClient(SimpleNamespace(on_shutdown=on_shutdown))
            pid = (await client.process()).pid
            os.kill(pid, signal.SIGSTOP)
            first = asyncio.create_task(client.odds(parse("d4")))
            await asyncio.sleep(0.05)
            await scenario(client, pid, first)
            assert msgspec.json.decode(await client.odds(parse("d6")))["mean"] == 3.5

    asyncio.run(run())


def test_the_queue_is_bounded_and_a_dead_process_is_replaced():
    async def scenario(client, pid, first):
        waiting = [asyncio.create_task(client.odds(parse("d6"))) for _ in range(MAX_WAITING)]
        await asyncio.sleep(0)
        with pytest.raises(TooMany):
            await client.odds(parse("d6"))
        assert not any(it.done() for it in waiting)
        assert {type(it) for it in await asyncio.gather(*waiting, return_exceptions=True)} == {TooMany}
        os.kill(pid, signal.SIGKILL)
        with pytest.raises(RuntimeError):
            await first

    with_calculator(scenario)


def test_the_reply_to_one_who_hung_up_goes_to_nobody_else():
    async def scenario(client, pid, first):
        first.cancel()
        os.kill(pid, signal.SIGCONT)
        await asyncio.sleep(1)

    with_calculator(scenario)
