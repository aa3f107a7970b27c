"""Makes one free roll. All that can be refused is settled first, in a `PreparedRoll`."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from events.log.base import EVERYONE, GM_ONLY, Audience, combatant_audience, seat_audience
from events.log.commands import CarriedRoll
from events.log.commands.free_rolls import AppliedAs, Secret, Succeeds
from events.log.free_rolls import FREE_RULE, Challenge, FreeRolled
from events.log.play import Contested, Mark, Outcome
from events.log.values import GM, Modifier
from events.names import holds_name
from events.refusal import Forbidden, Illegal
from projections.state.combat import AnyCombat, Fighter
from projections.state.free_keys import epoch_for_key, is_past, next_key, series_of, split
from projections.state.prompts import dice_of
from rules.dice.keyed import DiceSource
from rules.dice.language import Expression, Roll, parse_template, roll_at_table
from rules.dice.records import Provenance, carried_from, carried_over, refusing, rolled_by_server, working_of
from rules.engine.context import CommandContext


class PreparedRoll(Struct, frozen=True, kw_only=True):
    """A free roll that nothing can refuse any more. `at_table` is its result, if real dice were thrown."""

    roller: Fighter | None
    expression: Expression
    at_table: Roll | None = None
    label: str | None = None
    secret: Secret | None = None
    needs: Expression | None = None
    succeeds: Succeeds = "at_least"
    against: str | None = None
    applied: AppliedAs | None = None
    request: str | None = None
    challenge: Challenge | None = None
    is_opposed: bool = False


def read_expression(
    context: CommandContext, roller: Fighter | None, text: str | int, field: str
) -> Expression:
    """The expression in a request's `field`, with its `@names` filled in from the roller's sheet."""
    with refusing("bad_dice", field):
        template = parse_template(str(text))
        if not template.names:
            return template.bind()
        if roller is None:
            detail = f"`@{template.names[0]}` is read from a sheet. Name the `combatant` who rolls."
            raise Illegal("bad_dice", detail, field=field)
        return template.bind(context.game.values(roller))


def read_table_dice(
    context: CommandContext, roller: Fighter | None, expression: Expression, faces: tuple[int, ...] | None
) -> Roll | None:
    """The roll that typed `faces` make, if there are any and the actor may give them."""
    if faces is None:
        return None
    on_table_dice = roller and dice_of(context.combat.table, roller) == "table"
    if not (on_table_dice or context.metadata.actor == GM or context.metadata.repeats):
        detail = (
            "A seat gives `faces` only for a combatant on table dice. Leave them out, and the server rolls."
        )
        raise Forbidden("server_dice", detail, field="faces")
    with refusing("wrong_faces", "faces"):
        return roll_at_table(expression, faces)


def is_concealed(context: CommandContext, fighter: Fighter) -> bool:
    """Whether no open roll may name a fighter.

    He is hidden, or is a campaign's character whose id would give his alias away: nothing else in a campaign
    shows an id to other sides.
    """
    is_given_away = context.combat.table.is_campaign and holds_name(fighter.id, fighter.true_name or "")
    return fighter.hidden or is_given_away


def secrecy_for(context: CommandContext, roller: Fighter | None, asked: Secret | None) -> Secret | None:
    """The secrecy that a roll has. All that a concealed fighter rolls is at least its own secret."""
    return asked or ("own" if roller and is_concealed(context, roller) else None)


def audience_for(combatant: str | None, actor: str, secret: Secret | None) -> Audience:
    if secret is None:
        return EVERYONE
    if secret == "own" and combatant:
        return (combatant_audience(combatant),)
    return (seat_audience(actor),) if secret == "own" and actor != GM else GM_ONLY


def make(context: CommandContext, prepared: PreparedRoll) -> FreeRolled:
    """Roll, and record the roll. If it answers a challenge, the contest is recorded too."""
    needs = prepared.needs.bounds[0] if prepared.needs else None
    if prepared.needs and prepared.needs.has_dice:
        own = PreparedRoll(
            roller=prepared.roller, expression=prepared.needs, label=prepared.label, secret=prepared.secret
        )
        needs = _roll(context, own, "needs", None).total
    rolled = _roll(context, prepared, "free", needs)
    if prepared.challenge:
        _record_contest(context, prepared.challenge, rolled)
    return rolled


def challenge_of(rolled: FreeRolled) -> Challenge:
    assert rolled.combatant
    return Challenge(
        seq=rolled.seq,
        combatant=rolled.combatant,
        expression=rolled.expression,
        total=rolled.total,
        modifiers=rolled.modifiers,
        secret=rolled.secret,
    )


def _draw(combat: AnyCombat, dice: DiceSource, key: str, expression: Expression) -> tuple[Roll, Provenance]:
    """The roll for this key: with the faces that were carried over for it, or else the server's."""
    carried = combat.play.carried.get(key)
    if carried and (result := carried_over(expression, carried)):
        return result, carried_from(carried)
    return rolled_by_server(expression, dice, epoch_for_key(combat.table, key), key)


def _roll(
    context: CommandContext, prepared: PreparedRoll, purpose: Literal["free", "needs"], needs: int | None
) -> FreeRolled:
    combatant, actor = prepared.roller.id if prepared.roller else None, context.metadata.actor
    secret = secrecy_for(context, prepared.roller, prepared.secret)
    series = series_of(combatant, actor, purpose, secret)
    kept = _kept_roll(context, series)
    key = kept.key if kept and is_past(context.play, kept.key) else next_key(context.play, series)
    # A command that is played again still has the faces as first typed, and the carried ones may amend them.
    is_carried = context.metadata.repeats and carried_over(prepared.expression, context.play.carried.get(key))
    if prepared.at_table and not is_carried:
        result, provenance = prepared.at_table, Provenance(source="table")
    else:
        result, provenance = _draw(context.combat, context.dice, key, prepared.expression)
    rolled = FreeRolled(
        combatant=combatant,
        key=key,
        **working_of(result),
        **provenance,
        purpose=purpose,
        label=prepared.label or prepared.expression.label,
        secret=secret,
        needs=needs,
        succeeds=prepared.succeeds,
        against=prepared.against,
        applied=prepared.applied,
        request=prepared.request,
    )
    if purpose == "free":
        rolled = _graded(rolled, (kept.keeps or ()) if kept else _modifiers(context, prepared, secret))
    return context.emit(rolled, audience_for(combatant, actor, secret))


def _kept_roll(context: CommandContext, series: str) -> CarriedRoll | None:
    """The roll of this series that is being played again just as it was, if there is one."""
    kept = (it for it in context.play.carried.values() if it.keeps is not None)
    return next((it for it in kept if split(it.key)[0] == series), None)


def _modifiers(
    context: CommandContext, prepared: PreparedRoll, secret: Secret | None
) -> tuple[Modifier, ...]:
    """What the table adds to a roll. One that is no check gets only the effects that name its label."""
    roller, label = prepared.roller, prepared.label or ""
    if roller is None:
        return ()
    if prepared.needs is None and not prepared.is_opposed:
        return roller.modifiers(label, check=False)
    # A locked phase may already count on the one-off modifier, and spending it would tell of a secret check.
    if secret or context.play.locked:
        return roller.modifiers("check", label)
    return context.modifiers(roller, "check", label)


def _graded(rolled: FreeRolled, modifiers: tuple[Modifier, ...]) -> FreeRolled:
    """The roll with its modifiers and its success. A bonus helps, whichever way the roll has to go."""
    bonus, is_low = sum(modifier.value for modifier in modifiers), rolled.succeeds == "at_most"
    if rolled.needs is None:
        if is_low:
            bonus, modifiers = -bonus, tuple(replace(it, value=-it.value) for it in modifiers)
        return replace(rolled, modifiers=modifiers, total=rolled.total + bonus)
    total, needs = (rolled.total, rolled.needs + bonus) if is_low else (rolled.total + bonus, rolled.needs)
    rolled = replace(rolled, modifiers=modifiers, total=total, needs=needs)
    return replace(rolled, success=rolled.meets_needs)


def _record_contest(context: CommandContext, first: Challenge, answer: FreeRolled) -> None:
    second = challenge_of(answer)
    outcome: Outcome = "tie"
    if first.total != second.total:
        outcome = "win" if (first.total > second.total) == (answer.succeeds == "at_least") else "miss"
    contest = Contested(
        kind="opposed",
        attacker=first.combatant,
        defender=second.combatant,
        weapon=None,
        marks=(_mark(first), _mark(second)),
        outcome=outcome,
        winner={"win": first.combatant, "miss": second.combatant}.get(outcome),
        rule=FREE_RULE,
        options={"succeeds": answer.succeeds},
    )
    # The contest shows both rolls, and names both rollers.
    is_unseen = is_concealed(context, context.fighter(second.combatant))
    was_open = not (first.secret or answer.secret or is_concealed(context, context.fighter(first.combatant)))
    is_own = first.secret == "own" and not is_unseen
    context.emit(contest, audience_for(first.combatant, GM, None if was_open else "own" if is_own else "gm"))


def _mark(side: Challenge) -> Mark:
    return Mark(
        combatant=side.combatant,
        purpose="free",
        skill=None,
        base=0,
        modifiers=side.modifiers,
        value=side.total,
        roll=side.seq,
        expression=side.expression,
    )
