"""Commands a second, against the released version."""

from bench.release import RELEASE, installed
from bench.rig import MANY_TURNS, Row, duels_a_second, in_turns, service


def run() -> list[Row]:
    with service() as present, service([installed()]) as released:
        ours, theirs = in_turns(
            lambda: duels_a_second(present), lambda: duels_a_second(released), turns=MANY_TURNS
        )
    measured = f"{ours / theirs:.2f} ({ours:,.0f} against {theirs:,.0f} a second)"
    return [(f"Commands, 32 connections, against {RELEASE}", measured, "0.85 or more")]
