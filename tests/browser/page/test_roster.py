"""Uploading a campaign's roster, with its preview, and downloading it."""

import pytest
from playwright.sync_api import expect

from tests.support.campaign import Campaign
from tests.support.combat import ok
from tests.support.page.axe import assert_accessible
from tests.support.page.basics import button, press
from tests.support.page.campaigns import CampaignPage, confirm, send
from tests.support.page.setting_up import enter
from tests.support.rosters import workbook


@pytest.fixture
def campaign(api):
    return Campaign(api)


@pytest.fixture
def gm(visit, campaign):
    return CampaignPage(visit(f"#token={campaign.gm_token}"))


@pytest.fixture
def saved(tmp_path):
    def save(content, name="party.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def test_the_dialog_fits_a_phone(visit, campaign):
    page = visit(f"#token={campaign.gm_token}", phone=True)
    press(page, "Upload a roster")
    assert page.get_by_role("dialog").evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")


def test_a_roster_is_previewed_and_then_imported_once(gm, campaign, saved, mishap):
    ok(campaign.patch("characters/bjorn", damage=10))
    seq = campaign.state()["seq"]
    file = saved("name;preset;hp;weapons.sword.quality;player\nBjörn;;35;4;Ben\nUlf;bandit;;;\n")
    preview = gm.choose_roster(file)
    expect(preview.get_by_role("row", name="Björn").get_by_role("listitem")).to_have_text(
        ["HP: 30 → 35", "Weapons, sword, quality: none → 4", "Wounds stay, which leaves 25 / 35 HP."]
    )
    expect(preview.get_by_role("group", name="Warnings")).to_contain_text("player")
    assert campaign.state()["seq"] == seq
    send(gm.page, mishap, "Import")
    expect(gm.page.get_by_text("1 added and 1 updated.")).to_be_visible()
    expect(gm.character("Björn")).to_contain_text("25 / 35 HP")
    assert list(campaign.characters()) == ["astrid", "bjorn", "bandit", "ulf"]


def test_a_bad_file_is_pointed_out_and_can_be_chosen_again_once_mended(gm, saved):
    preview = gm.choose_roster(saved("name,preset,hp\nUlf,knigt,\nYlva,knight,many\n"))
    expect(preview.get_by_role("row")).to_contain_text(["Row", "Did you mean “knight”?", "hp (C3)"])
    expect(button(preview, "Import")).to_be_disabled()
    assert_accessible(gm.page)
    gm.choose_roster(saved(b"", "empty.csv"))
    expect(preview.get_by_role("alert")).to_contain_text("The file is empty.")
    gm.choose_roster(saved(bytes(5_000_000), "map.png"))
    expect(preview.get_by_role("alert")).to_have_text("This file is too large to be a roster.")
    gm.choose_roster(saved("name,preset,hp\nUlf,knight,\nYlva,knight,12\n"))
    expect(preview).to_contain_text("2 to add.")
    assert_accessible(gm.page)


def test_the_page_asks_for_what_a_file_does_not_say(gm, saved):
    preview = gm.choose_roster(saved("name,preset\nÅsa,knight\n".encode("windows-1252")))
    enter(preview, {"Alphabet": "Western European"})
    confirm(gm.page, "Import")
    expect(gm.character("Åsa")).to_be_visible()

    heading = ["name", "preset"]
    sheets = {"Heroes, old": [heading, ["Ulf", "knight"]], "Ylva's `band`": [heading, ["Ylva", "knight"]]}
    gm.choose_roster(saved(workbook(**sheets), "party.xlsx"))
    expect(preview.get_by_role("radio")).to_have_count(2)
    preview.get_by_role("radio", name="Heroes, old").click()
    expect(preview).to_contain_text("Ulf")
    preview.get_by_role("radio", name="Ylva's `band`").click()
    expect(preview).not_to_contain_text("Ulf")
    confirm(gm.page, "Import")
    expect(gm.character("Ylva")).to_be_visible()


def test_a_download_reads_back_unchanged(gm, tmp_path):
    for format in ("XLSX", "CSV"):
        with gm.page.expect_download() as download:
            press(gm.page, f"Download {format}")
        assert download.value.suggested_filename == f"The North.{format.lower()}"
        expect(gm.choose_roster(download.value.path())).to_contain_text("already has all of this")
        press(gm.page, "Cancel")
