"""The Charts tab."""

import httpx
from playwright.sync_api import expect

from tests.support.page.axe import assert_accessible
from tests.support.page.basics import Arranged, Visit, button, press, wounded_duel
from tests.support.page.mishaps import Mishap


def test_a_players_charts_hold_his_own_hp_and_everyones_damage_and_dice(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    page = visit(f"{fight.seat('Blue', 'bjorn')}&view=charts", phone=True)
    hp, damage = (page.get_by_role("region", name=name) for name in ("HP over time", "Damage taken"))
    expect(hp.get_by_role("listitem")).to_have_text(["Björn 24"])
    expect(damage.get_by_role("listitem")).to_have_text(["Astrid 0", "Björn 6"])
    expect(hp.get_by_role("img")).to_contain_text("RoundHP")
    assert hp.locator("g").get_attribute("style") == damage.locator("g").last.get_attribute("style")
    faces = "d6, at the table. 1: 0 times, 2: 0 times, 3: 5 times"
    expect(page.get_by_role("img", name=faces)).to_contain_text("Face")
    luck = round(fight.get("stats")["combatants"][0]["luck"]["net"], 1)
    expect(page.locator(".luck")).to_have_text([f"+{luck:g}", f"−{luck:g}"])
    expect(page.get_by_text("How will it end?")).to_have_count(0)
    assert_accessible(page)


def test_no_two_fighters_have_the_same_colour(visit: Visit, api: httpx.Client):
    crowd = [{"name": side, "side": side, "preset": "bandit", "count": 10} for side in ("Red", "Blue")]
    page = visit(f"{Arranged(api, combatants=crowd).gm}&view=charts")
    lines = page.get_by_role("img", name="HP over time").locator("path")
    expect(lines).to_have_count(20)
    assert len(set(lines.evaluate_all("lines => lines.map(it => getComputedStyle(it).stroke)"))) == 20


def test_the_simulation_follows_the_options_as_they_now_are(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    gm = visit(f"{fight.gm}&view=charts")
    gm.get_by_label("Fights", exact=True).select_option("200")
    gm.get_by_text("Compare with other options").click()
    gm.locator("[data-field='compare.options.critical_value'] select").select_option("twenty")
    fight.post("corrections", options={"sheets": "open"}, reason="No more secrets")
    expect(gm.locator("[data-field='compare.options.sheets'] select")).to_have_value("open")
    with gm.expect_request("**/v1/simulations") as sent:
        press(gm, "Simulate")
    assert sent.value.post_data_json["compare"] == {"options": {"critical_value": "twenty"}}
    expect(gm.get_by_text("From 200 fights")).to_be_visible()
    shares = [float(text.rstrip("%")) for text in gm.locator(".ending strong").all_inner_texts()]
    assert 196 <= sum(shares) <= 204, "the endings of both variants are all there"
    assert_accessible(gm)

    fight.exchange()
    expect(gm.get_by_text("The fight has changed since")).to_be_visible()
    expect(button(gm, "Simulate")).to_be_enabled()


def test_tactical_bots_play_to_a_precision(visit: Visit, api: httpx.Client):
    gm = visit(f"{wounded_duel(api).gm}&view=charts")
    gm.get_by_label("Fights", exact=True).select_option(label="Enough for ±5 points")
    gm.get_by_label("Everyone plays").select_option("tactical")
    with gm.expect_request("**/v1/simulations") as sent:
        press(gm, "Simulate")
    asked = sent.value.post_data_json
    assert (asked["precision"], asked["policy"], "runs" in asked) == (5, "tactical", False)
    expect(gm.get_by_text("confidence intervals")).to_be_visible()


def test_a_simulation_is_started_once(visit: Visit, api: httpx.Client, mishap: Mishap):
    gm = visit(f"{wounded_duel(api).gm}&view=charts")
    gm.get_by_label("Fights", exact=True).select_option("200")
    sent = []
    gm.on("request", lambda request: request.url.endswith("/v1/simulations") and sent.append(request))
    mishap.press(button(gm, "Simulate"))
    # A job that a restart has cut off counts as running until its lease is out.
    expect(gm.get_by_text("From 200 fights").or_(gm.get_by_role("progressbar"))).to_be_visible()
    assert len({request.headers["idempotency-key"] for request in sent}) == 1
