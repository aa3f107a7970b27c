"""docs/adding-a-game.md shows the example as it is, and the example is small and needs nothing private."""

import re
import sys

from clashlog import game, testing
from tests.support.plug_ins import EXAMPLE
from tests.support.service import ROOT

GUIDE = (ROOT / "docs/adding-a-game.md").read_text("utf-8")
SOURCES = {
    str(path.relative_to(EXAMPLE)): path.read_text("utf-8")
    for path in (*EXAMPLE.glob("*.py"), *EXAMPLE.glob("skirmish/*.py"))
}


def listings(language):
    return dict(re.findall(rf"`(\S+)`:\n\n```{language}\n(.*?)```", GUIDE, re.DOTALL))


def test_the_guide_lists_all_of_the_examples_code_and_no_other():
    assert listings("python") == SOURCES
    assert GUIDE.count("```python") == len(SOURCES)


def test_the_guide_lists_the_start_of_each_data_file():
    assert len(listings("toml")) == 3
    for name, text in listings("toml").items():
        assert (EXAMPLE / name).read_text("utf-8").startswith(text)


def test_the_guide_has_every_public_name():
    assert [name for name in (*game.__all__, *testing.__all__) if not re.search(rf"`{name}\b", GUIDE)] == []


def test_the_example_has_at_most_200_lines():
    assert sum(len(source.splitlines()) for source in SOURCES.values()) <= 200


def test_the_example_imports_only_the_public_modules():
    imported = set(re.findall(r"^ *(?:from|import) ([\w.]+)", "".join(SOURCES.values()), re.MULTILINE))
    foreign = {it for it in imported if it.partition(".")[0] not in {"skirmish", *sys.stdlib_module_names}}
    assert foreign == {"clashlog.game", "clashlog.testing", "msgspec"}


def test_the_engine_names_no_game():
    """Only the demo fight has to be of some game."""
    naming = [
        str(path.relative_to(ROOT))
        for package in ("events", "projections", "rules", "clashlog", "service")
        for path in (ROOT / package).rglob("*")
        if path.suffix in (".py", ".js") and re.search(r"(?i)malleus|rogues", path.read_text("utf-8"))
    ]
    assert naming == ["service/admin/demo.py"]
