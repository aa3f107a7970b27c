"""Events as sentences. No sentence holds a seq of play, so two versions of a phase can be compared."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from events.log import campaign, effects
from events.log import play as p
from events.log import table as t
from events.log.base import Event, FighterEvent, PlayEvent
from events.log.values import GM, Maneuver, Modifier, tag_of
from events.names import one_line
from projections.audit import roll_story
from projections.audit.effect_sentences import effect_sentence
from projections.audit.event_index import EventIndex, rolls_cited
from projections.game import Names, rules_of

_GRADES = {"critical": "a critical", "success": "a success", "failure": "a failure", "fumble": "a fumble"}
VERDICTS = {
    "stands": "it stands",
    "upheld": "it is upheld",
    "corrected": "it is corrected",
    "undone": "it is undone",
}
_CORRECTED = {
    "add_conditions": "conditions",
    "remove_conditions": "conditions",
    "heal": "healing",
    "hp": "HP",
    "temp_hp": "temporary HP",
    "shown_as": "alias",
}


class Line(Struct, frozen=True):
    """One event as a sentence.

    `type` is that of the event at `seq`, and `contest` the one that it is or follows from.
    """

    seq: int
    type: str
    text: str
    contest: str | None
    voided: bool


def lines(event_index: EventIndex, events: Iterable[Event]) -> list[Line]:
    """A line for each of `events` that has a sentence."""
    return [
        Line(
            event.seq,
            tag_of(event),
            text,
            str(event.seq) if isinstance(event, p.Contested) else event.contest,
            isinstance(event, PlayEvent) and event_index.voiding(event.seq) is not None,
        )
        for event in events
        if (text := sentence(event_index, event))
    ]


def sentence(event_index: EventIndex, event: Event) -> str | None:
    """The sentence that describes an event, or None if the event is only bookkeeping."""
    name = event_index.names_at(event.seq)
    if not event_index.shows_ids and (text := _without_ids(event_index, event)):
        return text
    if type(event) in effects.EVENTS:
        return effect_sentence(event, name)
    if text := roll_story.sentence(event_index, event, name):
        return text
    match event:
        case p.Contested():
            rolls = filter(None, map(event_index.roll, rolls_cited(event)))
            return event_index.game.explain(event, {roll.seq: roll.faces for roll in rolls}, name)
        case p.Decided(winner=winner):
            return f"The fight is decided: {one_line(winner)} wins." if winner else "Nobody is left standing."
        case p.Corrected(combatant=combatant, changed=changed, reason=reason):
            what = name(combatant) if combatant else "the options"
            fields = joined(list(dict.fromkeys(_CORRECTED.get(it) or words(it) for it in changed)))
            return with_reason(f"The game master corrects {what} ({fields or 'nothing changes'})", reason)
        case campaign.FightStarted():
            return f"The fight “{one_line(event.name)}” starts."
        case campaign.FightSettled(fight=fight):
            return f"The characters come back from combat {fight}."
        case campaign.Rested(combatant=combatant):
            return f"{name(combatant)} rests."
        case p.Shown(combatant=combatant) if event_index.is_campaign:
            return f"{name(combatant)} is added to the campaign."
        case p.Left(combatant=combatant) if event_index.is_campaign:
            return f"{name(combatant)} is removed from the campaign."
        case t.Closed() if event_index.is_campaign:
            return "The campaign ends."
        case FighterEvent():
            return _of_play(event_index, event, name) or _of_roster(event, name)
    return _of_table(event_index, event)


def _of_play(event_index: EventIndex, event: FighterEvent, name: Names) -> str | None:
    who = name(event.combatant)
    match event:
        case p.Declared(defaulted=True):
            return f"The game master stops waiting for {who}."
        case p.Revealed(maneuvers=maneuvers):
            return declaration(event_index, event.combatant, maneuvers, event.seq)
        case p.OrderLapsed(rule=rule):
            return f"{who}'s standing order lapses{_cite(rule)}."
        case p.ClaimHeld(claims=claims):
            return f"{who} claims {_listed(event_index, claims)}."
        case p.ClaimRuled(struck=struck):
            if struck:
                return f"The game master strikes {who}'s claim of {_listed(event_index, struck)}."
            return f"The game master accepts {who}'s claim."
        case p.Rolled():
            return _roll(event_index, event, name)
        case p.Checked(purpose=purpose, grade=grade, rule=rule):
            return f"{who}'s {_worded(event_index, purpose)} check is {_GRADES[grade]}{_cite(rule)}."
        case p.Hurt():
            return _blow(event_index, event, who)
        case p.Healed(amount=amount, rolled=rolled, terms=terms):
            working = f": {rolled}{_terms(event_index, terms)}" if terms else _cause(event)
            return f"{who} is healed by {amount}{working}."
        case p.HealthSet(hp_before=before, hp=hp, bruises=bruises):
            change = f"stays at {hp} HP" if hp == before else f"goes from {before} to {hp} HP"
            return f"{who} {change}{f', with {bruises} in bruises' if bruises else ''}."
        case p.SheetSet(max_hp=max_hp, max_hp_before=int(before)):
            return f"{who}'s maximum goes from {before} to {max_hp} HP."
        case p.ConditionsChanged(gained=gained, lost=lost, rule=rule):
            changes = {"now": gained, "no longer": lost}
            said = (f"{since} {_listed(event_index, ids)}" for since, ids in changes.items() if ids)
            return f"{who}: {'; '.join(said)}{_cite(rule)}."
        case p.Moved(to=to):
            return f"{who} moves to ({to.x:g}, {to.y:g})." if to else f"{who} is taken off the map."
        case p.OneOffSet(value=value) if value:
            return f"{who} has {value:+} on the next check."
    return _of_game(event_index, event)


def _of_game(event_index: EventIndex, event: FighterEvent) -> str | None:
    if type(event) not in event_index.game.events:
        return None
    return event_index.game.tell(event, event_index.names_for(event.combatant, event.seq))


def _of_roster(event: FighterEvent, name: Names) -> str | None:
    who = name(event.combatant)
    match event:
        case p.Enrolled(hidden=True, side=side):
            return f"{who} joins {one_line(side)}, unseen."
        case p.Shown(side=side):
            return f"{who} appears, fighting for {one_line(side)}."
        case p.Hid():
            return f"{who} drops out of sight."
        case p.Left():
            return f"{who} leaves the fight."
        case p.Aliased(name=true_name, shown_as=alias):
            return f"{one_line(alias)} is really {one_line(true_name)}."
        case p.Renamed(lifts=str(alias)):
            return f"{one_line(alias)} turns out to be {one_line(event.name)}."
        case p.Renamed():
            return f"Combatant {event.combatant} is now called {one_line(event.name)}."
        case p.SideChanged(side=side):
            return f"{who} goes over to {one_line(side)}."
        case p.DormancySet(dormant=dormant):
            return f"{who} lies dormant." if dormant else f"{who} wakes."
    return None


def _of_table(event_index: EventIndex, event: Event) -> str | None:
    actor = event_index.actor(event.actor)
    if event.actor == GM:
        actor = actor.capitalize()
    match event:
        case t.Undone(to=to, dice=dice, reason=reason):
            fresh = ", with fresh dice" if dice == "fresh" else ""
            return with_reason(f"{actor} takes play back to event {to}{fresh}", reason)
        case t.Redone(undo=undo):
            return f"{actor} takes back the undo at event {undo}."
        case t.Disputed(disputed_contest=contest, disputed_round=round, disputed_roll=roll, note=note):
            subject = f"contest {contest}" if contest else f"free roll {roll}" if roll else f"round {round}"
            return with_reason(f"{actor} disputes {subject} ({event.dispute})", note)
        case t.Ruled(verdict=verdict, note=note):
            return with_reason(f"{actor} rules on dispute {event.dispute} that {VERDICTS[verdict]}", note)
        case t.EntropyAdded():
            return f"{actor} adds entropy to the dice."
        case t.SeedRevealed():
            return "The dice seed is revealed, so the rolls until now can be checked."
        case t.Forked(origin=origin):
            return f"The fight branches off from combat {origin.combat} at event {origin.seq}."
        case t.Closed(winner=winner, reason=reason):
            won = f"; {one_line(winner)} has won" if winner else ""
            return f"The combat is closed{won} ({words(reason)})."
    return None


def _without_ids(event_index: EventIndex, event: Event) -> str | None:
    """Other words for an event whose sentence holds an id or a seq."""
    actor = "The game master" if event.actor == GM else event_index.actor(event.actor)
    match event:
        case p.Renamed(lifts=None):
            before = event_index.names_at(event.seq - 1)(event.combatant)
            return f"{before} is now called {one_line(event.name)}."
        case t.Undone(dice=dice, reason=reason):
            fresh = ", with fresh dice" if dice == "fresh" else ""
            return with_reason(f"{actor} takes play back{fresh}", reason)
        case t.Redone():
            return f"{actor} takes back the undo."
        case t.Disputed(disputed_contest=contest, disputed_round=round, disputed_roll=roll, note=note):
            subject = "a contest" if contest else "a free roll" if roll else f"round {round}"
            return with_reason(f"{actor} disputes {subject}", note)
        case t.Ruled(verdict=verdict, note=note):
            return with_reason(f"{actor} rules on a dispute that {VERDICTS[verdict]}", note)
        case t.Forked():
            return "The fight branches off from another."
        case t.EntropyAdded():
            return f"{actor} mixes some words into the dice seed."
        case campaign.FightSettled():
            return "The characters come back from the fight."
    return None


def declaration(event_index: EventIndex, combatant: str, maneuvers: Sequence[Maneuver], seq: int) -> str:
    """The sentence that describes a combatant's maneuvers, with the names that held at `seq`."""
    name = event_index.names_for(combatant, seq)
    phrases = [event_index.game.describe(maneuver, name) for maneuver in maneuvers]
    return f"{name(combatant)} {joined(phrases) or 'declares nothing'}."


def _roll(event_index: EventIndex, roll: p.Rolled, name: Names) -> str:
    purpose = _worded(event_index, roll.purpose)
    text = f"{name(roll.combatant)} rolls {roll.breakdown or faces(roll.faces)} for {purpose}"
    if roll.against:
        text += f" against {name(roll.against)}"
    if roll.expression and roll.base is None:
        text += f", with{_terms(event_index, roll.modifiers)}" if roll.modifiers else ""
    elif roll.effective is not None:
        skill = f"{words(roll.skill or 'base')} {roll.base}{_terms(event_index, roll.modifiers)}"
        text += f", at {skill}{f' = {roll.effective}' if roll.modifiers else ''}"
    if mistyped := event_index.roll(event_index.first_shown(roll).origin):
        text += f"; amended from {mistyped.breakdown or faces(mistyped.faces)}"
    return f"{text}."


def _blow(event_index: EventIndex, blow: p.Hurt, who: str) -> str:
    part = f" to the {words(blow.part)}" if blow.part else ""
    bruises = f", {blow.bruises} of it bruises" if blow.bruises else ""
    # An expression's own sentence has its working, which need not be a sum of faces.
    is_worked = any(roll and roll.expression for roll in map(event_index.roll, blow.rolls))
    dice = 0 if is_worked else sum(event_index.damage_faces(blow))
    with_bonus = dice not in (0, blow.rolled)
    rolled = f"{blow.rolled} (dice {dice}, weapon {blow.rolled - dice:+})" if with_bonus else blow.rolled
    working = f": {rolled}{_terms(event_index, blow.terms)}" if blow.terms or with_bonus else _cause(blow)
    return f"{who} takes {blow.amount or 'no'} damage{part}{bruises}{working}."


def _cause(change: p.Hurt | p.Healed) -> str:
    return f" from “{change.effect}”" if change.effect else _cite(change.rule)


def _terms(event_index: EventIndex, terms: Iterable[Modifier]) -> str:
    def label(term: Modifier) -> str:
        if term.name:
            return term.name
        rule = rules_of(event_index.game.name).get(term.rule)
        return (f"{rule.title}, {rule.id}" if rule else term.rule) + house_rule_note(term.before_house_rule)

    return "".join(f" {'-' if term.value < 0 else '+'} {abs(term.value)} ({label(term)})" for term in terms)


def house_rule_note(before: int | None) -> str:
    """What follows a modifier's rule if a house rule has changed its figure from `before`."""
    return "" if before is None else f", house rule in place of {before:+}"


def faces(shown: Sequence[int]) -> str:
    """A roll's faces as text, such as `4` or `2+5 = 7`."""
    return str(shown[0]) if len(shown) == 1 else f"{'+'.join(map(str, shown))} = {sum(shown)}"


def words(identifier: str) -> str:
    """An identifier as plain words."""
    return identifier.replace("_", " ").replace(":", " ")


def _worded(event_index: EventIndex, identifier: str) -> str:
    """A condition or a roll's purpose, in its game's own words if it has any."""
    return event_index.game.book.wording.get(identifier) or words(identifier)


def _listed(event_index: EventIndex, identifiers: Iterable[str]) -> str:
    return joined([_worded(event_index, identifier) for identifier in identifiers])


def joined(phrases: Sequence[str]) -> str:
    """Phrases as a list in a sentence: "a, b and c"."""
    return " and ".join(filter(None, (", ".join(phrases[:-1]), *phrases[-1:])))


def _cite(rule: str | None) -> str:
    return f" ({rule})" if rule else ""


def with_reason(clause: str, reason: str) -> str:
    """A clause as a sentence, which ends by quoting the reason if there is one."""
    return f"{clause}: “{reason}”" if reason else f"{clause}."
