"""A game whose sheet has a field that JSON cannot hold."""

from dataclasses import replace
from fractions import Fraction

import skirmish


class OddSheet(skirmish.types.SkirmishSheet, frozen=True, kw_only=True):
    luck: Fraction | None = None


GAME = replace(skirmish.GAME, name="odd_sheet", sheet=OddSheet)
