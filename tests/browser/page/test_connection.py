"""What every screen shares: the warning when the network goes, sending across a reload, and refusals."""

import httpx
import pytest
from playwright.sync_api import Route, expect

from tests.support.page.basics import DUEL, Arranged, Visit, press
from tests.support.page.playing import choose, foes
from tests.support.service import Service
from tests.support.wiretap import Wiretap


def test_a_silent_network_is_noticed_and_what_was_missed_is_caught_up(
    visit: Visit, api: httpx.Client, service: Service
):
    fight = Arranged(api)
    with Wiretap(service.port) as network:
        page = visit()
        page.clock.install()
        page.goto(f"{network.url}/{fight.seat('Red', 'astrid')}&view=charts")
        expect(page.get_by_text("Live")).to_be_visible()
        expect(page.get_by_role("button", name="Astrid 30")).to_be_visible()
        network.is_cut = True
        fight.post("corrections", items=[{"combatant": "astrid", "hp": 7}], reason="A falling beam")
        # By the page's own clock, which then stands still: a warning that needs longer never comes.
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 10)
        expect(page.get_by_text("The connection is lost")).to_be_visible()
        expect(page.get_by_text("Live")).to_have_count(0)

        network.is_cut = False
        page.clock.resume()
        expect(page.get_by_role("button", name="Astrid 7")).to_be_visible()
        expect(page.get_by_text("The connection is lost")).to_have_count(0)


@pytest.mark.parametrize(("then", "said"), [("owl", "are mixed"), ("owls", "did go through")])
def test_an_intent_outlives_a_reload_before_its_answer(visit: Visit, api: httpx.Client, then: str, said: str):
    fight = Arranged(api)
    page = visit(f"{fight.gm}&view=verify")

    def lose_answer(route: Route) -> None:
        route.fetch()
        route.abort()

    page.route("**/entropy", lose_answer)
    page.get_by_label("Any words").fill("owl")
    press(page, "Mix them in")
    expect(page.get_by_text("No answer yet.")).to_be_visible()
    page.reload()
    page.unroute_all(behavior="ignoreErrors")
    expect(page.get_by_label("Any words")).to_have_value("owl")
    page.get_by_label("Any words").fill(then)
    press(page, "Mix them in")
    expect(page.get_by_text(said)).to_be_visible()
    assert [event["entropy"] for event in fight.events("entropy_added")] == ["owl"]


def test_a_target_who_has_left_is_not_named_by_his_id(visit: Visit, api: httpx.Client):
    fight = Arranged(api, combatants=[DUEL[0], *foes(2)])
    form = choose(visit(fight.seat("Ann", "astrid")), "Astrid", "Attack")
    expect(form).to_contain_text("→ Bandit 1")
    api.delete(f"/v1/combats/{fight.id}/combatants/b1").raise_for_status()
    expect(form.get_by_role("status")).to_have_text("That fighter is no longer here.")
