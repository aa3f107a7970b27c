"""Freeform in sentences: maneuvers, the game's own events, and why a contest went as it did."""

from collections.abc import Callable

from clashlog.game import Contested, FighterEvent, Maneuver, Mark, targets_of
from games.freeform.rules.verdicts import Judge
from games.freeform.types.events import ActionLost, MarkCompared, RollDiscarded, TurnSet
from games.freeform.types.maneuvers import Act, Pick

Names = Callable[[str], str]

_ATTACKS = {"critical": "critically hits", "win": "hits", "miss": "misses", "fumble": "fumbles against"}
_ATTEMPTS = {
    "critical": "succeeds critically on",
    "win": "succeeds on",
    "miss": "fails on",
    "fumble": "fumbles on",
}


def describe(maneuver: Maneuver, name: Names) -> str:
    match maneuver:
        case Act(action=action, edge=edge):
            *others, last = [*map(name, targets_of(maneuver))] or [""]
            whom = f"{', '.join(others)} and {last}" if others else last
            phrase = f"uses {_spaced(action)}{whom and f' on {whom}'}" if action else f"attacks {whom}"
            return f"{phrase} with {edge}" if edge else phrase
        case Pick(target=target):
            return f"picks {name(target)} to go next"
    return "delays"


def tell(event: FighterEvent, name: Names) -> str | None:
    who = name(event.combatant)
    match event:
        case RollDiscarded(edge=edge, kept=kept, total=total):
            return f"With {edge}, {who} keeps {kept} and discards {total} (F11)."
        case MarkCompared(value=value, needed=needed):
            return f"{who} has {value} against the {needed} needed (F09)."
        case ActionLost(action=action):
            return f"{who}'s {_spaced(action)} comes to nothing, as someone has fallen since (F08)."
        case TurnSet(turn="delayed"):
            return f"{who} will act at the end of the round (F07)."
    return None


def explain(contest: Contested, faces: dict[int, tuple[int, ...]], name: Names) -> str:
    verb = (_ATTACKS if contest.kind == "attack" else _ATTEMPTS)[contest.outcome]
    result = f"{name(contest.attacker)} {verb} {name(contest.defender)} with {_spaced(contest.weapon or '')}"
    return f"{result}: {_reason(contest)} ({contest.rule})."


def _reason(contest: Contested) -> str:
    judge, (attack, against) = Judge.from_options(contest.options), contest.marks
    if contest.outcome in ("critical", "fumble"):
        naturals = judge.critical_on if contest.outcome == "critical" else judge.fumble_on
        return f"a kept die shows {' or '.join(map(str, naturals)) if len(naturals) < 3 else _span(naturals)}"
    if attack.value == against.value:
        return f"{attack.value} equals {_named(against)}, and a tie is a {judge.ties}"
    side = "over" if attack.value > against.value else "under"
    return f"{attack.value} is {side} {_named(against)}"


def _span(naturals: tuple[int, ...]) -> str:
    low, high = min(naturals), max(naturals)
    unbroken = len(set(naturals)) == high - low + 1
    return f"{low} to {high}" if unbroken else f"one of {', '.join(map(str, naturals))}"


def _named(mark: Mark) -> str:
    return f"the defence {mark.value}" if mark.purpose == "defence" else f"the {mark.value} needed"


def _spaced(id: str) -> str:
    return id.replace("_", " ")
