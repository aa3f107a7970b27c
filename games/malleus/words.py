"""Maneuvers, events and contests in plain English."""

from collections.abc import Callable

from clashlog.game import Contested, FighterEvent, Mark
from games.malleus.types import events as m
from games.malleus.types import maneuvers as do

Names = Callable[[str], str]

# A maneuver's verb, and the word that joins its target to it.
_VERBS: dict[type[do.MalleusManeuver], tuple[str, str]] = {
    do.Attack: ("attacks", ""),
    do.Parry: ("parries", ""),
    do.Dodge: ("dodges", ""),
    do.Throw: ("throws or fires", "at"),
    do.Run: ("runs", "towards"),
    do.Disarm: ("tries to disarm", ""),
    do.CloseIn: ("closes in", "on"),
    do.BreakAway: ("breaks away", "from"),
    do.ExtraAttack: ("makes an extra attack", "on"),
    do.ExtraParry: ("makes an extra parry", "against"),
    do.Feint: ("feints", "at"),
    do.Walk: ("walks", "towards"),
    do.Ignore: ("ignores", ""),
    do.PowerBlow: ("strikes a power blow", "at"),
    do.AimedBlow: ("aims the blow", "at"),
    do.PulledBlow: ("pulls the blow", "at"),
    do.OffHandAttack: ("makes an off-hand attack", "on"),
    do.Aim: ("aims", "at"),
    do.Shoot: ("shoots", "at"),
    do.Sprint: ("sprints", "towards"),
    do.Pass: ("passes", "before"),
}
_FEATS: dict[do.Feat, str] = {
    "stand_up": "stands up",
    "mount": "mounts",
    "dismount": "dismounts",
    "climb": "climbs",
    "jump": "jumps",
}
_KIT_CHANGES: dict[m.KitChange, str] = {
    "drew": "{who} draws the {weapon}",
    "changed_grip": "{who} changes grip on the {weapon}",
    "dropped": "{who} drops the {weapon}",
    "threw": "The {weapon} leaves {who}'s hand",
    "fired": "{who}'s {weapon} is empty",
    "reloaded": "{who} has loaded the {weapon}",
    "picked_up": "{who} picks up the {weapon}",
    "broke": "{who}'s {weapon} breaks",
    "lost_shield": "{who}'s shield is destroyed",
}
_PURPOSES = {"offhand_attack": "off-hand attack", "desperate": "desperate defence", "resist": "resistance"}


def _plain(id: str) -> str:
    return id.replace("_", " ")


def describe(maneuver: do.MalleusManeuver, name: Names) -> str:
    weapon = name(f"weapon/{maneuver.weapon or 'weapon'}")
    whom = name(maneuver.target) if maneuver.target else ""
    on_whom = f" on {whom}" if whom else ""
    match maneuver:
        case do.Run(feat=feat) if feat:
            return _FEATS[feat]
        case do.Walk(note=note) if note:
            return f"moves ({note})"
        case do.Cast():
            return f"casts {_plain(maneuver.spell)}{on_whom}"
        case do.UseSkill():
            return f"uses {_plain(maneuver.skill)}{on_whom}"
        case do.UseTalent():
            return f"uses the talent {_plain(maneuver.talent)}{on_whom}"
        case do.ChangeGrip():
            return f"takes the {weapon} in {'both hands' if maneuver.hands == 2 else 'one hand'}"
        case do.Draw():
            hand = " in the off hand" if maneuver.hand == "off" else ""
            return f"{'stows a weapon and ' if maneuver.stow else ''}draws the {weapon}{hand}"
        case do.PickUp():
            return f"reaches for the dropped {weapon}"
        case do.Reload():
            return f"reloads the {weapon}"
    verb, joint = _VERBS[type(maneuver)]
    words = [verb, *((joint, whom) if whom else ())]
    if isinstance(maneuver, do.Dodge):
        words += ["into cover" if maneuver.cover else "", f"with {maneuver.skill}" if maneuver.skill else ""]
    elif maneuver.weapon:
        words.append(f"with {weapon}" if weapon == "bare hands" else f"with the {weapon}")
    return " ".join(filter(None, words)) + _unchivalrous(maneuver)


def _unchivalrous(maneuver: do.MalleusManeuver) -> str:
    return ", by surprise" if isinstance(maneuver, do.Strike) and maneuver.situation.surprise else ""


def tell(event: FighterEvent, name: Names) -> str | None:
    who = name(event.combatant)
    match event:
        case m.KitChanged(change="reloaded") if left := dict(event.kit.empty).get(event.weapon or ""):
            return f"{who} is loading the {name(f'weapon/{event.weapon}')}, with {left} to go ({event.rule})."
        case m.KitChanged() if sentence := _KIT_CHANGES.get(event.change):
            weapon = name(f"weapon/{event.weapon or ''}")
            return f"{sentence.format(who=who, weapon=weapon)} ({event.rule})."
        case m.FeintsSet() if event.foes:
            return f"{who}'s feint gives +5 against {' and '.join(map(name, event.foes))} next phase (M26)."
        case m.AimSet() if event.target:
            return f"{who} has {name(event.target)} in aim (M34)."
        case m.SpellworkSet(wiped=True):
            return f"The damage undoes {who}'s work on magic (M19)."
        case m.BlowLost():
            return f"{who} is out before the blow at {name(event.against)} lands (M39)."
    return None


def explain(contest: Contested, faces: dict[int, tuple[int, ...]], name: Names) -> str:
    showings = "; ".join(_showing(mark, faces, name) for mark in contest.marks)
    unchivalrous = dict.fromkeys(
        name(mark.combatant)
        for mark in contest.marks
        if any(modifier.rule in ("M59", "M60") for modifier in mark.modifiers)
    )
    blame = f", unchivalrous of {' and '.join(unchivalrous)}" if unchivalrous else ""
    return f"{showings}: {_verdict(contest, name)} ({contest.rule}){blame}."


def _showing(mark: Mark, faces: dict[int, tuple[int, ...]], name: Names) -> str:
    """Such as "Astrid's attack rolls 12 against 15, a success"."""
    face = faces.get(mark.roll or 0, (mark.value,))[0]
    worth = f" worth {mark.value}" if mark.value != face else ""
    purpose = _PURPOSES.get(mark.purpose, mark.purpose)
    return f"{name(mark.combatant)}'s {purpose} rolls {face} against {mark.effective}, a {mark.grade}{worth}"


def _verdict(contest: Contested, name: Names) -> str:
    resisted = any(mark.combatant == contest.defender for mark in contest.marks)
    if contest.winner is None:
        if contest.outcome in ("tie", "partial_win"):
            verdict = "the values are equal, so nobody wins"
        else:
            verdict = "nobody succeeds" if resisted else "it comes to nothing"
    elif not resisted:
        verdict = f"{name(contest.winner)} wins unresisted"
    elif all(m.grade in ("failure", "fumble") for m in contest.marks if m.combatant != contest.winner):
        verdict = f"{name(contest.winner)} alone succeeds, and wins"
    else:
        verdict = f"{name(contest.winner)} wins with the higher value"
    return f"{verdict}, but a critical attack still does its damage" if contest.rule == "M41" else verdict
