"""A roll of a dice-language expression that a game's rules call for, and its result."""

from msgspec import Struct

from events.log.base import Audience
from events.log.play import Grade, Mark, RollAsked, Rolled
from events.log.values import Modifier
from rules.dice.language import Expression, Roll
from rules.dice.records import Provenance, dice_wanted, working_of


class Throw(Struct, frozen=True):
    """An expression for a combatant to roll.

    `base` and `modifiers` are recorded with the roll, and the game decides how they count. A `secret` throw
    is seen only by those who may see the roller's sheet, whose numbers its expression would give away.
    """

    combatant: str
    purpose: str
    against: str | None
    expression: Expression
    skill: str | None = None
    base: int | None = None
    modifiers: tuple[Modifier, ...] = ()
    secret: bool = False

    @property
    def effective(self) -> int | None:
        """`base` plus `modifiers`, or None if there are neither."""
        if self.base is None and not self.modifiers:
            return None
        return (self.base or 0) + sum(modifier.value for modifier in self.modifiers)


class Thrown(Struct, frozen=True):
    """The result of a `throw`. `seq` is that of its event; an expression without dice has none.

    A game may also read `total`, `rolls` and `naturals`, and call `mark`. The rest is the engine's.
    """

    throw: Throw
    result: Roll
    seq: int | None
    is_public: bool

    @property
    def total(self) -> int:
        """What the expression came to, without the throw's modifiers."""
        return self.result.total

    @property
    def rolls(self) -> tuple[int, ...]:
        """The seq to cite in `Hurt.rolls`, if there is one."""
        return (self.seq,) if self.seq else ()

    @property
    def naturals(self) -> tuple[int, ...]:
        """What the kept dice of the largest kind show. Criticals and fumbles are read on these."""
        return self.result.kept_naturals(self.throw.expression.main_die)

    def mark(self, value: int, grade: Grade | None = None) -> Mark:
        """This throw as one side of a contest, in which it counts as `value`.

        Everyone sees a contest, so the mark has the `expression` only if the throw is secret from nobody.
        """
        throw = self.throw
        return Mark(
            combatant=throw.combatant,
            purpose=throw.purpose,
            skill=throw.skill,
            base=throw.base or 0,
            modifiers=throw.modifiers,
            value=value,
            grade=grade,
            roll=self.seq,
            expression=str(throw.expression) if self.is_public else None,
        )


def asked_for(throw: Throw, key: str, shown: tuple[int, ...], audience: Audience) -> RollAsked:
    """The event that asks the table for a throw's next dice, after those `shown`."""
    return RollAsked(
        audience=audience,
        combatant=throw.combatant,
        key=key,
        purpose=throw.purpose,
        against=throw.against,
        dice=dice_wanted(throw.expression, shown),
        effective=throw.effective,
        expression=str(throw.expression),
        faces=shown,
    )


def record_of(throw: Throw, key: str, result: Roll, provenance: Provenance) -> Rolled:
    """The event that records a throw's result."""
    return Rolled(
        combatant=throw.combatant,
        key=key,
        purpose=throw.purpose,
        against=throw.against,
        effective=throw.effective,
        skill=throw.skill,
        base=throw.base,
        modifiers=throw.modifiers,
        secret=throw.secret,
        **working_of(result),
        **provenance,
    )
