"""Skirmish, with one mistake at a time that a game's author might make."""

from dataclasses import replace
from fractions import Fraction
from itertools import count

from msgspec import structs

from clashlog.game import AgainstRule, Ask, Fighter, FighterEvent, Legal, Play
from skirmish import GAME, rules, types

_calls = count()


def _variant(name, **changes):
    return replace(GAME, name=name, **changes)


def _changing_state(phase):
    rules.resolve(phase)
    phase.play.fighters[phase.play.declarers[0]].bruises += 1


def _rolling_by_a_global(phase):
    phase.roll(Ask(phase.play.declarers[0], f"luck{next(_calls)}", None, (6,)))
    rules.resolve(phase)


def _catching_all(phase):
    try:  # noqa: SIM105
        rules.resolve(phase)
    except Exception:
        pass


def _refusing_the_last_foe(play, fighter, maneuvers):
    foes = play.foes_of(fighter)
    if len(foes) > 1 and types.Strike(target=foes[-1].id) in maneuvers:
        raise AgainstRule("S1", "He is too far away.", "target")
    return GAME.check(play, fighter, maneuvers)


def _striking_only(wanted):
    def legal(play: Play, fighter: Fighter):
        foes = [f.id for f in play.fighters.values() if f.side != fighter.side and wanted(play, f)]
        strikes = [Legal.of(types.Strike(target=foes[0]), "S1", foes)] if foes else []
        return [*strikes, Legal.of(types.Guard(), "S2")]

    return legal


def _refusing_the_hidden(play, fighter, maneuvers):
    if any(types.Strike(target=id) in maneuvers for id, it in play.fighters.items() if it.hidden):
        raise AgainstRule("S1", "He is in hiding.", "target")
    return GAME.check(play, fighter, maneuvers)


class Glared(FighterEvent, frozen=True, kw_only=True):
    at: tuple[str, ...]


def _glaring_at_all(phase):
    rules.resolve(phase)
    phase.emit(Glared(combatant=phase.play.declarers[0], at=tuple(phase.play.fighters)))


class WoundsView(types.BrawlerView, frozen=True, kw_only=True):
    left: int


class Forgetful(Fighter, kw_only=True):
    poised: str = ""


changes_state = _variant("changes_state", resolve=_changing_state)
wrong_annotation = _variant("wrong_annotation", fighter=Forgetful)
impure = _variant("impure", resolve=_rolling_by_a_global)
catches_all = _variant("catches_all", resolve=_catching_all)
stalls = _variant("stalls", next_phase=lambda play: ("action", []))
short_book = _variant("short_book", book=structs.replace(GAME.book, rules=GAME.book.rules[:1]))
strict_check = _variant("strict_check", check=_refusing_the_last_foe)
bad_fallback = _variant("bad_fallback", fallback=lambda play, fighter: ())
peeks = _variant("peeks", legal=_striking_only(lambda play, foe: foe.in_sight and foe.id not in play.intents))
shows_hp = _variant(
    "shows_hp",
    fighter_view=WoundsView,
    view=lambda fighter, sees_sheet, shared: WoundsView(**shared, poised=False, left=fighter.hp),
)
lists_hidden = _variant("lists_hidden", legal=_striking_only(lambda play, foe: foe.standing))
betrays_hidden = _variant("betrays_hidden", check=_refusing_the_hidden)
names_hidden = _variant(
    "names_hidden", events=(*GAME.events, Glared), resolve=_glaring_at_all, evolve=lambda *_: None
)
speechless = _variant("speechless", describe=lambda maneuver, name: f"strikes {name(maneuver.target)}")
half_odds = _variant("half_odds", odds=lambda contest: {"win": Fraction(1, 4), "miss": Fraction(1, 4)})
sure_odds = _variant("sure_odds", odds=lambda contest: {"win": Fraction(1)})
bad_riposte = _variant("bad_riposte", riposte=lambda contest: contest.marks[2])
rash_bot = _variant("rash_bot", sensible=lambda seen, rng: (types.Strike(target=seen.me.id),))
