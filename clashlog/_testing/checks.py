"""The test class that a game's tests inherit. Each check is in a module beside this one."""

from collections.abc import Callable, Sequence
from random import Random
from typing import ClassVar

from msgspec import Struct

from clashlog._testing import bots, legal, replaying, reports, secrecy
from clashlog._testing.fight import Fight
from clashlog._testing.random_play import RandomTable, random_options, random_preset
from events.log.games import catalogue
from events.log.values import Json
from projections.state.combat import AnyCombat
from rules.engine.plug_in.game import Game

MAX_FIGHTERS = 12


class Played(Struct, frozen=True):
    """One random fight, and its state as each phase began. All checks share it, so none plays on in it."""

    seed: int
    table: RandomTable
    states: list[AnyCombat]

    @property
    def fight(self) -> Fight:
        return self.table.fight


class GameChecks:
    """The checks that any game must pass. Inherit them in a pytest class, and set `game`.

    Each check runs on one random fight for each of `seeds`, of at most `phases` phases. The fights have
    2 to 12 fighters; some have a map, table dice, or a game master who corrects things.
    """

    game: ClassVar[Game]
    seeds: ClassVar[Sequence[int]] = range(12)
    phases: ClassVar[int] = 30

    _fights: ClassVar[dict[int, Played]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._fights = {}

    def options(self, random: Random) -> Json:
        """One fight's options. By default, a random value for each flag or choice that the game adds."""
        return random_options(self.game.name, random)

    def fighter(self, random: Random) -> Json:
        """One combatant as the API takes it, less `id` and `side`. By default, a random preset."""
        return random_preset(self.game.name, random)

    def test_random_fights_run_and_fold_from_their_events(self) -> None:
        self._check(lambda played: replaying.check_folding(played.fight))

    def test_every_rule_that_is_cited_is_in_the_book(self) -> None:
        self._check(lambda played: reports.check_citations(played.table))

    def test_what_is_listed_as_legal_is_accepted(self) -> None:
        self._check(lambda played: legal.check_legal_lists(played.states))

    def test_declarations_stay_secret(self) -> None:
        self._check(lambda played: secrecy.check_secret_declarations(played.states))

    def test_exact_hp_stays_secret(self) -> None:
        self._check(lambda played: secrecy.check_secret_hp(played.states))

    def test_a_hidden_fighter_stays_secret(self) -> None:
        self._check(lambda played: secrecy.check_hidden_fighter(self._table(played.seed)))

    def test_undo_and_redo_are_exact(self) -> None:
        def check(played: Played) -> None:
            replaying.check_undo(played.fight, Random(played.seed).choice(played.states))

        self._check(check)

    def test_table_dice_play_as_server_dice_do(self) -> None:
        self._check(lambda played: replaying.check_table_dice(played.fight))

    def test_exports_verify(self) -> None:
        self._check(lambda played: replaying.check_exports(played.fight))

    def test_the_audit_tells_every_round(self) -> None:
        self._check(lambda played: reports.check_audit(played.fight))

    def test_odds_fit_what_happened(self) -> None:
        self._check(lambda played: reports.check_odds(played.fight))

    def test_stats_can_be_counted(self) -> None:
        self._check(lambda played: reports.check_stats(played.fight))

    def test_a_what_if_without_changes_makes_no_difference(self) -> None:
        self._check(lambda played: replaying.check_what_if(played.fight, played.states[0]))

    def test_bots_play_a_simulation(self) -> None:
        self._check(lambda played: bots.check_bots(played.states[0], played.seed))

    def _check(self, check: Callable[[Played], None]) -> None:
        """Run a check on every fight. Whatever is raised gets a note with the seed."""
        assert self.seeds, "`seeds` is empty, so nothing would be checked."
        _require_installed(self.game)
        for seed in self.seeds:
            try:
                played = self._played(seed)
                if played.states:
                    check(played)
            except Exception as error:
                name = type(self).__name__
                error.add_note(
                    f"The fight had seed {seed}. To play it alone, set `seeds = [{seed}]` in {name}."
                )
                raise

    def _played(self, seed: int) -> Played:
        if seed not in self._fights:
            table = self._table(seed)
            states = table.play_with_meddling(self.phases, chance=0.3 if seed % 3 == 0 else 0)
            self._fights[seed] = Played(seed, table, states)
        return self._fights[seed]

    def _table(self, seed: int) -> RandomTable:
        return RandomTable(
            self.game.name,
            seed,
            fighters=2 + seed % (MAX_FIGHTERS - 1),
            dice="table" if seed % 5 == 0 else "server",
            options=self.options,
            fighter=self.fighter,
        )


def _require_installed(game: Game) -> None:
    """The engine finds a game by its name, so any other value of that name would go untested."""
    games, broken = catalogue()
    reasons = "".join(f" {it.source} gave {it.reason}." for it in broken if it.name == game.name)
    installed = games[game.name].game if game.name in games else None
    assert installed is game, (
        f"This game is not the one installed as `{game.name}`.{reasons} Name it in the entry point group "
        "`clashlog.games` of its pyproject.toml, and run `pip install -e .`."
    )
