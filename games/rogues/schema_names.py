"""The OpenAPI schema names that are published for this game's classes. A new class needs no entry."""

_UNPREFIXED = (
    *("Assailed", "Guard", "HandsSet", "InfightingSet", "InitiativeSet", "Move"),
    *("QuickDraw", "RogueView", "RoundEntered", "Shield", "Sidestep", "SkillTested"),
    *("Skipped", "StanceTaken", "TurnTaken"),
)
SCHEMA_NAMES = {name: name for name in _UNPREFIXED} | {
    "Aim": "events.rogues.maneuvers.Aim",
    "Attack": "events.rogues.maneuvers.Attack",
    "BreakAway": "events.rogues.maneuvers.BreakAway",
    "CloseIn": "events.rogues.maneuvers.CloseIn",
    "Draw": "events.rogues.maneuvers.Draw",
    "OffHandAttack": "events.rogues.maneuvers.OffHandAttack",
    "Shoot": "events.rogues.maneuvers.Shoot",
    "AimSet": "events.rogues.play.AimSet",
    "Weapon": "events.rogues.sheet.Weapon",
}
