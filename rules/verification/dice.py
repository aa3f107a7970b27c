"""Checks that each roll is the one that the seed gave. Public events suffice, so any seat can run it.

Right faces are not enough: a server free to choose a roll's key or epoch could try one after another until it
liked the result. So both are worked out here from the log, and the roll must have used them.
"""

import re
from collections import Counter

from events.log import play as p
from events.log import table as t
from events.log.base import Event
from events.log.chain import commitment_to, digest, encode
from events.log.free_rolls import AnyRoll, FreeRolled, RollRevealed
from projections.state import free_keys
from projections.state.combat import Epoch
from projections.state.epochs import epoch_for
from projections.state.evolve import begin, evolve
from projections.state.fold import States, go_back, restored_seq, restored_seqs
from projections.state.prompts import roll_key
from projections.state.timeline import stands, voided_by
from rules.dice.keyed import derive
from rules.verification.log import LogUnderCheck
from rules.verification.report import Check, CheckFailed, Status, counted
from rules.verification.working import check_working

# Folding only these gives the round, the phase, its rolls and its epoch. None needs a fighter's state.
_DICE_EVENTS = (
    *(t.SeedCommitted, t.EntropyAdded, t.Undone, t.Redone, t.Forked),
    *(p.RoundBegan, p.PhaseBegan, p.Locked, p.Decided, p.RollAsked, p.Rolled, FreeRolled),
)
_SEED = re.compile(r"(?:[0-9a-f]{2})+")
_COUNT = re.compile(r"[1-9][0-9]{0,8}")


def check_dice(log: LogUnderCheck) -> Check:
    """Check every roll's key, epoch and faces, and every seed against its commitment."""
    checker = _DiceChecker(log)
    try:
        checker.run()
    except CheckFailed as failure:
        return failure.as_check(log)
    return checker.result()


def _is_same_roll(origin: AnyRoll, roll: AnyRoll) -> bool:
    """Whether `roll` can take the place of `origin`. With amended faces it may throw other dice."""
    is_amended_expression = roll.source == "table" and roll.expression is not None
    return origin.key == roll.key and (origin.dice == roll.dice or is_amended_expression)


class _DiceChecker:
    """Follows the log's dice events in order, knowing the seeds that are revealed later."""

    def __init__(self, log: LogUnderCheck) -> None:
        self.log = log
        opened = log.event(2)
        assert isinstance(opened, t.Opened)
        self.combat = begin(opened, 0)
        self.past: States = {}
        seeds = [e.seed for e in log.key_events if isinstance(e, t.SeedRevealed) and _SEED.fullmatch(e.seed)]
        self.seeds = {commitment_to(seed): seed for seed in seeds}
        self.epochs: dict[int, Epoch] = {}  # by the seq at which each began
        self.shown: set[int] = set()  # the seqs of withheld rolls that were revealed
        self.revealed: set[str] = set()
        self.forks: dict[str, t.Forked] = {}  # by the commitment whose seed stayed with the origin
        self.server_rolls: set[int] = set()  # the seqs of rolls from a seed, carried or not
        self.overruled: list[int] = []  # the seqs of rolls that amend one of those
        self.derived = self.carried = self.carried_unseen = 0
        self.unchecked: Counter[str] = Counter()  # server rolls, by the commitment that was never opened

    def run(self) -> None:
        wanted = restored_seqs(self.log.key_events)
        for seq in range(2, self.log.length + 1):
            self.log.on_event(seq)
            if event := self.log.event(seq):
                self._check(event)
                self._apply(event)
            if seq in wanted:
                self.past[seq] = self.combat.copy()

    def _apply(self, event: Event) -> None:
        combat = self.combat
        if (back := restored_seq(event)) is not None:
            go_back(combat, self.past[back], event)
        if isinstance(event, _DICE_EVENTS):
            evolve(combat, event)
            self.epochs[combat.table.epoch.seq] = combat.table.epoch
        elif isinstance(event, p.Hid):
            combat.play.declarers = tuple(id for id in combat.play.declarers if id != event.combatant)

    def _check(self, event: Event) -> None:
        table = self.combat.table
        commitment = table.epoch.commitment
        match event:
            case t.SeedCommitted():
                if commitment and commitment not in self.revealed and not self._follows_fork(event):
                    raise CheckFailed(event.seq, "commits to a new seed without revealing the one before.")
            case t.SeedRevealed():
                if self.seeds.get(commitment) != event.seed:
                    raise CheckFailed(event.seq, "reveals another seed than the one that was committed to.")
                self.revealed.add(commitment)
            case t.Forked():
                self.forks[commitment] = event
            case t.Closed():
                if not isinstance(self.log.event(event.seq + 1), t.SeedRevealed):
                    raise CheckFailed(event.seq, "closes the combat without revealing its seed.")
            case t.Undone() if event.to not in self.past:
                raise CheckFailed(event.seq, f"goes back to {event.to}, which is not an earlier state.")
            case t.Redone():
                if event.undo - 1 not in self.past or not stands(table, event.undo):
                    raise CheckFailed(
                        event.seq, f"takes back {event.undo}, which is not an undo that stands."
                    )
            case p.Rolled() | FreeRolled():
                self._check_roll(event)
            case RollRevealed():
                self._check_reveal(event)

    def _follows_fork(self, event: Event) -> bool:
        return isinstance(self.log.event(event.seq - 1), t.Forked)

    def _check_roll(self, roll: AnyRoll) -> None:
        check_working(roll)
        table, play = self.combat.table, self.combat.play
        if isinstance(roll, FreeRolled) or free_keys.is_free(roll.key):
            self._check_free_key(roll)
            epoch = free_keys.epoch_for_key(table, roll.key)
        else:
            self._check_key(roll)
            epoch = epoch_for(table, play.round, play.phase)
        if roll.source == "server":
            self._check_server_roll(roll, epoch)
            self.server_rolls.add(roll.seq)
        elif roll.source == "carried" or roll.origin is not None:
            self._check_origin(roll)
        elif isinstance(roll, p.Rolled) and roll.key not in play.wanted and self._sees_all_of(roll.combatant):
            raise CheckFailed(
                roll.seq, "is said to be rolled at the table, but the table was not asked for it."
            )

    def _sees_all_of(self, combatant: str) -> bool:
        """Whether none of this combatant's rolls in the phase can be among the withheld events."""
        return self.log.full or combatant in self.combat.play.declarers

    def _check_key(self, roll: p.Rolled) -> None:
        play = self.combat.play
        if not play.locked:
            raise CheckFailed(roll.seq, "is rolled before the phase is locked.")
        name, count = (roll.combatant, roll.purpose, roll.against), roll.key.rpartition("/")[2]
        if not _COUNT.fullmatch(count) or roll.key != roll_key(play, *name, int(count), roll.secret):
            raise CheckFailed(roll.seq, f"has the key {roll.key!r}, which is not that of this roll.")
        if roll.key in play.rolls:
            raise CheckFailed(roll.seq, f"repeats the roll of event {play.rolls[roll.key].seq}.")
        before = roll_key(play, *name, int(count) - 1, roll.secret)
        skips = count != "1" and before not in play.rolls and before not in play.wanted
        if skips and roll.source == "server" and self._sees_all_of(roll.combatant):
            raise CheckFailed(roll.seq, f"has the key {roll.key!r}, but {before!r} was never rolled.")

    def _check_free_key(self, roll: AnyRoll) -> None:
        """Whoever sees one roll of a series sees them all, so even a seat knows which key is next."""
        secret = roll.secret if isinstance(roll, FreeRolled) else "own" if roll.audience else None
        series = free_keys.series_of(roll.combatant, roll.actor, roll.purpose, secret)
        if bool(secret) != bool(roll.audience):
            raise CheckFailed(roll.seq, "has an audience that does not fit its secrecy.")
        key = free_keys.next_key(self.combat.play, series)
        if roll.key != key and not self._keeps_past_key(roll, series):
            raise CheckFailed(roll.seq, f"has the key {roll.key!r}, but the next for this roll is {key!r}.")

    def _keeps_past_key(self, roll: AnyRoll, series: str) -> bool:
        """Whether it repeats a roll made between an undo and its redo. That draws no dice."""
        if not isinstance(roll, FreeRolled) or roll.source == "server":
            return False
        origin = self.log.event(roll.origin) if roll.origin and 0 < roll.origin < roll.seq else None
        if not isinstance(origin, FreeRolled) or origin.key != roll.key:
            return False
        return free_keys.split(roll.key)[0] == series and free_keys.is_past(self.combat.play, roll.key)

    def _check_reveal(self, reveal: RollRevealed) -> None:
        """Check that this is the roll that was logged and, if that one is withheld, its faces too."""
        roll = reveal.event
        is_earlier = 1 <= reveal.roll == roll.seq < reveal.seq
        if not is_earlier or digest(encode([roll])[0]) != self.log.entry(roll.seq).digest:
            raise CheckFailed(reveal.seq, f"reveals another roll than event {reveal.roll}.")
        if self.log.event(roll.seq) is None and roll.seq not in self.shown:
            self.shown.add(roll.seq)
            check_working(roll)
            if roll.source == "server":
                if roll.epoch not in self.epochs or roll.epoch > roll.seq:
                    raise CheckFailed(roll.seq, f"is rolled in epoch {roll.epoch}, which had not begun.")
                self._check_faces(roll, self.epochs[roll.epoch])

    def _check_server_roll(self, roll: AnyRoll, epoch: Epoch) -> None:
        if not epoch.commitment:
            raise CheckFailed(roll.seq, "is rolled before any seed was committed to.")
        if roll.epoch != epoch.seq:
            bound = "key" if free_keys.is_free(roll.key) else "phase"
            raise CheckFailed(
                roll.seq, f"is rolled in epoch {roll.epoch}; its {bound} is bound to {epoch.seq}."
            )
        if epoch.commitment in self.revealed:
            raise CheckFailed(roll.seq, "is rolled with a seed that had been revealed already.")
        self._check_faces(roll, epoch)

    def _check_faces(self, roll: AnyRoll, epoch: Epoch) -> None:
        if epoch.commitment not in self.seeds:
            self.unchecked[epoch.commitment] += 1
            return
        faces = derive(self.seeds[epoch.commitment], epoch.mix, roll.key, roll.dice)
        if faces != roll.faces:
            raise CheckFailed(roll.seq, f"shows {list(roll.faces)}, but the seed gives {list(faces)}.")
        self.derived += 1

    def _check_origin(self, roll: AnyRoll) -> None:
        if roll.origin is None or roll.origin < 1 or not voided_by(self.combat.table, roll.origin):
            raise CheckFailed(roll.seq, f"takes the place of event {roll.origin}, which no undo has voided.")
        origin = self.log.event(roll.origin)
        if origin is None:
            self.carried_unseen += 1
        elif not isinstance(origin, AnyRoll) or not _is_same_roll(origin, roll):
            raise CheckFailed(
                roll.seq, f"takes the place of event {roll.origin}, which is not the same roll."
            )
        elif roll.source == "carried":
            if origin.faces != roll.faces:
                was = f"event {origin.seq}, from which it is carried, shows {list(origin.faces)}"
                raise CheckFailed(roll.seq, f"shows {list(roll.faces)}, but {was}.")
            self.carried += 1
            if origin.seq in self.server_rolls:
                self.server_rolls.add(roll.seq)
        elif origin.seq in self.server_rolls:
            self.overruled.append(roll.seq)

    def result(self) -> Check:
        limits = [self._why_unchecked(commitment, rolls) for commitment, rolls in self.unchecked.items()]
        if self.carried_unseen:
            limits.append(f"Taken over from withheld events: {counted(self.carried_unseen, 'roll')}.")
        limits += (f"Event {seq} replaces the server's faces by hand." for seq in self.overruled)
        total = self.derived + self.unchecked.total()
        summary = f"Server rolls that follow from a committed seed: {self.derived:,} of {total:,}."
        if self.carried:
            summary += f" Carried over an undo unchanged: {self.carried:,}."
        status: Status = "partial" if limits else "passed"
        if not self.log.full:
            limits.append(
                "Secret rolls and a hidden combatant's, if there are any, are among the withheld events."
            )
        return Check(status, summary, tuple(limits))

    def _why_unchecked(self, commitment: str, rolls: int) -> str:
        if forked := self.forks.get(commitment):
            origin = forked.origin
            return (
                f"Not checkable here: {counted(rolls, 'roll')} from before the fork. Verify the export of "
                f"{origin.combat} with the receipt {origin.receipt}."
            )
        return f"Not checkable yet: {counted(rolls, 'roll')} under a seed that has not been revealed."
