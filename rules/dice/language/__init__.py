"""The dice language: parse an expression, roll it, and work out its odds. docs/dice.md describes it."""

from rules.dice.language.errors import DiceError, TooCostly, Unfinished
from rules.dice.language.evaluation import Draw, Roll, RolledDie, roll
from rules.dice.language.expression import Expression
from rules.dice.language.probability.distribution import MAX_WORK
from rules.dice.language.probability.odds import Chance, Odds, Relation, chance, odds, odds_with_naturals
from rules.dice.language.sources import MissingFaces, roll_at_table, roll_keyed, roll_recorded
from rules.dice.language.syntax.names import Values
from rules.dice.language.syntax.parsing import Template, parse, parse_template
from rules.dice.language.syntax.plain import PlainDice, parse_plain
from rules.dice.language.tree import Die

__all__ = [
    "MAX_WORK",
    "Chance",
    "DiceError",
    "Die",
    "Draw",
    "Expression",
    "MissingFaces",
    "Odds",
    "PlainDice",
    "Relation",
    "Roll",
    "RolledDie",
    "Template",
    "TooCostly",
    "Unfinished",
    "Values",
    "chance",
    "odds",
    "odds_with_naturals",
    "parse",
    "parse_plain",
    "parse_template",
    "roll",
    "roll_at_table",
    "roll_keyed",
    "roll_recorded",
]
