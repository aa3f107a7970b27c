"""The options of a Malleus fight: the choices that the book leaves to the table."""

from typing import Annotated, Literal

from msgspec import Meta

from clashlog.game import Options

CriticalValue = Literal["face", "twenty"]
Rounding = Literal["nearest", "down"]


class MalleusOptions(Options, frozen=True, kw_only=True, cache_hash=True):
    critical_value: Annotated[
        CriticalValue, Meta(description="M03: whether a critical keeps its value or counts as at least 20.")
    ] = "face"
    rounding: Annotated[Rounding, Meta(description="M04: how fractions are rounded.")] = "nearest"
    sprint_factor: Annotated[
        int, Meta(ge=1, le=10, description="M34: how many times his movement a fighter sprints.")
    ] = 3
    desperate_damage: Annotated[
        bool, Meta(description="M37: whether an attack continued as a desperate defence can wound.")
    ] = False
    ties_break_weapons: Annotated[bool, Meta(description="M44: whether a tie breaks a weapon.")] = True
