"""How the events of rounds, phases, declarations and rolls change the state."""

from msgspec import structs

from events.log import free_rolls as f
from events.log import play as p
from projections.state import epochs, free_keys
from projections.state.combat import AnyCombat, AnyPlay, Intent, Roll, WantedRoll
from projections.state.evolve.base import enter_leg, on, without


def _clear_phase(play: AnyPlay) -> None:
    play.declarers, play.locked = (), False
    play.intents, play.revisions, play.claims, play.wanted, play.rolls = {}, {}, {}, {}, {}


@on(p.RoundBegan)
def _(combat: AnyCombat, event: p.RoundBegan) -> None:
    play = combat.play
    play.status, play.winner, play.round, play.phase = "running", None, event.number, 0
    play.note_places()
    _clear_phase(play)
    enter_leg(combat)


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
    play.intents = without(play.intents, event.combatant)


@on(p.Declared)
def _(combat: AnyCombat, event: p.Declared) -> None:
    play = combat.play
    intent = Intent(event.maneuvers, event.by)
    play.intents = {**play.intents, event.combatant: intent}
    if event.revision is not None:
        play.revisions = {**play.revisions, event.combatant: event.revision}
    fighter = play.fighters[event.combatant]
    if event.standing:
        fighter.orders = {**fighter.orders, play.step: intent}
    elif fighter.orders:
        fighter.orders = without(fighter.orders, play.step)


@on(p.Withdrawn)
def _(combat: AnyCombat, event: p.Withdrawn) -> None:
    combat.play.intents = without(combat.play.intents, event.combatant)
    combat.play.fighters[event.combatant].orders = {}


@on(p.OrderLapsed)
def _(combat: AnyCombat, event: p.OrderLapsed) -> None:
    fighter = combat.play.fighters[event.combatant]
    fighter.orders = without(fighter.orders, event.step or combat.play.step)


@on(p.Locked)
def _(combat: AnyCombat, event: p.Locked) -> None:
    combat.play.locked = True
    epochs.bind(combat.table, combat.play.round, combat.play.phase)


@on(p.Revealed, p.ClaimRuled)
def _(combat: AnyCombat, event: p.Revealed | p.ClaimRuled) -> None:
    play = combat.play
    intent = Intent(event.maneuvers, play.intents[event.combatant].by, event.seq)
    play.intents = {**play.intents, event.combatant: intent}
    if play.claims:
        play.claims = without(play.claims, event.combatant)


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
    if play.wanted or play.carried:
        play.wanted, play.carried = without(play.wanted, event.key), without(play.carried, event.key)


@on(p.FacesCarried)
def _(combat: AnyCombat, event: p.FacesCarried) -> None:
    combat.play.carried = {roll.key: roll for roll in event.rolls}


@on(f.FreeRolled)
def _(combat: AnyCombat, event: f.FreeRolled) -> None:
    play = combat.play
    free_keys.use_and_bind(combat, event.key)
    play.carried, play.requests = (
        without(play.carried, event.key),
        without(play.requests, event.request or ""),
    )


@on(f.RollRequested)
def _(combat: AnyCombat, event: f.RollRequested) -> None:
    free_keys.use(combat.play, event.key)
    # A state is the same before its events are salted as after.
    combat.play.requests = {**combat.play.requests, event.key: structs.replace(event, salt=None)}


@on(f.RollDeclined)
def _(combat: AnyCombat, event: f.RollDeclined) -> None:
    combat.play.requests = without(combat.play.requests, event.request)
