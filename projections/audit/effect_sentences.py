"""Sentences for effects, temporary HP, counters, initiative and notes."""

from events.log import effects as e
from events.log.base import Event
from events.names import one_line
from projections.game import Names

_ENDINGS = {"expired": "ends", "removed": "is removed", "replaced": "starts over"}


def effect_sentence(event: Event, name: Names) -> str | None:
    """The sentence for one of the events in `events.log.effects`."""
    match event:
        case e.Noted(text=text, secret=secret):
            return f"The game master notes{' in secret' * secret}: “{one_line(text)}”"
        case e.EffectBegan(effect=effect):
            terms = ", ".join(filter(None, (_duration(effect, name), _modifier(effect), _each_round(effect))))
            gains = f"{name(event.combatant)} {'secretly ' * effect.secret}gains “{one_line(effect.name)}”"
            return f"{gains} ({terms})." if terms else f"{gains}."
        case e.EffectTimed(until=until):
            return f"That effect on {name(event.combatant)} lasts {_until(until, name)}."
        case e.EffectEnded(why=why):
            return f"“{one_line(event.name)}” on {name(event.combatant)} {_ENDINGS[why]}."
        case e.TempHpSet(before=before, temp_hp=temp_hp):
            return f"{name(event.combatant)} goes from {before} to {temp_hp} temporary HP."
        case e.CountersSet(counters=counters):
            values = (f"{it} {'removed' if n is None else n}" for it, n in sorted(counters.items()))
            return f"{name(event.combatant)}'s counters: {', '.join(values)}."
        case e.InitiativeChanged(initiative=int(initiative)):
            return f"{name(event.combatant)} has initiative {initiative}."
    return None


def _duration(effect: e.Effect, name: Names) -> str | None:
    if effect.rounds:
        return f"for {effect.rounds} round{'s' * (effect.rounds > 1)}"
    return _until(effect.until, name) if effect.until else None


def _until(until: e.Until, name: Names) -> str:
    turn = "next turn" if until.next else "turn"
    return f"until {name(until.combatant)}'s {turn} {'starts' if until.at == 'turn_start' else 'ends'}"


def _modifier(effect: e.Effect) -> str | None:
    rolls = " and ".join(one_line(it).replace("_", " ") for it in effect.applies_to) or "all checks"
    return f"{effect.modifier:+} on {rolls}" if effect.modifier else None


def _each_round(effect: e.Effect) -> str | None:
    if (each := effect.each_round) is None:
        return None
    return f"{each.heal} healing each round" if each.damage is None else f"{each.damage} damage each round"
