"""A second count of what the ready answers give, made straight from events, with no table and no folding."""

from collections import defaultdict
from types import SimpleNamespace as Fact

from events.log import play as p
from events.log import table as t
from events.log.base import PlayEvent
from events.log.campaign import SeatShared
from events.log.effects import EffectBegan
from events.log.free_rolls import FreeRolled
from rules.odds.attempts import attempts


def standing(events):
    """The events that no undo has voided."""
    kept, before_undo = [], {}
    for event in events:
        if isinstance(event, t.Undone):
            before_undo[event.seq] = kept
            kept = [it for it in kept if it.seq <= event.to]
        elif isinstance(event, t.Redone):
            kept = list(before_undo[event.undo])
        elif isinstance(event, PlayEvent):
            kept.append(event)
    stands = {it.seq for it in kept}
    return [it for it in events if it.seq in stands or not isinstance(it, PlayEvent)]


class Count:
    """What happened in one log. Its lists leave out what was undone, and what a fork inherited."""

    def __init__(self, events):
        self.events, self.game, self.family = events, events[1].ruleset, events[1].id
        self.forked = max((it.seq for it in events if isinstance(it, t.Forked)), default=0)
        self.own = events[self.forked :]
        self.winner, self.rounds, self.first_turn = None, 0, None
        self.people, self.choices, self.attempts = [], [], []
        self.blows, self.rolls, self.effects = [], [], []
        self.players = defaultdict(set)  # the ids that each has ever played
        self.heights = defaultdict(list)  # of each side's initiative dice, from 0 to 1
        self._present, self._seats, self._declared, self._openers = {}, {}, {}, {}
        for event in standing(events):
            self._follow(event)

    def _add(self, facts, event, **fields):
        if event.seq > self.forked:
            facts.append(Fact(game=self.game, family=self.family, event=event, **fields))

    def _follow(self, event):
        who = self._present.get(getattr(event, "combatant", None))
        match event:
            case p.Enrolled():
                who = Fact(id=event.combatant, name=event.name, side=event.side, sheet=event.sheet)
                who.external_id, who.campaign = event.external_id, self.events[1].campaign
                self._present[who.id] = who
                self.people.append(who)
            case p.Renamed():
                who.name = event.name
            case p.SideChanged():
                who.side = event.side
            case t.SeatAdded() | t.SeatChanged() | SeatShared():
                self._seats[event.seat] = event
                self.players[event.name].update(event.combatants)
            case p.RoundBegan():
                self.rounds = event.number
            case p.PhaseBegan():
                self._step, self._declared = event.step, {}
            case p.Decided() | t.Closed(winner=str()):
                self.winner = event.winner
            case p.Revealed():
                self._reveal(event, who)
            case p.Rolled() | FreeRolled():
                self._add(self.rolls, event, who=who)
                if event.purpose == "initiative" and not self.first_turn:
                    self.heights[who.side] += (
                        (f - 0.5) / d for d, f in zip(event.dice, event.faces, strict=True)
                    )
            case p.Contested():
                self._contest(event)
            case p.Hurt() if not event.effect:
                self._blow(event, who)
            case EffectBegan():
                self._add(self.effects, event, who=who)

    def _reveal(self, event, who):
        at_once = getattr(self.events[1].options, "turn_order", None) == "simultaneous"
        if self._step == "turn" and not (self.first_turn or at_once):
            self.first_turn = Fact(side=who.side, sides={it.side for it in self._present.values()})
        declaration = Fact(round=event.round, choices=[], taken=0)
        for maneuver in event.maneuvers:
            name = maneuver.tag()
            if name == "act":
                name = maneuver.action or next(it.id for it in who.sheet.actions if it.is_attack)
            target = getattr(maneuver, "target", None)
            choice = Fact(name=name, target=target, act=maneuver.tag() == "act", hits=[], dealt=0)
            declaration.choices.append(choice)
            self._add(self.choices, event, choice=choice, declaration=declaration)
        self._declared[who.id] = declaration
        has_turns = self.first_turn or self._step == "stances"
        if has_turns and getattr(self._openers.get(who.id), "round", None) != event.round:
            self._openers[who.id] = declaration

    def _maker(self, who, foe, kind):
        """The choice that an attempt came from, by each game's own rules."""
        choices = self._declared[who].choices
        if self.game == "freeform":
            return next(it for it in choices if it.act)
        types = {
            "melee": ("attack", "extra_attack"),
            "ranged": ("shoot", "throw"),
            "spell": ("cast",),
            "contact": ("parry", "extra_parry"),
        }.get(kind, (kind,))
        fitting = [it for it in choices if it.name in types]
        return next((it for it in fitting if it.target == foe), fitting[0])

    def _contest(self, event):
        attack, riposte = attempts(self.game, event)
        sides = [(event.attacker, event.defender, attack), (event.defender, event.attacker, riposte)]
        for who, foe, attempt in sides[: 2 if riposte else 1]:
            maker = self._maker(who, foe, event.kind)
            maker.hits.append(attempt.hit)
            opener = self._openers.get(who)
            self._add(
                self.attempts,
                event,
                who=self._present[who],
                foe=self._present[foe],
                attempt=attempt,
                maker=maker,
                declaration=self._declared[who],
                stance=opener if opener and opener.round == event.round else None,
                answer=self._declared.get(foe),
                holding=self._declared.get(foe) or self._openers.get(foe),
                mark=next(it for it in event.marks if it.combatant == who),
                players=self._players_of(who),
                foes_players=self._players_of(foe),
                dealt=0,
            )

    def _players_of(self, id):
        return {seat.name for seat in self._seats.values() if id in seat.combatants}

    def _blow(self, event, who):
        after = self.events[event.seq : event.seq + 2]
        absorbed = sum(it.before - it.temp_hp for it in after if hasattr(it, "before"))
        amount = event.amount - absorbed
        self._add(self.blows, event, who=who, dealer=self._present.get(event.by), amount=amount)
        if event.seq < self.forked:
            return
        if holding := self._declared.get(who.id) or self._openers.get(who.id):
            holding.taken += amount
        tried = (it for it in self.attempts if str(it.event.seq) == event.contest and it.who.id == event.by)
        if attempt := next(tried, None):
            attempt.dealt += amount
            attempt.maker.dealt += amount
        elif event.by and not event.contest:
            self._maker(event.by, who.id, None).dealt += amount
