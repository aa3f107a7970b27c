"""Free rolls on the table page."""

from playwright.sync_api import expect

from tests.support.table_page import Arranged, press


def test_a_player_answers_requests_and_sees_free_rolls_in_the_story(visit, api):
    fight = Arranged(api, dice="table")
    page = visit(fight.seat("Red", "astrid"))
    form = page.get_by_role("form", name="Free roll for Astrid")
    fight.post("roll-requests", combatants=["astrid"], expression="1d6!", needs=7, label="<b>Leap</b>")
    form.get_by_label("Faces").fill("6, 2")
    press(form, "Roll")
    expect(page.get_by_text("for “<b>Leap</b>”: 1d6! (6!, 2) = 8").first).to_be_visible()
    fight.post("roll-requests", combatants=["astrid"], expression="1d20", secret="gm")
    expect(form).to_contain_text("Roll blind.")
    press(form, "Roll")
    expect(form).to_have_count(0)
    versus = {"combatant": "bjorn", "faces": [2]}
    fight.post("free-rolls", combatant="astrid", expression="1d6", faces=[5], versus=versus)
    fight.post("free-rolls", expression="1d4 # Fall", apply={"combatant": "bjorn", "as": "blow"})
    expect(page.get_by_role("article", name="Astrid → Björn")).to_contain_text("opposed")
    expect(page.get_by_text("as a blow to Björn")).to_be_visible()
