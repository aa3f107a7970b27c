"""What a fighter may declare, and how a round plays out."""

from clashlog.game import Ask, Contested, Hurt, Legal, Modifier, Play, Resolution
from skirmish.types import Brawler, Guard, PoiseSet, SkirmishOptions, Strike

Phase = Resolution[Brawler, SkirmishOptions]
STRIKE_DICE = (6, 6)


def legal(play: Play[Brawler, SkirmishOptions], fighter: Brawler) -> list[Legal]:
    foes = [foe.id for foe in play.foes_of(fighter)]
    strikes = [Legal.of(Strike(target=foes[0]), "S1", foes)] if foes else []
    return [*strikes, Legal.of(Guard(), "S2")]


def resolve(phase: Phase) -> None:
    fighters, intents = phase.play.fighters, phase.play.intents
    guarding = {id for id, intent in intents.items() if Guard() in intent.maneuvers}
    for id in phase.play.declarers:
        fighter = fighters[id]
        for maneuver in intents[id].maneuvers:
            if isinstance(maneuver, Strike):
                strike(phase, fighter, fighters[maneuver.target], guarded=maneuver.target in guarding)
        if fighter.poised != (id in guarding):
            phase.emit(PoiseSet(combatant=id, poised=id in guarding))


def strike(phase: Phase, fighter: Brawler, foe: Brawler, *, guarded: bool) -> None:
    poise = (Modifier("S3", 3),) if fighter.poised else ()
    guard = (Modifier("S2", phase.play.options.guard_bonus),) if guarded else ()
    house_ruled = phase.play.options.house_ruled
    bonuses = (*house_ruled(poise), *phase.modifiers(fighter, "attack"))
    attack = Ask(fighter.id, "attack", foe.id, STRIKE_DICE, base=fighter.sheet.skill, modifiers=bonuses)
    cover = (*house_ruled(guard), *foe.modifiers("defence", check=False))
    defence = Ask(foe.id, "defence", fighter.id, (), base=foe.sheet.defence, modifiers=cover)
    roll = phase.roll(attack)
    total = attack.effective + roll.total
    hit = total >= defence.effective
    contest = Contested(
        kind="strike",
        attacker=fighter.id,
        defender=foe.id,
        weapon=None,
        marks=(attack.mark(total, roll), defence.mark(defence.effective)),
        outcome="win" if hit else "miss",
        winner=fighter.id if hit else foe.id,
        rule="S1",
    )
    with phase.following(phase.record(contest)):
        if hit:
            wound(phase, fighter, foe)


def wound(phase: Phase, fighter: Brawler, foe: Brawler) -> None:
    roll = phase.roll(Ask(fighter.id, "damage", foe.id, (fighter.sheet.damage_die,)))
    armour = (Modifier("S5", -foe.sheet.armour),) if foe.sheet.armour else ()
    terms = (*fighter.modifiers("damage", check=False), *phase.play.options.house_ruled(armour))
    blow = Hurt(
        combatant=foe.id,
        by=fighter.id,
        weapon=None,
        rolls=(roll.seq,),
        rolled=roll.total,
        terms=terms,
        amount=max(0, roll.total + sum(term.value for term in terms)),
        rule="S4",
    )
    phase.hurt(blow)
