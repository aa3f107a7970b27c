"""The OpenAPI schema names that are published for this game's classes. A new class needs no entry."""

_UNPREFIXED = (
    *("ActionsSet", "ActionsView", "AimedBlow", "BlowLost", "Cast", "ChangeGrip"),
    *("ContactSet", "Disarm", "Dodge", "ExtraAttack", "ExtraParry", "Feint"),
    *("FeintsSet", "Figures", "Grip", "GuardSet", "Ignore", "Kit"),
    *("KitChanged", "Parry", "Pass", "PickUp", "PowerBlow", "PulledBlow"),
    *("Reload", "Run", "Spell", "SpellworkSet", "Sprint", "Talent"),
    *("Throw", "UseSkill", "UseTalent", "Walk"),
)
SCHEMA_NAMES = {name: name for name in _UNPREFIXED} | {
    "Aim": "events.malleus.maneuvers.Aim",
    "Attack": "events.malleus.maneuvers.Attack",
    "BreakAway": "events.malleus.maneuvers.BreakAway",
    "CloseIn": "events.malleus.maneuvers.CloseIn",
    "Draw": "events.malleus.maneuvers.Draw",
    "OffHandAttack": "events.malleus.maneuvers.OffHandAttack",
    "Shoot": "events.malleus.maneuvers.Shoot",
    "AimSet": "events.malleus.play.AimSet",
    "Weapon": "events.malleus.sheet.Weapon",
}
