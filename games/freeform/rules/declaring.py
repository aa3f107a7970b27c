"""What a fighter may declare (F08). Nothing here reads another's sheet, so no refusal gives one away."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from clashlog.game import AgainstRule, Input, Legal, Maneuver, Spellings, targets_of
from games.freeform.rules.turns import INITIATIVE, pickable
from games.freeform.state import Character, FreeformPlay
from games.freeform.types.maneuvers import Act, Delay, Pick
from games.freeform.types.sheet import Action

_EDGE = Input("edge", "choice", choices=("advantage", "disadvantage"))
_MODIFIER = Input("situation.modifier", "number", most=1000)
_DAMAGE = Input("situation.damage", "number", most=1000)


def legal(play: FreeformPlay, fighter: Character) -> list[Legal]:
    """One offer for each action that he can use, then `delay` and `pick`."""
    if play.step == INITIATIVE:
        return []
    offers = [offer for action in fighter.sheet.actions if (offer := _offer(play, fighter, action))]
    if fighter.turn != "delayed":
        offers.append(structs.replace(Legal.of(Delay(), "F07"), role="turn", cost=0))
    if play.options.turn_order == "popcorn" and (ids := [it.id for it in pickable(play, fighter)]):
        offers = [structs.replace(offer, combines_with=("pick",)) for offer in offers]
        pick = Legal.of(Pick(target=ids[0]), "F05", ids)
        offers.append(structs.replace(pick, role="turn", cost=0, combines_with=("act", "delay")))
    return offers


def check(play: FreeformPlay, fighter: Character, maneuvers: Sequence[Maneuver]) -> dict[str, int]:
    if maneuvers and play.step == INITIATIVE:
        raise AgainstRule("F02", "Initiative is being rolled: declare an empty list.", "maneuvers")
    return check_turn(play, fighter, maneuvers)


def check_turn(play: FreeformPlay, fighter: Character, maneuvers: Sequence[Maneuver]) -> dict[str, int]:
    """The cost of a turn's declaration. Raises `AgainstRule`."""
    for index, maneuver in enumerate(maneuvers):
        try:
            if any(isinstance(it, Pick) == isinstance(maneuver, Pick) for it in maneuvers[:index]):
                raise AgainstRule("F08", "A turn holds one `act` or `delay`, and one `pick`.", "type")
            _check_maneuver(play, fighter, maneuver)
        except AgainstRule as refusal:
            raise refusal.within(f"maneuvers[{index}]") from None
    return {"actions": sum(isinstance(it, Act) for it in maneuvers)}


def action_of(fighter: Character, act: Act) -> Action:
    """The action on his sheet that is meant. Raises `AgainstRule`."""
    actions = fighter.sheet.actions
    if found := next(
        (it for it in actions if it.id == act.action or (not act.action and it.is_attack)), None
    ):
        return found
    ids = [it.id for it in actions]
    hint = Spellings.suggestion(act.action or "", ids) or f" There are: {', '.join(ids) or 'none'}."
    lacking = f"action `{act.action}`" if act.action else "attack"
    raise AgainstRule("F08", f"{fighter.name} has no {lacking}.{hint}", "action")


def action_name(fighter: Character, maneuver: Maneuver) -> str | None:
    """The id of the action that an `act` uses."""
    return action_of(fighter, maneuver).id if isinstance(maneuver, Act) else None


def can_target(fighter: Character, action: Action, target: Character) -> bool:
    """An attack is for someone else who stands. Any other action is for anyone who is not dead."""
    if action.is_attack:
        return target is not fighter and target.in_sight and not target.out
    return target is fighter or (target.in_sight and "dead" not in target.conditions)


def _offer(play: FreeformPlay, fighter: Character, action: Action) -> Legal | None:
    targets = [it for it in play.fighters.values() if can_target(fighter, action, it)]
    if not targets or (action.spends and fighter.counter(action.spends)[1] < 1):
        return None
    if action.is_attack:
        targets.sort(key=lambda it: (it.side == fighter.side, not it.standing))
    else:
        targets.sort(key=lambda it: (it.side != fighter.side, it is not fighter))
    ids = tuple(it.id for it in targets)
    example = Act(action=action.id, target=ids[0] if action.is_attack else None)
    inputs = tuple(_inputs(fighter, action, ids))
    return structs.replace(Legal.of(example, "F08", ids), label=action.id, fields=inputs)


def _inputs(fighter: Character, action: Action, targets: tuple[str, ...]) -> Iterator[Input]:
    yield Input("action", "choice", required=True, choices=(action.id,))
    if action.max_targets != 1 and len(targets) > 1:
        yield Input("targets", "choices", choices=targets, most=action.max_targets and action.max_targets - 1)
    if _rolls_dice(fighter, action):
        yield _EDGE
    if action.roll is not None:
        yield _MODIFIER
    if action.damage is not None:
        yield _DAMAGE


def _rolls_dice(fighter: Character, action: Action) -> bool:
    return action.roll is not None and fighter.sheet.dice(action.roll).has_dice


def _check_maneuver(play: FreeformPlay, fighter: Character, maneuver: Maneuver) -> None:
    match maneuver:
        case Act():
            _check_act(play, fighter, maneuver)
        case Delay() if fighter.turn == "delayed":
            raise AgainstRule("F07", f"{fighter.name} has delayed once in this round already.", "type")
        case Pick() if play.options.turn_order != "popcorn":
            raise AgainstRule("F05", "Only in `popcorn` order does a fighter pick the next.", "type")
        case Pick(target=id) if all(it.id != id for it in pickable(play, fighter)):
            names = ", ".join(f"`{it.id}`" for it in pickable(play, fighter)) or "nobody"
            raise AgainstRule("F05", f"`{id}` cannot go next. Pick among {names}.", "target")


def _check_act(play: FreeformPlay, fighter: Character, act: Act) -> None:
    action = action_of(fighter, act)
    if action.spends and fighter.counter(action.spends)[1] < 1:
        detail = f"{fighter.name} has no `{action.spends}` left. A correction can set that counter."
        raise AgainstRule("F19", detail, "action")
    if act.edge and not _rolls_dice(fighter, action):
        raise AgainstRule("F11", f"`{action.id}` has no dice to roll twice.", "edge")
    if act.situation.modifier and action.roll is None:
        raise AgainstRule("F12", f"`{action.id}` has no roll to modify.", "situation.modifier")
    if act.situation.damage and action.damage is None:
        raise AgainstRule("F12", f"`{action.id}` deals no damage.", "situation.damage")
    targets = targets_of(act)
    if action.is_attack and not targets:
        raise AgainstRule("F08", f"`{action.id}` needs a target.", "target")
    if action.max_targets and len(targets) > action.max_targets:
        raise AgainstRule("F08", f"`{action.id}` reaches at most {action.max_targets} at once.", "targets")
    for id in targets:
        field = "target" if id == act.target else f"targets[{act.targets.index(id)}]"
        target = (
            fighter if id == fighter.id and not action.is_attack else play.target(fighter, id, "F08", field)
        )
        if not can_target(fighter, action, target):
            raise AgainstRule("F08", f"{target.name} is down, and no target for `{action.id}`.", field)
