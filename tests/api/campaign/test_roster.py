"""Rosters over HTTP and from the command line."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from service.roster.limits import MAX_BYTES
from tests.support.campaign import Campaign
from tests.support.combat import ok, refused
from tests.support.rosters import EXAMPLE, workbook
from tests.support.service import clashlog


@pytest.fixture
def campaign(api):
    return Campaign(api, characters=())


@pytest.fixture
def party(campaign):
    ok(send(campaign, EXAMPLE))
    return campaign


def send(campaign, file, token=None, key=None, **query):
    return campaign.request("POST", "roster", token, key, content=file, params=query)


def counts(report):
    return report["added"], report["updated"], report["unchanged"]


def test_a_dry_run_says_what_the_import_then_does(campaign):
    seq = campaign.state()["seq"]
    rehearsed = ok(send(campaign, EXAMPLE, dry_run=True))
    assert (campaign.state()["seq"], campaign.characters(), rehearsed["receipt"]) == (seq, {}, None)
    done = ok(send(campaign, EXAMPLE))
    assert (done["items"], counts(done)) == (rehearsed["items"], (5, 0, 0))
    characters = campaign.characters()
    assert list(characters) == ["bjorn", "astrid", "brother-odo", "bandit", "old-mossback"]
    assert [characters["bjorn"][it] for it in ("name", "hp", "kind")] == ["Björn", 32, "character"]
    assert (characters["bandit"]["kind"], characters["bandit"]["side"]) == ("creature", "raiders")


def test_importing_again_updates_and_leaves_wounds_alone(party):
    ok(party.patch("characters/bjorn", damage=10))
    before = party.characters()
    assert counts(ok(send(party, EXAMPLE))) == (0, 0, 5)
    assert party.characters() == before
    report = ok(send(party, "Name;HP;Skills.Lance;Side\nBjörn;35,0;-;PARTY\n"))
    [row] = report["items"]
    assert row["changes"] == [
        {"column": "hp", "before": 32, "after": 35},
        {"column": "skills.lance", "before": 13, "after": None},
    ]
    assert (row["before"]["hp"], row["after"]["hp"], party.lost("bjorn")) == (22, 25, 10)
    assert "lance" not in party.characters()["bjorn"]["sheet"]["skills"]
    assert party.characters().keys() == before.keys()


def test_one_bad_row_keeps_all_out(party):
    seq = party.state()["seq"]
    problem = refused(send(party, "name,preset,hp\nNew,knight,\nBjörn,,many\nBo,knigt,\n"), 422, "bad_roster")
    assert [(it["row"], it["column"], it["cell"]) for it in problem["errors"]] == [
        (3, "hp", "C3"),
        (4, "preset", "B4"),
    ]
    assert party.state()["seq"] == seq


def test_importing_again_refills_no_counter(api):
    campaign = Campaign(api, characters=(), ruleset="freeform")
    file = "name,preset,counters.potions,counters.arrows\nAda,knight,3,\n"
    ok(send(campaign, file))
    fight = campaign.fight("ada", {"preset": "bandit", "side": "foes"})
    ok(fight.correct("ada", counters={"potions": 2}))
    ok(fight.post("close"))
    report = ok(send(campaign, file))
    assert (counts(report), [it["column"] for it in report["warnings"]]) == ((0, 0, 1), ["counters.potions"])
    ok(campaign.patch("characters/ada", counters={"potions": 1}))
    ok(send(campaign, file.replace("3,", "3,20")))
    assert campaign.characters()["ada"]["counters"] == {"potions": 1, "arrows": 20}


def test_a_sheet_that_does_not_fit_another_is_an_error_in_its_row(api):
    campaign = Campaign(api, characters=(), ruleset="freeform")
    [error] = refused(send(campaign, "name,preset,hp\nAda,knight,\nRat,,2\n"), 422, "bad_roster")["errors"]
    assert (error["row"], error["column"], campaign.characters()) == (3, "stats", {})


def test_a_slip_in_hp_kills_nobody(party):
    ok(party.patch("characters/bjorn", damage=10))
    [error] = refused(send(party, "name,hp\nAstrid,20\nBjörn,3\n"), 422)["errors"]
    assert (error["row"], "Heal them first" in error["detail"]) == (3, True)
    assert (party.characters()["astrid"]["hp"], party.characters()["bjorn"]["hp"]) == (26, 22)


def test_a_fight_holds_its_characters_sheets_and_no_others(party):
    party.fight("bjorn", "astrid", "bandit")
    problem = refused(send(party, "name,wits\nBjörn,3\nBandit,3\nAstrid,3\n"), 409, "in_a_fight")
    assert [it["row"] for it in problem["errors"]] == [2, 4]
    assert counts(ok(send(party, EXAMPLE.replace(",60,", ",70,")))) == (0, 1, 4)


def test_a_seat_cannot_be_left_with_a_creature(party):
    party.seat("bjorn")
    [error] = refused(send(party, "name,kind\nBjörn,creature\n"), 422)["errors"]
    assert (error["row"], error["column"]) == (2, "kind")


def test_a_retry_gets_the_first_answer_and_undoes_nothing(campaign):
    first = ok(send(campaign, EXAMPLE, key="once"))
    ok(campaign.patch("characters/bjorn", sheet={"hp": 40}))
    assert ok(send(campaign, EXAMPLE, key="once")) == first
    assert campaign.characters()["bjorn"]["hp"] == 40
    refused(send(campaign, "preset\nogre\n", key="once"), 422, "idempotency_key_reused")


def test_imports_at_the_same_moment_double_nobody(campaign):
    with ThreadPoolExecutor() as pool:
        reports = pool.map(lambda _: counts(ok(send(campaign, EXAMPLE))), range(2))
    assert sorted(reports) == [(0, 0, 5), (5, 0, 0)]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_written_roster_reads_back_here_and_in_a_new_campaign(api, party, format):
    ok(party.patch("characters/bjorn", damage=10, name="=Björn"))
    written = party.get("roster", format=format)
    assert f"roster.{format}" in written.headers["content-disposition"]
    assert counts(ok(send(party, written.content))) == (0, 0, 5)
    other = Campaign(api, characters=())
    ok(send(other, written.content))
    assert other.get("roster").content == party.get("roster").content
    assert (party.lost("bjorn"), other.lost("bjorn")) == (10, 0)


def test_a_seat_can_neither_read_nor_send_a_roster(party):
    token = party.seat("bjorn")["token"]
    refused(party.get("roster", token), 403)
    refused(send(party, EXAMPLE, token, dry_run=True), 403)


def test_a_file_that_asks_too_much_is_refused_and_the_service_goes_on(campaign):
    def corners(sheet):
        sheet.write("A1", "name")
        sheet.write("ZZ100000", 1)  # for which calamine asks for 2 GB

    refused(send(campaign, workbook(Party=corners)), 413, "roster_too_large")
    refused(send(campaign, b" " * (MAX_BYTES + 1)), 413, "body_too_large")
    assert refused(send(campaign, EXAMPLE.encode("cp1252")), 400)["field"] == "encoding"
    assert counts(ok(send(campaign, EXAMPLE.encode("cp1252"), encoding="windows-1252"))) == (5, 0, 0)


def test_the_command_line_imports_and_exports(service, campaign, tmp_path):
    def roster(*arguments):
        return clashlog("roster", *arguments, "--url", service.url, "--key", campaign.gm_token)

    (tmp_path / "bad.csv").write_text("name,preset,hp\nAda,knight,x\nBo,knight,y\n")
    bad = roster("import", tmp_path / "bad.csv")
    assert (bad.returncode, bad.stderr.count("is not a whole number")) == (1, 2)
    imported = roster("import", "examples/roster.csv").stdout
    assert imported.startswith("Row 2: added the character Björn (bjorn)\n")
    assert roster("export", tmp_path / "party.xlsx").returncode == 0
    assert "--force" in roster("export", tmp_path / "party.xlsx").stderr
    ok(campaign.patch("characters/bjorn", sheet={"wits": 3}))
    assert roster("import", tmp_path / "party.xlsx", "--dry-run").stdout.splitlines() == [
        "Row 2: updated the character Björn (bjorn)",
        "  wits: 3 -> 11",
        "Dry run, so nothing was written: 0 added, 1 updated, 4 unchanged.",
    ]
