"""How each event changes the state. Nothing here consults a rule or a die."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import structs

from events.log import campaign
from events.log import effects as e
from events.log import free_rolls as f
from events.log import play as p
from events.log import table as t
from events.log.base import Event, PlayEvent
from events.log.codec import SHARED_EVENTS
from projections.game import projection_of
from projections.state import effects, epochs, free_keys, free_rolls, timeline
from projections.state.combat import (
    AnyCombat,
    AnyPlay,
    Combat,
    Dispute,
    Intent,
    Play,
    Rewind,
    Roll,
    Seat,
    Table,
    WantedRoll,
)
from projections.state.ledger import Ledger, LedgerEvent
from projections.state.spending import count_against_seat

# Actors that play without anyone asking. A plain undo steps over their moves.
BOT, ORDERS = "bot", "orders"
_UNASKED = (BOT, ORDERS)

V = TypeVar("V")
Apply = TypeVar("Apply", bound=Callable[[AnyCombat, Any], None])

# What folds each shared event. None for one that only tells, such as `Hurt`.
_APPLY: dict[type[Event], Callable[[AnyCombat, Any], None] | None] = dict.fromkeys(SHARED_EVENTS)


def on(*kinds: type[Event]) -> Callable[[Apply], Apply]:
    """A decorator that makes a function the one that folds these shared events."""

    def register(apply: Apply) -> Apply:
        _APPLY.update(dict.fromkeys(kinds, apply))
        return apply

    return register


def begin(opened: t.Opened, size: int) -> AnyCombat:
    """The state after a log's first two events. Its first command has `size` events."""
    table = Table(
        id=opened.id,
        ruleset=opened.ruleset,
        name=opened.name,
        dice=opened.dice,
        tags=opened.tags,
        opened_at=opened.time,
        after=opened.after,
        campaign=opened.campaign,
    )
    return Combat(table=table, play=Play(options=opened.options), seq=2, command_first=1, command_last=size)


def evolve(combat: AnyCombat, event: Event) -> None:
    """Apply an event in place. For an undo or a redo, `fold.go_back` comes first."""
    combat.seq = event.seq
    if apply := _APPLY.get(type(event), _apply_games_own):
        apply(combat, event)
    if isinstance(event, PlayEvent):
        if combat.table.redoable and not free_rolls.leaves_redo(event):
            combat.table.redoable = 0
        if event.actor not in _UNASKED:
            combat.play.last_move = combat.command_first


def _apply_games_own(combat: AnyCombat, event: Any) -> None:
    game = projection_of(combat.table.ruleset)
    if type(event) not in game.events:  # once stored, it would make the whole log unreadable
        raise TypeError(f"{type(event).__name__} is not among the events of the game `{game.name}`")
    game.evolve(combat.play.fighters[event.combatant], event)


def _without(mapping: dict[str, V], key: str) -> dict[str, V]:
    return {k: v for k, v in mapping.items() if k != key} if key in mapping else mapping


def _enter_leg(combat: AnyCombat) -> None:
    combat.table.legs = combat.table.legs.appended((combat.seq, combat.play.round))


# The table


@on(t.Commanded)
def _(combat: AnyCombat, event: t.Commanded) -> None:
    combat.command_first, combat.command_last = event.seq, event.seq + event.size - 1
    count_against_seat(combat.table, event)


@on(t.Forked)
def _(combat: AnyCombat, event: t.Forked) -> None:
    table = combat.table
    table.id, table.name, table.origin, table.opened_at = event.id, event.name, event.origin, event.time
    table.closed, table.winner, table.closing_reason = False, None, ""
    table.ledger = Ledger(table.ledger.members)  # a campaign's fights stay with the original
    table.gm_issued = 0


@on(t.Retitled)
def _(combat: AnyCombat, event: t.Retitled) -> None:
    combat.table.name = event.name


@on(t.GmTokenReissued)
def _(combat: AnyCombat, event: t.GmTokenReissued) -> None:
    combat.table.gm_issued = event.seq


@on(t.Closed)
def _(combat: AnyCombat, event: t.Closed) -> None:
    combat.table.closed, combat.table.winner, combat.table.closing_reason = True, event.winner, event.reason


@on(t.SeatAdded)
def _(combat: AnyCombat, event: t.SeatAdded) -> None:
    seat = Seat(event.seat, event.name, event.combatants, event.seq)
    combat.table.seats = {**combat.table.seats, seat.id: seat}


@on(t.SeatChanged)
def _(combat: AnyCombat, event: t.SeatChanged) -> None:
    was = combat.table.seats[event.seat]
    recast = was.recast if event.combatants == was.combatants else event.seq
    seat = structs.replace(was, name=event.name, combatants=event.combatants, recast=recast)
    combat.table.seats = {**combat.table.seats, seat.id: seat}


@on(campaign.SeatShared)
def _(combat: AnyCombat, event: campaign.SeatShared) -> None:
    table, seat = combat.table, Seat(event.seat, event.name, event.combatants, event.issued)
    was = table.seats.get(seat.id, seat)
    recast = was.recast if seat.combatants == was.combatants else event.seq
    table.seats = {**table.seats, seat.id: structs.replace(seat, recast=recast)}
    if seat.issued != was.issued:
        table.spent = _without(table.spent, seat.id)


@on(t.SeatReissued)
def _(combat: AnyCombat, event: t.SeatReissued) -> None:
    seats = combat.table.seats
    combat.table.seats = {**seats, event.seat: structs.replace(seats[event.seat], issued=event.seq)}
    combat.table.spent = _without(combat.table.spent, event.seat)


@on(t.SeatRevoked)
def _(combat: AnyCombat, event: t.SeatRevoked) -> None:
    combat.table.seats = _without(combat.table.seats, event.seat)
    combat.table.spent = _without(combat.table.spent, event.seat)


@on(t.SeedCommitted)
def _(combat: AnyCombat, event: t.SeedCommitted) -> None:
    epochs.commit(combat.table, event.seq, event.commitment)


@on(t.SeedRevealed)
def _(combat: AnyCombat, event: t.SeedRevealed) -> None:
    combat.table.last_reveal = event.seq


@on(t.EntropyAdded)
def _(combat: AnyCombat, event: t.EntropyAdded) -> None:
    epochs.mix_in(combat.table, event.seq, f"entropy/{event.entropy}")


@on(t.Undone)
def _(combat: AnyCombat, event: t.Undone) -> None:
    table = combat.table
    timeline.add_undo(table, Rewind(event.seq, event.to, event.actor, event.reason))
    table.era = event.seq
    if event.dice == "fresh":
        combat.play.carried = {}
        epochs.unbind_from(table, combat.play.round, combat.play.phase)
        free_keys.unbind_unused(combat)
        epochs.mix_in(table, event.seq, f"undo/{event.seq}")
    _enter_leg(combat)


@on(t.Redone)
def _(combat: AnyCombat, event: t.Redone) -> None:
    timeline.take_back_undo(combat.table, event.undo, combat.command_first)
    combat.table.era = event.seq
    _enter_leg(combat)


@on(t.Disputed)
def _(combat: AnyCombat, event: t.Disputed) -> None:
    dispute = Dispute(
        id=event.dispute,
        by=event.actor,
        round=event.disputed_round,
        contest=event.disputed_contest,
        note=event.note,
    )
    combat.table.disputes = {**combat.table.disputes, dispute.id: dispute}


@on(t.Ruled)
def _(combat: AnyCombat, event: t.Ruled) -> None:
    disputes = combat.table.disputes
    ruled = structs.replace(
        disputes[event.dispute], verdict=event.verdict, ruling=event.note, ruled_at=event.seq
    )
    combat.table.disputes = {**disputes, ruled.id: ruled}


@on(
    campaign.Filed, campaign.FightBooked, campaign.CharacterSent, campaign.FightStarted, campaign.FightSettled
)
def _(combat: AnyCombat, event: LedgerEvent) -> None:
    combat.table.ledger = combat.table.ledger.after(event)


# The fighters


@on(p.Enrolled)
def _(combat: AnyCombat, event: p.Enrolled) -> None:
    combat.play.fighters[event.combatant] = projection_of(combat.table.ruleset).fighter(
        id=event.combatant,
        name=event.name,
        side=event.side,
        sheet=event.sheet,
        max_hp=event.max_hp,
        hidden=event.hidden,
        dormant=event.dormant,
        position=event.position,
        external_id=event.external_id,
        dice=event.dice,
        bot=event.bot,
    )


def _retire(play: AnyPlay, *names: str | None) -> None:
    for name in filter(None, names):
        play.former_names = play.former_names.appended(name)


@on(p.Left)
def _(combat: AnyCombat, event: p.Left) -> None:
    free_rolls.drop_requests_of(combat.play, event.combatant)
    leaver = combat.play.fighters.pop(event.combatant)
    if combat.table.is_campaign:
        combat.table.ledger = combat.table.ledger.after(event)
    elif combat.table.booked_by:
        combat.play.departed = {**combat.play.departed, leaver.id: leaver}
    _retire(combat.play, leaver.name, leaver.true_name)
    for fighter in combat.play.fighters.values():
        fighter.effects = effects.keeping_place(fighter.effects, leaver.id, leaver.initiative)


@on(p.Shown, p.Hid)
def _(combat: AnyCombat, event: p.Shown | p.Hid) -> None:
    combat.play.fighters[event.combatant].hidden = isinstance(event, p.Hid)


@on(p.Renamed)
def _(combat: AnyCombat, event: p.Renamed) -> None:
    fighter = combat.play.fighters[event.combatant]
    _retire(combat.play, fighter.name)
    fighter.name = event.name
    if event.lifts:
        fighter.true_name = None


@on(p.Aliased)
def _(combat: AnyCombat, event: p.Aliased) -> None:
    fighter = combat.play.fighters[event.combatant]
    if fighter.true_name != event.name:
        _retire(combat.play, fighter.true_name)
    fighter.true_name = event.name


@on(p.SideChanged)
def _(combat: AnyCombat, event: p.SideChanged) -> None:
    combat.play.fighters[event.combatant].side = event.side


@on(p.DormancySet)
def _(combat: AnyCombat, event: p.DormancySet) -> None:
    combat.play.fighters[event.combatant].dormant = event.dormant


@on(p.ControlSet)
def _(combat: AnyCombat, event: p.ControlSet) -> None:
    fighter = combat.play.fighters[event.combatant]
    fighter.dice, fighter.bot = event.dice, event.bot


@on(p.HealthSet)
def _(combat: AnyCombat, event: p.HealthSet) -> None:
    fighter = combat.play.fighters[event.combatant]
    fighter.wounds, fighter.bruises = event.wounds, event.bruises


@on(p.ConditionsChanged)
def _(combat: AnyCombat, event: p.ConditionsChanged) -> None:
    fighter = combat.play.fighters[event.combatant]
    fighter.conditions = tuple(sorted({*fighter.conditions, *event.gained}.difference(event.lost)))


@on(p.Moved)
def _(combat: AnyCombat, event: p.Moved) -> None:
    combat.play.fighters[event.combatant].position = event.to


@on(p.SheetSet)
def _(combat: AnyCombat, event: p.SheetSet) -> None:
    fighter = combat.play.fighters[event.combatant]
    fighter.sheet, fighter.max_hp = event.sheet, event.max_hp


@on(p.OneOffSet)
def _(combat: AnyCombat, event: p.OneOffSet) -> None:
    combat.play.fighters[event.combatant].one_off = event.value


@on(e.TempHpSet)
def _(combat: AnyCombat, event: e.TempHpSet) -> None:
    combat.play.fighters[event.combatant].temp_hp = event.temp_hp


@on(e.CountersSet)
def _(combat: AnyCombat, event: e.CountersSet) -> None:
    fighter = combat.play.fighters[event.combatant]
    fighter.counters = {name: n for name, n in (fighter.counters | event.counters).items() if n is not None}


@on(e.InitiativeChanged)
def _(combat: AnyCombat, event: e.InitiativeChanged) -> None:
    combat.play.fighters[event.combatant].initiative = event.initiative


@on(e.EffectBegan, e.EffectTimed, e.EffectEnded)
def _(combat: AnyCombat, event: e.EffectBegan | e.EffectTimed | e.EffectEnded) -> None:
    fighter = combat.play.fighters[event.combatant]
    fighter.effects = effects.after(fighter.effects, event)


@on(p.OptionsSet)
def _(combat: AnyCombat, event: p.OptionsSet) -> None:
    combat.play.options = event.options


# Rounds and phases


def _clear_phase(play: AnyPlay) -> None:
    play.declarers, play.locked = (), False
    play.intents, play.revisions, play.claims, play.wanted, play.rolls = {}, {}, {}, {}, {}


@on(p.RoundBegan)
def _(combat: AnyCombat, event: p.RoundBegan) -> None:
    play = combat.play
    play.status, play.winner, play.round, play.phase = "running", None, event.number, 0
    _clear_phase(play)
    _enter_leg(combat)


@on(p.PhaseBegan)
def _(combat: AnyCombat, event: p.PhaseBegan) -> None:
    play = combat.play
    _clear_phase(play)
    play.phase, play.step, play.declarers = event.number, event.step, event.declarers


@on(p.OppositionSet)
def _(combat: AnyCombat, event: p.OppositionSet) -> None:
    combat.play.opposed = event.opposed


@on(p.Decided)
def _(combat: AnyCombat, event: p.Decided) -> None:
    _clear_phase(combat.play)
    combat.play.status, combat.play.winner = "decided", event.winner


@on(p.Prompted)
def _(combat: AnyCombat, event: p.Prompted) -> None:
    declarers = {*combat.play.declarers, event.combatant}
    combat.play.declarers = tuple(id for id in combat.play.fighters if id in declarers)


@on(p.Excused)
def _(combat: AnyCombat, event: p.Excused) -> None:
    play = combat.play
    play.declarers = tuple(id for id in play.declarers if id != event.combatant)
    play.intents = _without(play.intents, event.combatant)


@on(p.Declared)
def _(combat: AnyCombat, event: p.Declared) -> None:
    play = combat.play
    intent = Intent(event.maneuvers, event.by)
    play.intents = {**play.intents, event.combatant: intent}
    if event.revision is not None:
        play.revisions = {**play.revisions, event.combatant: event.revision}
    fighter = play.fighters[event.combatant]
    fighter.orders = (
        {**fighter.orders, play.step: intent} if event.standing else _without(fighter.orders, play.step)
    )


@on(p.Withdrawn)
def _(combat: AnyCombat, event: p.Withdrawn) -> None:
    combat.play.intents = _without(combat.play.intents, event.combatant)
    combat.play.fighters[event.combatant].orders = {}


@on(p.OrderLapsed)
def _(combat: AnyCombat, event: p.OrderLapsed) -> None:
    fighter = combat.play.fighters[event.combatant]
    fighter.orders = _without(fighter.orders, event.step or combat.play.step)


@on(p.Locked)
def _(combat: AnyCombat, event: p.Locked) -> None:
    combat.play.locked = True
    epochs.bind(combat.table, combat.play.round, combat.play.phase)


@on(p.Revealed, p.ClaimRuled)
def _(combat: AnyCombat, event: p.Revealed | p.ClaimRuled) -> None:
    play = combat.play
    intent = Intent(event.maneuvers, play.intents[event.combatant].by, event.seq)
    play.intents = {**play.intents, event.combatant: intent}
    play.claims = _without(play.claims, event.combatant)


@on(p.ClaimHeld)
def _(combat: AnyCombat, event: p.ClaimHeld) -> None:
    combat.play.claims = {**combat.play.claims, event.combatant: event.claims}


@on(p.RollAsked)
def _(combat: AnyCombat, event: p.RollAsked) -> None:
    wanted = WantedRoll(
        event.combatant,
        event.purpose,
        event.against,
        event.dice,
        event.effective,
        event.expression,
        event.faces,
    )
    combat.play.wanted = {**combat.play.wanted, event.key: wanted}


@on(p.Rolled)
def _(combat: AnyCombat, event: p.Rolled) -> None:
    play = combat.play
    if free_keys.is_free(event.key):
        free_keys.use_and_bind(combat, event.key)
    else:
        play.rolls = {**play.rolls, event.key: Roll(event.seq, event.faces)}
    play.wanted, play.carried = _without(play.wanted, event.key), _without(play.carried, event.key)


@on(p.FacesCarried)
def _(combat: AnyCombat, event: p.FacesCarried) -> None:
    combat.play.carried = {roll.key: roll for roll in event.rolls}


# Free rolls


@on(f.FreeRolled)
def _(combat: AnyCombat, event: f.FreeRolled) -> None:
    play = combat.play
    free_keys.use_and_bind(combat, event.key)
    play.carried, play.requests = (
        _without(play.carried, event.key),
        _without(play.requests, event.request or ""),
    )


@on(f.RollRequested)
def _(combat: AnyCombat, event: f.RollRequested) -> None:
    free_keys.use(combat.play, event.key)
    # A state is the same before its events are salted as after.
    combat.play.requests = {**combat.play.requests, event.key: structs.replace(event, salt=None)}


@on(f.RollDeclined)
def _(combat: AnyCombat, event: f.RollDeclined) -> None:
    combat.play.requests = _without(combat.play.requests, event.request)
