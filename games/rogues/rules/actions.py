"""One fighter's turn: his actions, in the order he gave them."""

from collections.abc import Sequence

from clashlog.game import FighterEvent, Maneuver
from games.rogues.rules import contests, upkeep
from games.rogues.rules.checks import shot_distance, weapon_for
from games.rogues.rules.modifiers import Assault
from games.rogues.rules.skills import cannot_fight
from games.rogues.rules.tables import MAX_AIM
from games.rogues.rules.upkeep import Phase
from games.rogues.rules.wounds import wound
from games.rogues.state import Rogue
from games.rogues.types.events import Assailed, Hindrance, Skipped, TurnTaken
from games.rogues.types.maneuvers import (
    Aim,
    Attempt,
    Blow,
    CloseIn,
    Draw,
    Move,
    OffHandAttack,
    Shoot,
    Stow,
)


def as_actions(maneuvers: Sequence[Maneuver]) -> list[list[Maneuver]]:
    """R22: an off-hand attack is part of the action before it."""
    actions: list[list[Maneuver]] = []
    for maneuver in maneuvers:
        if isinstance(maneuver, OffHandAttack):
            actions[-1].append(maneuver)
        else:
            actions.append([maneuver])
    return actions


class RoguesTurn:
    """One fighter's turn. He has one a round, so it also holds what he does "for the round"."""

    def __init__(self, phase: Phase, rogue: Rogue) -> None:
        self.phase, self.rogue = phase, rogue
        self.intent = phase.play.intents[rogue.id]
        self.earlier_actions = rogue.stance_actions
        self.surprised: set[str] = set()
        self.has_run = False

    def play(self) -> None:
        self.phase.emit(TurnTaken(combatant=self.rogue.id))
        for action in as_actions(self.intent.maneuvers):
            made = False
            for maneuver in action:
                made |= self._make(maneuver)
            self.earlier_actions += made

    def _make(self, maneuver: Maneuver) -> bool:
        """Carry out one maneuver. Returns False if it was skipped."""
        phase, rogue = self.phase, self.rogue
        if isinstance(maneuver, Attempt):
            return self._attempt(maneuver, phase.play.fighters[maneuver.target])
        match maneuver:
            case Draw(weapon=weapon, hand=hand):
                upkeep.set_hands(phase, rogue, *upkeep.hands_after_drawing(rogue, weapon, hand), "R01")
            case Stow(hand=hand):
                upkeep.set_hands(phase, rogue, *upkeep.hands_after_stowing(rogue, hand), "R01")
            case Move(run=run, to=to):
                self.has_run |= run
                if to:
                    phase.move(rogue, to)
                    upkeep.end_what_lapsed(phase)
        upkeep.wipe_aim(phase, rogue)
        return True

    def _attempt(self, attempt: Attempt, foe: Rogue) -> bool:
        phase, rogue = self.phase, self.rogue
        if foe.out:
            return self._skip(attempt, "target_out", "R01")
        if attempt.grapples and isinstance(attempt, CloseIn) == (infighting := foe.id in rogue.infighting):
            return self._skip(attempt, "already_infighting" if infighting else "not_infighting", "R07")
        if attempt.ranged and isinstance(attempt, Aim):
            self._aim(foe)
            return True
        tests = contests.skill_test(phase, rogue, "blind_fighting")
        if cannot_fight(rogue, phase.play.options):
            for test in tests:
                phase.emit(test)
            return self._skip(attempt, "cannot_fight", "R23")
        self._contest(attempt, foe, tests + contests.skill_test(phase, rogue, "two_weapons"))
        return True

    def _skip(self, attempt: Attempt, why: Hindrance, rule: str) -> bool:
        self.phase.emit(
            Skipped(combatant=self.rogue.id, action=attempt.tag(), target=attempt.target, why=why, rule=rule)
        )
        return False

    def _aim(self, foe: Rogue) -> None:
        """R10: only a round spent on nothing else adds to it."""
        rogue = self.rogue
        undivided = not (self.earlier_actions or rogue.quick_draw) and all(
            isinstance(maneuver, Aim) and maneuver.target == foe.id for maneuver in self.intent.maneuvers
        )
        so_far = rogue.aim_bonus if rogue.aim_target == foe.id else 0
        upkeep.set_aim(self.phase, rogue, foe.id, min(so_far + undivided, MAX_AIM))

    def _contest(self, attempt: Attempt, foe: Rogue, tests: list[FighterEvent]) -> None:
        phase, rogue = self.phase, self.rogue
        if attempt.situation.surprise:
            self.surprised.add(foe.id)
        assault = Assault(
            attacker=rogue,
            foe=foe,
            maneuver=attempt,
            weapon=weapon_for(rogue, attempt),
            options=phase.play.options,
            by=self.intent.by,
            earlier_actions=self.earlier_actions,
            surprise=foe.id in self.surprised,
            has_run=self.has_run,
        )
        if isinstance(attempt, Shoot):
            contest = contests.shot(phase, assault, shot_distance(rogue, foe, attempt))
        else:
            tests += contests.skill_test(phase, foe, "blind_fighting")
            tests += contests.skill_test(phase, foe, "two_weapons")
            contest = contests.melee(phase, assault)
        with phase.following(phase.record(contest)):
            for test in tests:
                phase.emit(test)
            self._follow_through(assault, won=contest.outcome == "win")

    def _follow_through(self, assault: Assault, won: bool) -> None:
        phase, rogue, foe, attempt = self.phase, self.rogue, assault.foe, assault.maneuver
        upkeep.wipe_aim(phase, rogue)
        if not attempt.ranged:
            upkeep.wipe_aim(phase, foe)
            if not attempt.grapples:
                phase.emit(Assailed(combatant=foe.id, times=foe.assailed + 1))
        if won and isinstance(attempt, Blow):
            wound(phase, assault, attempt)
        elif won:
            for one, other in ((rogue, foe), (foe, rogue)):
                rest = tuple(id for id in one.infighting if id != other.id)
                upkeep.set_infighting(phase, one, (*rest, other.id) if isinstance(attempt, CloseIn) else rest)
