"""The rows of effects."""

from events.log.effects import EffectBegan, EffectEnded
from events.log.play import Healed, Hurt
from projections.analytics.row_context import RowContext
from projections.analytics.rows import EffectRow


class EffectRows:
    """Adds a row as each effect begins, and keeps it up to date with the play that stands."""

    def __init__(self, log: RowContext) -> None:
        self._log = log
        self._active: dict[str, dict[str, EffectRow]] = {}  # by combatant's key, then by id

    def follow(self, event: EffectBegan | EffectEnded | Hurt | Healed) -> None:
        if isinstance(event, EffectBegan):
            self._begin(event)
            return
        active = self._active.get(self._log.combatant_keys[event.combatant])
        if not active or self._log.voided(event):
            return
        if isinstance(event, EffectEnded):
            row = active.pop(event.id)
            row.ended, row.ended_round = event.why, event.round
        elif found := self._cause_of(event, active):
            if isinstance(event, Hurt):
                found.damage += event.amount
            else:
                found.healing += event.amount

    def _cause_of(self, event: Hurt | Healed, active: dict[str, EffectRow]) -> EffectRow | None:
        """The effect that dealt this. Events name it, and an open and a secret one may share a name."""
        for it in self._log.now.play.fighters[event.combatant].effects:
            each = it.effect.each_round
            if each and it.effect.name == event.effect and (each.heal is None) == isinstance(event, Hurt):
                return active[it.id]
        return None

    def _begin(self, event: EffectBegan) -> None:
        log, effect = self._log, event.effect
        row = EffectRow(
            **log.of_fighter(event, event.combatant),
            effect=effect.name,
            contest=event.contest and log.key(event.contest),
            rounds=effect.rounds,
            modifier=effect.modifier,
            applies_to=effect.applies_to,
            secret=effect.secret,
        )
        log.rows.append(row)
        if not row.voided:
            self._active.setdefault(row.combatant, {})[event.id] = row
