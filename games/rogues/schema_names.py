"""The OpenAPI schema names that are published for this game's classes. A new class needs no entry."""

from games.rogues import state
from games.rogues.types import events as e
from games.rogues.types import maneuvers as m
from games.rogues.types import sheet as s

_UNPREFIXED = (
    *(e.Assailed, e.HandsSet, e.InfightingSet, e.InitiativeSet, e.RoundEntered),
    *(e.SkillTested, e.Skipped, e.StanceTaken, e.TurnTaken, m.Guard),
    *(m.Move, m.QuickDraw, m.Sidestep, s.Shield, state.RogueView),
)
SCHEMA_NAMES: dict[type, str] = {kind: kind.__name__ for kind in _UNPREFIXED} | {
    m.Aim: "events.rogues.maneuvers.Aim",
    m.Attack: "events.rogues.maneuvers.Attack",
    m.BreakAway: "events.rogues.maneuvers.BreakAway",
    m.CloseIn: "events.rogues.maneuvers.CloseIn",
    m.Draw: "events.rogues.maneuvers.Draw",
    m.OffHandAttack: "events.rogues.maneuvers.OffHandAttack",
    m.Shoot: "events.rogues.maneuvers.Shoot",
    e.AimSet: "events.rogues.play.AimSet",
    s.Weapon: "events.rogues.sheet.Weapon",
}
