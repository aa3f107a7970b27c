"""The commands of one request, decided one after another and appended together or not at all."""

import secrets
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime
from random import Random

import structlog

from events.log.base import Event
from events.log.chain import GENESIS, Record, chained, commitment_to, salted
from events.log.commands import AnyCommand
from events.log.values import GM
from events.refusal import Refusal
from events.store import Pages
from projections.state.combat import AnyCombat, Seat
from rules.bots.autopilot import next_move
from rules.commands.authority import authorise
from rules.commands.history import goes_back_to
from rules.dice.keyed import DiceSource, KeyedDice, WatchedDice
from rules.engine.decide import Decision, decide
from rules.engine.emitter import CommandMetadata
from service.combat.limits import MAX_EVENTS, RESERVE, require_room
from service.combat.repository import CombatRepository, LoadedCombat

# When nobody but bots and standing orders is left to play, they stop here until the game master advances.
UNATTENDED_ROUNDS = 10
UNATTENDED_EVENTS = 1000

_bot_random = Random()


def now() -> str:
    """The time in UTC as the log holds it, such as `2025-01-31T19:30:00.250Z`."""
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def seeds_in(combat_secrets: dict[str, str]) -> dict[str, str]:
    """The dice seeds among a combat's secrets, by their commitments."""
    return {field[5:]: seed for field, seed in combat_secrets.items() if field.startswith("seed:")}


class UnitOfWork:
    """The pending events and secrets of one request, and the state that they lead to.

    `loaded` is the stored combat that it builds on, or None for a new one. It rolls the combat's committed
    dice unless it is given other `dice`.
    """

    def __init__(
        self,
        combats: CombatRepository,
        loaded: LoadedCombat | None,
        seat: Seat | None,
        dice: DiceSource | None = None,
    ) -> None:
        self.combats = combats
        self.loaded = loaded
        self.seat = seat
        self.time = now()
        self.events: list[Event] = []
        self.new_secrets: dict[str, str] = {}
        self.quota: int | None = None  # the length to which its owner's quotas hold the log
        self.inherited: Pages | None = None
        self.head = loaded.head if loaded else GENESIS
        self._seeds = seeds_in(loaded.secrets) if loaded else {}
        self.dice = WatchedDice(dice or KeyedDice(self._seeds))
        self._combat = loaded.combat if loaded else None

    @property
    def combat(self) -> AnyCombat:
        """The state after the commands decided so far."""
        assert self._combat, "a new combat has no state until its first command"
        return self._combat

    @property
    def seed(self) -> str:
        """The seed of the current dice epoch."""
        return self._seeds[self.combat.table.epoch.commitment]

    def new_seed(self) -> str:
        """Generate a seed to be stored with the events, and return its commitment."""
        seed = secrets.token_hex(32)
        commitment = commitment_to(seed)
        self._seeds[commitment] = self.new_secrets[f"seed:{commitment}"] = seed
        return commitment

    def inherit(self, combat: AnyCombat, head: str, pages: Pages) -> None:
        """Begin a new combat with another's log up to `head`. The pages are read when it is stored."""
        self._combat, self.inherited, self.head = combat, pages, head

    async def run_plan(self, plan: Callable[["UnitOfWork"], Awaitable[object]]) -> None:
        """Run `plan`, which decides the request's commands.

        A refusal propagates only until a die is drawn. After that the commands decided so far are kept, since
        a refusal would reveal a roll that is in no log.
        """
        try:
            await plan(self)
        except Refusal as refusal:
            if not (self.dice.drawn and self.events):
                raise
            structlog.get_logger().warning(
                "request_cut_short", combat=self.combat.table.id, code=refusal.code
            )

    async def give(self, command: AnyCommand) -> list[Event]:
        """Decide a command from the caller, after checking that the caller's seat may give it."""
        authorise(self.seat, command)
        return await self.run(command)

    async def run(
        self,
        command: AnyCommand,
        *,
        actor: str | None = None,
        repeats: int | None = None,
        dispute: str | None = None,
    ) -> list[Event]:
        """Decide a command without checking authority. The actor defaults to the caller."""
        combat = self._combat
        past = None
        if combat:
            require_room(combat, self.seat, command, ruling=dispute is not None, quota=self.quota)
        if combat and self.loaded and (seq := goes_back_to(combat, command)):
            past = await self.combats.state_at(self.loaded, seq)
        metadata = CommandMetadata(actor or (self.seat.id if self.seat else GM), self.time, repeats, dispute)
        return self._record(decide(combat, command, self.dice, metadata, past))

    def adopt(self, decisions: Sequence[Decision]) -> None:
        """Add decisions that were made elsewhere, starting from this state and using these dice."""
        for decision in decisions:
            assert decision.events[0].seq == self.combat.seq + 1
            self._record(decision)

    def play_on(self) -> None:
        """Make the moves of standing orders and bots, until a person must act or a limit is reached."""
        last_round, last_seq = self.combat.play.round + UNATTENDED_ROUNDS, self.combat.seq + UNATTENDED_EVENTS
        last_seq = min(last_seq, MAX_EVENTS - RESERVE, (self.quota or MAX_EVENTS) - 1)
        while self.combat.play.round <= last_round and self.combat.seq <= last_seq:
            move = next_move(self.combat, _bot_random)
            if move is None:
                return
            command, actor = move
            self._record(decide(self.combat, command, self.dice, CommandMetadata(actor, self.time)))

    def sealed(self) -> tuple[list[Event], list[Record]]:
        """The new events with their salts, and the hash-chained records to store for them."""
        events = salted(self.events)
        return events, chained(events, self.head)

    def _record(self, decision: Decision) -> list[Event]:
        self._combat = decision.combat
        self.events += decision.events
        return decision.events
