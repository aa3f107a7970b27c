"""RogueS in sentences: maneuvers, the game's own events, and why a contest went as it did."""

from collections.abc import Callable

from clashlog.game import Contested, FighterEvent, Maneuver, Mark
from games.rogues.types import events as p
from games.rogues.types import maneuvers as m

Names = Callable[[str], str]

_VERBS = {
    "attack": "attacks",
    "off_hand_attack": "follows up with the off hand against",
    "shoot": "shoots at",
    "aim": "aims at",
    "close_in": "closes in on",
    "break_away": "breaks away from",
}
_SKIPPED = {
    "attack": "attack",
    "off_hand_attack": "follow up with the off hand against",
    "shoot": "shoot at",
    "aim": "aim at",
    "close_in": "close in on",
    "break_away": "break away from",
}
# What the attacker does on winning, and on losing.
_RESULTS = {
    "attack": ("hits", "misses"),
    "off_hand_attack": ("lands the off hand on", "swings the off hand and misses"),
    "shoot": ("hits", "misses"),
    "close_in": ("closes in on", "fails to close in on"),
    "break_away": ("breaks away from", "fails to break away from"),
}
_HINDRANCES: dict[p.Hindrance, str] = {
    "target_out": "the target is already out",
    "cannot_fight": "fighting blind is beyond them",
    "already_infighting": "they are infighting already",
    "not_infighting": "they are not infighting",
}
_TIES: dict[p.TieBreak | None, str] = {
    None: "",
    "dexterity": "; the higher Dexterity breaks the tie",
    "joined_first": "; whoever joined first breaks the tie",
}


def _spaced(word: str) -> str:
    return word.replace("_", " ")


def describe(maneuver: Maneuver, name: Names) -> str:
    match maneuver:
        case m.Guard(parts=parts):
            return f"guards the {' and '.join(map(_spaced, parts))}"
        case m.QuickDraw(weapon=weapon):
            return f"quick-draws the {name(f'weapon/{weapon}')}" if weapon else "goes for speed"
        case m.Draw(weapon=weapon, hand=hand):
            return f"draws the {name(f'weapon/{weapon}')}{' with the off hand' if hand == 'off' else ''}"
        case m.Stow(hand=hand):
            return f"puts away the weapon in the {hand} hand"
        case m.Move(run=run, to=to):
            return ("runs" if run else "moves") + (f" to ({to.x}, {to.y})" if to else "")
        case m.Attempt():
            phrase = f"{_VERBS[maneuver.tag()]} {name(maneuver.target)}"
            if maneuver.weapon:
                held = name(f"weapon/{maneuver.weapon}")
                phrase += " unarmed" if maneuver.weapon == "unarmed" else f" with the {held}"
            if isinstance(maneuver, m.Blow) and maneuver.part:
                phrase += f", going for the {_spaced(maneuver.part)}"
            return phrase
    return "sidesteps"


def tell(event: FighterEvent, name: Names) -> str | None:
    who = name(event.combatant)
    match event:
        case p.InitiativeSet(total=total, tie=tie):
            return f"{who} has initiative {total}{_TIES[tie]} (R02)."
        case p.Skipped(action=action, target=target, why=why, rule=rule):
            return f"{who} does not {_SKIPPED[action]} {name(target)}: {_HINDRANCES[why]} ({rule})."
        case p.HandsSet(rule=str(rule)):
            held = " and the ".join(name(f"weapon/{id}") for id in (event.main_hand, event.off_hand) if id)
            return f"{who} now holds {f'the {held}' if held else 'no weapon'} ({rule})."
        case p.AimSet(target=str(target), bonus=bonus):
            return f"{who}'s aim at {name(target)} is worth +{bonus} (R10)."
        case p.AimSet():
            return f"{who} is no longer aiming (R10)."
        case p.SkillTested(skill=skill, total=total):
            return f"{who} tests {_spaced(skill)} and reaches {total}, which holds for the fight (R23)."
    return None


def explain(contest: Contested, faces: dict[int, tuple[int, ...]], name: Names) -> str:
    attack, against = contest.marks
    won = contest.outcome == "win"
    if contest.kind == "shoot":
        comparison = f"{'reaches' if won else 'falls short of'} the difficulty {against.value}"
    elif contest.outcome == "tie":
        comparison = f"only equals the defence {_sum(against, faces)}, and a tie goes to the defender"
    else:
        comparison = f"{'beats' if won else 'is under'} the defence {_sum(against, faces)}"
    result = f"{name(contest.attacker)} {_RESULTS[contest.kind][not won]} {name(contest.defender)}"
    return f"{result}: {_sum(attack, faces)} {comparison} ({contest.rule})."


def _sum(mark: Mark, faces: dict[int, tuple[int, ...]]) -> str:
    rolled = faces.get(mark.roll or 0)
    if not rolled:
        return str(mark.value)
    return f"{mark.value} (skill {mark.value - sum(rolled)}, dice {'+'.join(map(str, rolled))})"
