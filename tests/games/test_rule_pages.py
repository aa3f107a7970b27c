"""The rules reference in docs/ says what the service serves."""

import pytest

from docs.rules.generate import page, path_of
from tests.support.games import GAMES


@pytest.mark.parametrize("game", [*GAMES, "freeform"])
def test_the_rule_page_has_not_drifted_from_its_book(game):
    assert path_of(game).read_text("utf-8") == page(game), "run: python -m docs.rules.generate"
