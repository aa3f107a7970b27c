"""All that a game imports. These names, and what their docstrings describe, are kept in every release.

A game is one `Game` value, named by an entry point in the group `clashlog.games`.
"""

from events.log.base import FighterEvent
from events.log.effects import EachRound, Effect, Until
from events.log.play import Contested, Healed, Hurt, Mark, Outcome
from events.log.values import (
    Id,
    Maneuver,
    Modifier,
    Options,
    Position,
    Reference,
    Sheet,
    Situation,
    Value,
    targets_of,
)
from events.refusal import AgainstRule
from projections.book import Book
from projections.state.combat import Fighter, Play
from projections.views.shapes import FighterView, Input, Legal
from rules.bots.observation import Observation, VisibleFoe
from rules.dice.language import DiceError, Expression
from rules.dice.language import parse as parse_dice
from rules.dice.notation import Dice
from rules.engine.emitter import EventEmitter
from rules.engine.plug_in.game import Game
from rules.engine.plug_in.presets import Presets
from rules.engine.plug_in.spellings import Spellings
from rules.engine.resolution import Ask, Resolution
from rules.engine.throws import Throw, Thrown
from rules.odds.expressions import dice_names, dice_odds
from rules.odds.model import OddsModel, Prospect, Rehearsal

__all__ = [  # noqa: RUF022
    # The game and its data
    "Game",
    "Book",
    "Presets",
    # What is stored in the log
    "Value",
    "Sheet",
    "Options",
    "Maneuver",
    "Situation",
    "FighterEvent",
    "Position",
    "Id",
    "Reference",
    # State
    "Play",
    "Fighter",
    "FighterView",
    # Declaring
    "Legal",
    "Input",
    "AgainstRule",
    "Spellings",
    "targets_of",
    # Resolving
    "EventEmitter",
    "Resolution",
    "Dice",
    "Ask",
    "Modifier",
    "Mark",
    "Contested",
    "Outcome",
    "Hurt",
    "Healed",
    # Effects
    "Effect",
    "Until",
    "EachRound",
    # The dice language
    "parse_dice",
    "dice_names",
    "dice_odds",
    "Expression",
    "DiceError",
    "Throw",
    "Thrown",
    # Bots
    "Observation",
    "VisibleFoe",
    # Odds
    "OddsModel",
    "Rehearsal",
    "Prospect",
]
