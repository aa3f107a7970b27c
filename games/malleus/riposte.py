"""M36: two attacks that meet are one contest, recorded from one side. This gives the other's."""

from collections.abc import Iterable

from msgspec import structs

from clashlog.game import Contested, Mark
from games.malleus.rules import checks

# A desperate roll is not among them: its mark does not say whether it could wound.
_STRIKES = ("attack", "offhand_attack")


def riposte(contest: Contested) -> Contested | None:
    blows = [it for it in contest.marks if it.combatant == contest.defender and it.purpose in _STRIKES]
    if contest.kind != "melee" or not blows:
        return None
    opposing = [mark for mark in contest.marks if mark.combatant == contest.attacker]
    return structs.replace(
        contest,
        attacker=contest.defender,
        defender=contest.attacker,
        weapon=None,
        marks=(*blows, *opposing),
        outcome=checks.outcome(_best(blows), _best(opposing)),
    )


def _best(marks: Iterable[Mark]) -> checks.Result:
    results = (checks.Result(mark.grade, mark.value) for mark in marks if mark.grade)
    return max(results, key=lambda result: result.standing)
