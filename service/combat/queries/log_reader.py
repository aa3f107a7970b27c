"""Queries on a log. Each reads only the parts that it needs, so its cost does not grow with history."""

from collections.abc import AsyncIterator, Callable, Iterable, Sequence

from msgspec import json, structs

from events.log.base import Event, PlayEvent
from events.log.play import Contested
from events.log.table import Commanded
from events.log.values import Sheet
from events.refusal import Missing
from projections.audit.contests import AuditedRoll, Contest, audit
from projections.audit.disputes import DisputeRecord, disputes
from projections.audit.event_index import EventIndex, cited
from projections.audit.rounds import Phase, Round, VoidedSpan, rounds
from projections.audit.telling import TellingIndex
from projections.state.combat import AnyCombat, Dispute, Seat
from projections.state.timeline import all_spans, spans_of_round
from projections.views.campaign import known_to
from projections.views.shapes import CombatView, DeclarePrompt
from projections.views.visibility import view, viewer_at
from rules.odds.contests import with_odds
from rules.whatif.amendments import is_amendable
from rules.whatif.recording import MAX_REPLAYED_EVENTS
from service.combat.repository import CombatRepository, LoadedCombat

# A round has two states for each phase. These keep it small, whatever its table does.
MAX_VOIDED_SPANS_WITH_STATES = 20
MAX_REPEATED_BYTES = 8192  # of seats and open disputes, in each state of a phase

_MAX_GAP_IN_ONE_READ = 50  # seqs; events this close together are fetched together
_MAX_EVENTS_BEFORE_ROLL = 2000  # in its phase, which an amendment also plays again


class LogReader:
    """Reads a combat's contests, disputes and rounds as `seat` may see them.

    `between`, `at` and `cited_by` are not filtered: they return the full log's events. A caller who is
    `read_only` is told that no roll is amendable. What is `told` has no ids in its names and sentences.
    """

    def __init__(
        self,
        combats: CombatRepository,
        loaded: LoadedCombat,
        seat: Seat | None,
        *,
        read_only: bool = False,
        told: bool = False,
    ) -> None:
        self.combats, self.loaded, self.seat = combats, loaded, seat
        self._read_only = read_only
        # A campaign's open rolls can name characters whom a seat knows nothing else of.
        self.index_type = TellingIndex if told or loaded.combat.table.is_campaign else EventIndex
        self.viewer = viewer_at(loaded.combat, seat)
        self.history = combats.history(loaded)

    async def between(self, first: int, last: int | None = None) -> list[Event]:
        """The events from seq `first` to `last`, or to the end of the log."""
        return [event async for page in self.combats.events(self.loaded, first, last) for event in page]

    async def at(self, seqs: Iterable[int]) -> list[Event]:
        """The events with these seqs, in order."""
        wanted = set(seqs)
        runs: list[list[int]] = []
        for seq in sorted(wanted):
            if runs and seq - runs[-1][1] <= _MAX_GAP_IN_ONE_READ:
                runs[-1][1] = seq
            else:
                runs.append([seq, seq])
        return [event for run in runs for event in await self.between(*run) if event.seq in wanted]

    async def cited_by(self, events: Sequence[Event]) -> list[Event]:
        """The other events that these refer to, directly or through one another."""
        held = {event.seq for event in events}
        found: list[Event] = []
        while lacking := {seq for event in events for seq in cited(event)} - held:
            held |= lacking
            events = await self.at(lacking)
            found += events
        return sorted(found, key=lambda event: event.seq)

    async def event_index(self, events: Sequence[Event], starts: Iterable[int]) -> EventIndex:
        """An index of the visible events among `events` and those that they cite.

        `starts` are the first seqs of the spans that `events` come from. Combatants' names are read there.
        """
        names: dict[str, str] = {}
        sheets: dict[str, Sheet] = {}
        is_campaign = self.loaded.combat.table.is_campaign
        for seq in starts:
            combat = await self.history.at(seq)
            play = combat.play
            present = known_to(combat, self.viewer) if is_campaign else play.fighters.values()
            known = [it for it in present if self.viewer.knows_of(it)]
            names = {it.id: self.viewer.name_of(it) for it in known} | names
            sheets = {it.id: it.sheet for it in known if self.viewer.sees_sheet(it, play.options)} | sheets
        whole = {event.seq: event for event in (*await self.cited_by(events), *events)}
        return self.index_type(
            self.viewer.among(whole[seq] for seq in sorted(whole)), self.loaded.combat.table, names, sheets
        )

    def may_amend(self, event_index: EventIndex, seq: int) -> bool:
        """Whether the caller could now amend the roll at `seq`."""
        combat = self.loaded.combat
        in_reach = combat.seq - seq < MAX_REPLAYED_EVENTS - _MAX_EVENTS_BEFORE_ROLL
        return in_reach and not self._read_only and is_amendable(combat, self.seat, event_index, seq)

    def _with_amendable(self, event_index: EventIndex, rolls: list[AuditedRoll]) -> list[AuditedRoll]:
        return [structs.replace(it, amendable=self.may_amend(event_index, it.seq)) for it in rolls]

    # Contests

    def _completed(self, event_index: EventIndex, contest: Contest) -> Contest:
        """An audited contest with what its events do not hold: its odds, and which rolls are amendable."""
        rolls = self._with_amendable(event_index, contest.rolls)
        return with_odds(event_index.game.name, structs.replace(contest, rolls=rolls), event_index.by_seq)

    async def contests(
        self, after: int, round: int | None, wanted: Callable[[Contested], bool]
    ) -> AsyncIterator[Contest]:
        """The visible contests after seq `after` that are `wanted`, with their odds, oldest first."""
        for number, first, last in all_spans(self.loaded.combat):
            if last <= after or round not in (None, number):
                continue
            events = self.viewer.among(await self.between(max(first, after + 1), last))
            if chosen := {event.seq for event in events if isinstance(event, Contested) and wanted(event)}:
                event_index = await self.event_index(events, [events[0].seq])
                for contest in audit(event_index, events):
                    if contest.seq in chosen:
                        yield self._completed(event_index, contest)

    async def contested(self, id: str) -> Contested:
        """The event of the contest with this id, or a refusal if there is no visible one."""
        is_seq = id.isascii() and id.isdigit() and len(id) < 16 and not id.startswith("0")
        for event in self.viewer.among(await self.at([int(id)] if is_seq else [])):
            if isinstance(event, Contested):
                return event
        raise Missing("unknown_contest", f"There is no contest `{id}`.", field="contest")

    async def contest(self, id: str) -> Contest:
        event = await self.contested(id)
        return await anext(self.contests(event.seq - 1, event.round, lambda other: other.seq == event.seq))

    # Disputes

    async def disputes(self, raised: Sequence[Dispute]) -> list[DisputeRecord]:
        """The audit records of these disputes, each with its ruling and what followed."""
        seqs = [int(dispute.id.removeprefix("d")) for dispute in raised]  # named by their seq
        seqs += (dispute.ruled_at for dispute in raised if dispute.ruled_at and dispute.verdict == "stands")
        events = await self.at(seqs)
        starts = []
        for dispute in raised:
            if dispute.ruled_at and dispute.verdict != "stands":
                events += await self._ruling(dispute.id, dispute.ruled_at)
                starts.append(dispute.ruled_at)
        return disputes(await self.event_index(events, starts))

    async def _ruling(self, dispute: str, seq: int) -> list[Event]:
        """The events of a ruling and of the commands that carry it out, without any re-executed play."""
        last = seq
        while True:
            match await self.at([last + 1]):
                case [Commanded(repeats=None) as command] if command.dispute == dispute:
                    last += command.size
                case _:
                    return await self.between(seq, last)

    # Rounds

    async def round(self, number: int, *, states: bool = True) -> Round:
        """One round's phases, with their `states` or without, its voided play and its disputes."""
        spans = spans_of_round(self.loaded.combat, number)
        if not spans:
            raise Missing("unknown_round", f"Round {number} has not been played.")
        events = [event for span in spans for event in await self.between(*span)]
        event_index = await self.event_index(events, (first for first, _ in spans))
        # An undo or a redo is of the round that it leads to, but its `commanded` of the one that it leaves.
        [round] = rounds(event_index, (event for event in self.viewer.among(events) if event.round == number))
        by_seq = {event.seq: event for event in events}

        async def completed(phases: list[Phase], age: int = 0) -> list[Phase]:
            phases = [
                structs.replace(
                    phase,
                    contests=[self._completed(event_index, contest) for contest in phase.contests],
                    other_rolls=self._with_amendable(event_index, phase.other_rolls),
                )
                for phase in phases
            ]
            if not states or age >= MAX_VOIDED_SPANS_WITH_STATES:
                return phases
            return [await self._with_states(phase, by_seq) for phase in phases]

        phases = await completed(round.phases)
        voided = [
            VoidedSpan(span.undo, await completed(span.phases, age))
            for age, span in enumerate(reversed(round.voided))
        ]
        raised = [
            dispute for dispute in self.loaded.combat.table.disputes.values() if dispute.round == number
        ]
        return Round(
            round=number,
            phases=_trimmed(phases),
            voided=[VoidedSpan(span.undo, _trimmed(span.phases)) for span in reversed(voided)],
            disputes=await self.disputes(raised),
            before=phases[0].before if phases else None,
            after=phases[-1].after if phases else None,
        )

    async def _with_states(self, phase: Phase, by_seq: dict[int, Event]) -> Phase:
        last = phase.last
        while isinstance(unseen := by_seq.get(last + 1), PlayEvent) and not self.viewer.sees(unseen):
            last += 1  # such as a foe's wounds, which show as his health
        before = await self.history.at(phase.first if phase.step else phase.first - 1)
        after = await self.history.at(last)
        return structs.replace(phase, before=self._view(before), after=self._view(after))

    def _view(self, combat: AnyCombat) -> CombatView:
        blank_prompt = DeclarePrompt("", "", "", False, ())
        shown = view(combat, viewer_at(combat, self.seat), lambda *_: blank_prompt)
        return structs.replace(shown, id=self.loaded.id, prompts=[])


def _trimmed(phases: list[Phase]) -> list[Phase]:
    """The phases, without seats and disputes in their states where these are too long to repeat."""

    def trim(state: CombatView | None) -> CombatView | None:
        if state and len(json.encode((state.seats, state.open_disputes))) > MAX_REPEATED_BYTES:
            return structs.replace(state, seats=[], open_disputes=[])
        return state

    return [structs.replace(it, before=trim(it.before), after=trim(it.after)) for it in phases]
