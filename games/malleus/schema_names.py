"""The OpenAPI schema names that are published for this game's classes. A new class needs no entry."""

from games.malleus import state
from games.malleus.types import events as e
from games.malleus.types import maneuvers as m
from games.malleus.types import sheet as s

_UNPREFIXED = (
    *(e.ActionsSet, e.BlowLost, e.ContactSet, e.FeintsSet, e.GuardSet),
    *(e.Kit, e.KitChanged, e.SpellworkSet, m.AimedBlow, m.Cast),
    *(m.ChangeGrip, m.Disarm, m.Dodge, m.ExtraAttack, m.ExtraParry),
    *(m.Feint, m.Ignore, m.Parry, m.Pass, m.PickUp),
    *(m.PowerBlow, m.PulledBlow, m.Reload, m.Run, m.Sprint),
    *(m.Throw, m.UseSkill, m.UseTalent, m.Walk),
    *(s.Grip, s.Spell, s.Talent, state.ActionsView),
)
SCHEMA_NAMES: dict[type, str] = {kind: kind.__name__ for kind in _UNPREFIXED} | {
    m.Aim: "events.malleus.maneuvers.Aim",
    m.Attack: "events.malleus.maneuvers.Attack",
    m.BreakAway: "events.malleus.maneuvers.BreakAway",
    m.CloseIn: "events.malleus.maneuvers.CloseIn",
    m.Draw: "events.malleus.maneuvers.Draw",
    m.OffHandAttack: "events.malleus.maneuvers.OffHandAttack",
    m.Shoot: "events.malleus.maneuvers.Shoot",
    e.AimSet: "events.malleus.play.AimSet",
    s.Weapon: "events.malleus.sheet.Weapon",
}
