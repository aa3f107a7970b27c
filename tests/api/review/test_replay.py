import gzip
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from service.cli import main
from tests.support.duel import FIGHTERS
from tests.support.exports import exported
from tests.support.fight import Fight, do
from tests.support.games import GAMES
from tests.support.random_play import random_fight

FORMATS = ("text", "markdown", "html")


def replay(data, *options):
    return CliRunner().invoke(main, ["replay", "-", *options], input=data, catch_exceptions=False)


def disputed_fight(name="Björn"):
    """Björn takes 9; that is disputed and undone, and he takes 4."""
    fight = Fight("malleus", [FIGHTERS[0], {**FIGHTERS[1], "name": name}])
    fight.seat = fight.send("add_seat", name="Red", combatants=["astrid"])[1].seat
    start = fight.combat.seq
    blows = {"astrid": [do("attack", "bjorn")], "bjorn": [do("attack", "astrid")]}
    dice = {"astrid attack bjorn": 10, "bjorn attack astrid": 19}
    fight.phase({**dice, "astrid damage bjorn": [6, 5]}, **blows)
    dispute = fight.send("raise_dispute", fight.seat, round=1, note=f"{name} was cocked")[1].dispute
    fight.send("rule_on_dispute", dispute=dispute, verdict="undone", note="Roll again")
    fight.send("undo", to=start, reason=name)
    fight.phase({**dice, "astrid damage bjorn": [3, 3]}, **blows)
    return fight


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("format", FORMATS)
def test_a_report_has_the_voided_blow_the_dispute_and_the_blow_that_stands(format):
    report = replay(exported(disputed_fight()), "--round", "1", "--format", format).stdout
    assert report.index("takes 9 damage") < report.index("takes 4 damage")
    for phrase in ("voided by the game master", "Ruling: undone", "26/30", "M45"):
        assert phrase in report
    assert "Set-up" not in report


@pytest.mark.parametrize("format", FORMATS)
def test_a_seat_s_export_is_told_without_the_foe_s_hit_points(format):
    fight = disputed_fight()
    report = replay(exported(fight, fight.seat), "--format", format).stdout
    assert "Björn takes 4 damage" in report
    assert "as Red saw it" in report
    assert "26 HP" not in report
    assert "26/30" not in report


@pytest.mark.parametrize(
    "name", ["<img src=x> & [a](b) *c* | `d` ~~e~~ https://example.com", "1. # x", "- 李"]
)
def test_a_name_stays_text(name):
    log = exported(disputed_fight(name))
    page = Page(replay(log, "--format", "html").stdout)
    assert f"{name} takes 4 damage" in page.text
    assert not page.attributes & {"src", "href"}
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    post = Page(markdown.render(replay(log, "--format", "markdown").stdout))
    assert f"{name} takes 4 damage" in post.text
    assert not post.tags & {"img", "a", "em", "code", "ol"}


def test_a_name_cannot_steer_the_terminal():
    report = replay(exported(disputed_fight("Bj\x1b]0;x\x07\nörn\u202e"))).stdout
    assert all(line.isprintable() for line in report.split("\n"))


@pytest.mark.parametrize("game", GAMES)
def test_random_fights_are_told_in_every_format(game):
    for seed in range(4):
        fight = random_fight(game, seed, fighters=4, phases=25)
        for format in FORMATS:
            assert f"Round {fight.play.round}" in replay(exported(fight), "--format", format).stdout


def test_a_saved_again_file_reads_the_same(tmp_path):
    log = exported(disputed_fight())
    (tmp_path / "log.gz").write_bytes(gzip.compress(b"\xef\xbb\xbf" + log.replace(b"\n", b"\r\n\r\n")))
    assert CliRunner().invoke(main, ["replay", str(tmp_path / "log.gz")]).stdout == replay(log).stdout


def test_a_missing_round_and_a_changed_log_get_one_line():
    log = exported(disputed_fight())
    for result, cause in [
        (replay(log, "--round", "5"), "no round 5"),
        (replay(log.replace(b'"faces":[6,5]', b'"faces":[6,6]')), "does not match its hash"),
    ]:
        assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
        assert cause in result.stderr


@pytest.mark.parametrize("format", FORMATS)
def test_a_report_has_effects_and_notes_as_text_and_a_seats_has_no_secret_ones(format):
    fight = disputed_fight()
    fight.send("add_effect", combatant="bjorn", name="<b>burning</b>", rounds=3, each_round={"damage": 2})
    fight.send("add_effect", combatant="astrid", name="cursed", secret=True)
    fight.send("add_note", text="Smoke rises.")
    fight.send("advance")
    full, seats = (replay(exported(fight, it), "--format", format).stdout for it in (None, fight.seat))
    assert ("cursed" in full, "cursed" in seats, "Smoke rises" in seats) == (True, False, True)
    assert seats.count("burning") == 4  # put on, one burn, and the standings of two rounds
    assert format == "text" or "<b>burning" not in seats
