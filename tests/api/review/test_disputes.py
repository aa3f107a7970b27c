import doctest
import re

import pytest
from click.testing import CliRunner

from service.cli import main
from tests.support.combat import ok, refused
from tests.support.duel import Duel
from tests.support.service import ROOT

GUIDE = ROOT / "docs" / "disputes.md"


@pytest.fixture
def duel(api):
    """Astrid hits for 9 in the second phase, and Björn's player disputes it."""
    duel = Duel(api)
    duel.phase()
    duel.phase(astrid=14, damage=(6, 5), situation={"surprise": True})
    contest = duel.contests()[1]["id"]
    duel.dispute = ok(duel.post("disputes", duel.blue["token"], contest=contest, note="I saw her"))["id"]
    duel.ruling = f"disputes/{duel.dispute}/ruling"
    return duel


def followed(duel, token=None):
    [dispute] = ok(duel.get("rounds/1", token))["disputes"]
    assert ok(duel.get("disputes", token))["items"] == [dispute]
    return [line["type"] for line in dispute["ruling"]["followed"]]


def test_the_guide_runs_as_written(service, monkeypatch):
    monkeypatch.setenv("CLASHLOG_URL", service.url)
    monkeypatch.setenv("CLASHLOG_API_KEY", service.key)
    session = "\n".join(re.findall(r"```pycon\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL))
    guide = doctest.DocTestParser().get_doctest(session, {}, GUIDE.name, str(GUIDE), 0)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(guide, clear_globs=False)
    guide.globs["api"].close()
    assert result.attempted
    assert not result.failed


def test_a_dispute_is_open_until_it_is_ruled_on_once(duel):
    [dispute] = ok(duel.get("disputes", duel.red["token"], status="open"))["items"]
    assert (dispute["by"], dispute["round"], dispute["ruling"]) == (duel.blue["id"], 1, None)
    refused(duel.post(duel.ruling, duel.blue["token"], verdict="undone"), 403)
    ok(duel.post(duel.ruling, verdict="stands", note="She was behind the cart"))
    assert (followed(duel), duel.hp()) == ([], (30, 21))
    assert ok(duel.get("disputes", status="open"))["items"] == []
    refused(duel.post(duel.ruling, verdict="stands"), 409, "already_ruled")


def test_a_correction_follows_its_ruling(duel):
    ok(duel.post(duel.ruling, verdict="corrected", changes=[{"combatant": "bjorn", "heal": 9}]))
    ok(duel.correct("bjorn", damage=1))
    assert duel.hp() == (30, 29)
    assert followed(duel) == ["corrected", "health_set"]
    assert followed(duel, duel.red["token"]) == ["corrected"]


def test_undone_goes_back_to_the_disputed_contest_s_phase(duel):
    ok(duel.post(duel.ruling, verdict="undone"))
    assert (duel.hp(), duel.moment(), followed(duel)) == ((30, 30), (1, 2), ["undone"])


def test_a_spectator_disputes_a_round_and_it_is_undone_whole(api):
    duel = Duel(api)
    duel.phase()
    id = ok(duel.post("disputes", duel.seat()["token"], round=1, note="Too dark to fight"))["id"]
    ok(duel.post(f"disputes/{id}/ruling", verdict="undone", undo={"dice": "fresh"}))
    assert duel.moment() == (1, 1)


@pytest.mark.parametrize(("how", "first"), [("replay", "undone"), ("difference", "corrected")])
def test_a_what_if_is_applied_as_the_ruling_and_the_log_verifies(duel, how, first, tmp_path):
    what_if = {
        "round": 1,
        "situations": [{"combatant": "astrid", "phase": 2, "situation": {"surprise": False}}],
    }
    what_if |= {"seq": duel.what_if(**what_if)["seq"], "apply": how}
    answer = ok(duel.post(duel.ruling, verdict="corrected", what_if=what_if))
    assert {event["dispute"] for event in answer["events"] if event["type"] == "commanded"} == {duel.dispute}
    assert (duel.hp(), duel.moment(), followed(duel)[0]) == ((30, 30), (2, 1), first)
    ok(duel.post("close"))
    for token in (None, duel.red["token"]):
        (tmp_path / "log").write_bytes(duel.get("export", token).content)
        verified = CliRunner().invoke(main, ["verify", str(tmp_path / "log")])
        assert verified.exit_code == 0, verified.output


def test_a_ruling_that_cannot_be_carried_out_leaves_the_dispute_open(duel):
    seq = duel.state()["seq"]
    for body, field in [
        ({"verdict": "corrected"}, "changes"),
        ({"verdict": "stands", "undo": {}}, "undo"),
        ({"verdict": "corrected", "changes": [{"combatant": "nobody", "heal": 1}]}, "changes[0].combatant"),
        ({"verdict": "corrected", "what_if": {"round": 1}}, "what_if.apply"),
        ({"verdict": "corrected", "what_if": {"round": 1, "apply": "replay", "seq": 5}}, "what_if.seq"),
        ({"verdict": "undone", "undo": {"to": seq + 1}}, "undo.to"),
    ]:
        response = duel.post(duel.ruling, **body)
        assert (response.is_client_error, response.json()["field"]) == (True, field)
    refused(duel.post("disputes/d1/ruling", verdict="stands"), 404)
    refused(duel.post("disputes", note="What?"), 400)
    refused(duel.post("disputes", note="What?", round=9), 422)
    refused(duel.post("disputes", note="What?", contest="2"), 404)
    assert duel.state()["seq"] == seq
