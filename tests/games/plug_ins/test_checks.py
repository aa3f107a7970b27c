"""Each check of `clashlog.testing` catches a game that is broken in its way, and passes sound ones."""

from dataclasses import replace

import pytest

from clashlog.testing import GameChecks
from rules.engine.plug_in.game import ruleset_of
from tests.support.plug_ins import SKIRMISH, installed

CHECKS = [name.removeprefix("test_") for name in vars(GameChecks) if name.startswith("test_")]
# A game in packages/faulty.py, the check that catches it, and what the check says.
FAULTS = [
    ("changes_state", "random_fights_run_and_fold_from_their_events", "only by emitting an event"),
    ("wrong_annotation", "random_fights_run_and_fold_from_their_events", "Annotate each field"),
    ("stalls", "random_fights_run_and_fold_from_their_events", "`next_phase` must name somebody"),
    ("short_book", "every_rule_that_is_cited_is_in_the_book", "the book lacks them"),
    ("strict_check", "what_is_listed_as_legal_is_accepted", "He is too far away"),
    ("bad_fallback", "what_is_listed_as_legal_is_accepted", "`fallback` gives"),
    ("peeks", "declarations_stay_secret", "must not read `play.intents`"),
    ("shows_hp", "exact_hp_stays_secret", "depends on a foe's exact HP"),
    ("lists_hidden", "a_hidden_fighter_stays_secret", "shown the id of a hidden fighter"),
    ("betrays_hidden", "a_hidden_fighter_stays_secret", "in the same words"),
    ("names_hidden", "a_hidden_fighter_stays_secret", "names a hidden fighter"),
    ("changes_state", "undo_and_redo_are_exact", "When the fight is (undone|redone)"),
    ("impure", "undo_and_redo_are_exact", "played again after an undo"),
    ("catches_all", "table_dice_play_as_server_dice_do", "played with table dice"),
    ("impure", "exports_verify", "export fails"),
    ("speechless", "the_audit_tells_every_round", "no attribute 'target'"),
    ("half_odds", "odds_fit_what_happened", "add up to 1/2"),
    ("sure_odds", "odds_fit_what_happened", "gives no chance"),
    ("bad_riposte", "stats_can_be_counted", "index out of range"),
    ("impure", "a_what_if_without_changes_makes_no_difference", "comes out otherwise"),
    ("rash_bot", "bots_play_a_simulation", "sensible bot declares is refused"),
]


@pytest.fixture(scope="module", autouse=True)
def plug_ins(tmp_path_factory):
    games = {name: f"faulty:{name}" for name, _, _ in FAULTS}
    games |= {**SKIRMISH, "lucky": "variants:lucky", "bare": "variants:bare", "lost": "no_such_module:GAME"}
    with installed(tmp_path_factory.mktemp("plug-ins"), games):
        yield


def checks_of(game):
    return type("TestGame", (GameChecks,), {"game": game, "seeds": (1, 2, 3), "phases": 6})()


@pytest.mark.parametrize(("game", "check", "words"), FAULTS)
def test_a_fault_is_caught_with_its_seed(game, check, words):
    with pytest.raises(Exception, match=words) as caught:
        getattr(checks_of(ruleset_of(game)), f"test_{check}")()
    assert "set `seeds = [" in caught.value.__notes__[-1]


def test_every_check_has_a_fault_that_it_catches():
    assert {check for _, check, _ in FAULTS} == set(CHECKS)


@pytest.mark.parametrize("game", ["skirmish", "lucky", "bare"])
def test_the_example_a_game_that_subclasses_it_and_one_of_defaults_pass(game):
    checks = checks_of(ruleset_of(game))
    for check in CHECKS:
        getattr(checks, f"test_{check}")()


@pytest.mark.parametrize(
    ("name", "words"), [("skirmish", "not the one installed"), ("lost", "No module named 'no_such_module'")]
)
def test_a_game_that_is_not_the_installed_one_is_not_passed_untested(name, words):
    with pytest.raises(AssertionError, match=words):
        checks_of(replace(ruleset_of("skirmish"), name=name)).test_exports_verify()
