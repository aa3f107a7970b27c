import re
from html.parser import HTMLParser

import pytest

from tests.support.analyst import Numbered, run, save
from tests.support.combat import DUEL


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(file.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, text):
        self.texts.append(text)

    def after(self, text):
        return self.texts[self.texts.index(text) + 1 :]


def report(source, file, *flags):
    run("stats", source, "--report", file, *flags)
    return Page(file)


def test_the_page_shows_the_answers_and_needs_nothing_else(tables, answers, counts, tmp_path):
    page = report(tables, tmp_path / "report.html")
    assert "svg" in page.tags
    assert page.tags.isdisjoint({"script", "link", "img"})
    assert page.attributes.isdisjoint({"src", "href"})
    assert not re.search(r"url\(|@import", "".join(page.texts))
    assert page.after("Fights")[0] == str(len({it.family for it in counts}))
    for it in answers["players"]:
        rate = f"{it['win_rate']:.0%}", f"{100 * it['win_low']:.0f}–{it['win_high']:.0%}"
        assert page.after(it["player"])[:3] == [f"{it['won']} of {it['fights']} fights", *rate]
    best = answers["fighters"][0]
    assert page.after("Most damage")[:2] == [best["name"], f"{best['dealt']:,} dealt"]
    assert page.texts.count("Choice against choice") == 3
    assert page.texts.count("What acting first is worth") == 2


def test_users_text_stays_text(tmp_path):
    name = '</bdi><script>alert("Győző")</script>&amp;'
    fight = Numbered(1, [DUEL[0] | {"name": name}, DUEL[1]], tags=["<img src=x>"])
    fight.send("add_seat", name="<img src=x onerror=alert(1)>", combatants=["astrid"])
    fight.exchange()
    page = report(save(tmp_path / "logs", fight), tmp_path / "report.html", "--tag", "<img src=x>")
    assert {name, "<img src=x onerror=alert(1)>"} <= set(page.texts)
    assert page.tags.isdisjoint({"script", "img"})


def test_a_page_without_fights_says_why_and_can_be_written_again(tmp_path):
    logs = save(tmp_path / "logs", Numbered(1, tags=["demo"]))
    page = report(logs, tmp_path / "report.html")
    assert "There is no fight to report on." in page.texts
    assert "Demo combats are left out; --include-demo counts them." in page.texts
    assert "The dice" in report(logs, tmp_path / "report.html", "--include-demo").texts


def test_a_log_is_not_overwritten_for_want_of_a_file_name(tmp_path):
    first, second = sorted(save(tmp_path, Numbered(1), Numbered(2)).iterdir())
    before = first.read_bytes()
    assert "no HTML page" in run("stats", "--report", first, second, status=2).stderr
    assert first.read_bytes() == before


@pytest.mark.parametrize(
    ("file", "flags", "complaint"),
    [("nowhere/a.html", (), "no folder"), ("", (), "is a directory"), ("a.html", ("--json",), "takes no")],
)
def test_a_mistake_is_explained(file, flags, complaint, tmp_path):
    logs = save(tmp_path / "logs", Numbered(1))
    assert complaint in run("stats", logs, "--report", tmp_path / file, *flags, status=2).stderr
