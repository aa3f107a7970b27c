"""The `tactical` bot of a game that has odds, but no `tactical` of its own.

It weighs each legal maneuver against each foe in a model of those two alone, which holds nothing but what
its observation gave. Harm is counted as a share of the HP that its victim has left.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from events.log.values import Options, targets_of
from events.refusal import Refusal
from projections.state.combat import AnyPlay, Combat, Fighter, Play, Table
from rules.bots.observation import Maneuvers, Observation, rough_wounds
from rules.bots.tactics import GIVING_UP, aimed_at
from rules.engine.plug_in.game import Game
from rules.odds.blows import damage_of
from rules.odds.model import Rehearsal

_CAUTION = 0.5  # what harm to himself counts for, beside the same harm to a foe

Damage = list[tuple[int, float]]  # each amount with its chance; those of several rolls follow each other


@dataclass(frozen=True)
class _Pair:
    """The bot and one foe. Two pairs with the same `key` have the same odds."""

    game: Game
    key: bytes
    options: Options = field(compare=False)
    step: str = field(compare=False)
    me: Fighter = field(compare=False)
    foe: Fighter = field(compare=False)
    at_once: bool = field(compare=False)  # the foe declares in this phase too

    def fight(self, *fighters: Fighter) -> Rehearsal[Any, Any]:
        table = Table(id="", ruleset=self.game.name, name="", dice="server", tags=(), opened_at="")
        play: AnyPlay = Play(options=self.options, status="running", round=1, phase=1, step=self.step)
        play.fighters = {fighter.id: replace(fighter) for fighter in fighters}
        play.declarers = tuple(play.fighters)
        return Rehearsal(
            Combat(table=table, play=play, seq=0, command_first=0, command_last=0), self.game.resolve
        )


class _Choice(NamedTuple):
    maneuvers: Maneuvers
    dealt: float
    taken: float


def by_odds(game: Game, observation: Observation[Any, Any], rng: Random) -> Maneuvers:
    """The declaration with the best expected outcome. If none can do harm, what `sensible` would do."""
    choices = _choices(game, observation)
    if any(choice.dealt for choice in choices):
        if not observation.has_cover():
            choices = [choice for choice in choices if choice.dealt]
        for choice in sorted(choices, key=lambda it: _CAUTION * it.taken - it.dealt):
            if observation.accepts(choice.maneuvers):
                return choice.maneuvers
    return game.sensible(observation, rng)


def _choices(game: Game, observation: Observation[Any, Any]) -> list[_Choice]:
    me, options, step = observation.me, observation.options, observation.step
    roughly_me = replace(me, wounds=rough_wounds(me, me.max_hp))  # or each point would be a new case
    pairs = {}
    for foe in observation.stand_ins():
        facts = (options, step, roughly_me, foe, foe.id in observation.declarers)
        pairs[foe.id] = _Pair(game, msgspec.msgpack.encode(facts), *facts)
    threats = {id: observation.threat(pair.foe) for id, pair in pairs.items()}
    choices = []
    for offer in observation.legal():
        if offer.type in GIVING_UP:
            continue
        aims = bool(targets_of(*offer.example))
        dealt: dict[Maneuvers, float] = {}
        taken = 0.0
        for id, pair in pairs.items():
            maneuvers = aimed_at(offer, id) if id in offer.targets else offer.example
            if aims and targets_of(*maneuvers) != [id]:
                taken += threats[id] * _share(_clash(pair, None)[1], me)
                continue
            theirs, own = _clash(pair, maneuvers)
            dealt[maneuvers] = dealt.get(maneuvers, 0.0) + _share(theirs, pair.foe)
            taken += threats[id] * _share(own, me)
        choices += [_Choice(maneuvers, harm, taken) for maneuvers, harm in dealt.items()]
    return choices


def _share(damage: Damage, victim: Fighter) -> float:
    left = victim.hp or 1
    return sum([chance if amount > left else chance * amount / left for amount, chance in damage])


@lru_cache(maxsize=16384)
def _clash(pair: _Pair, maneuvers: Maneuvers | None) -> tuple[Damage, Damage]:
    """The damage to the foe and to the bot, if the foe attacks him. None stands for his fallback."""
    game, me, foe = pair.game, pair.me, pair.foe
    play = pair.fight(me, foe).play
    if maneuvers is None:
        maneuvers = game.fallback(play, play.fighters[me.id])
    offers = (it for it in game.legal(play, play.fighters[foe.id]) if it.type not in GIVING_UP)
    attacks = (aimed_at(offer, me.id) for offer in offers if me.id in offer.targets)
    attack = next((it for it in attacks if me.id in targets_of(*it)), None)
    if pair.at_once:
        both = {me.id: maneuvers, foe.id: attack or game.fallback(play, play.fighters[foe.id])}
        return _damage(pair, me, foe, both), _damage(pair, foe, me, both)
    dealt = _damage(pair, me, foe, {me.id: maneuvers})
    if not targets_of(*maneuvers):  # a stance, which may still hold in the foe's turn
        me = pair.fight(me, foe).run(pair.step, {me.id: maneuvers}, {}).play.fighters[me.id]
    return dealt, _damage(pair, foe, me, {foe.id: attack}) if attack else []


def _damage(pair: _Pair, attacker: Fighter, victim: Fighter, declarations: dict[str, Maneuvers]) -> Damage:
    if victim.id not in targets_of(*declarations[attacker.id]):
        return []
    try:
        rolls = damage_of(pair.game, pair.fight(attacker, victim), attacker.id, declarations)
    except Refusal:  # too costly to work out
        return []
    return [(amount, float(chance)) for damage in rolls for amount, chance in damage.items() if amount]
