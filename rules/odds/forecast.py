"""The odds of a declaration that is only being thought of, from what one viewer may know.

They are worked out on a model of the combat, into which nothing is put that the viewer could not see:
a foe whose sheet is secret is played by a stand-in, and a secret declaration is never read.
"""

from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from events.log import commands as c
from events.log.values import GM, AnyManeuver, AnySheet, Id, Json, targets_of
from events.refusal import Illegal, Missing, Refusal, WrongMoment, within
from projections.state.combat import AnyCombat, Fighter
from projections.views.visibility import Viewer, fighter_view
from rules.commands.typed_input.sheets import as_json, preset_of, read_sheet
from rules.commands.typed_input.spelling import respelled_maneuvers
from rules.dice.keyed import KeyedDice
from rules.engine.decide import decide
from rules.engine.emitter import CommandMetadata
from rules.engine.flow import require_opponents
from rules.engine.plug_in.game import ruleset_of
from rules.odds.model import OddsModel, Prospect, Rehearsal
from rules.odds.stand_ins import stand_in_for

MAX_FOES = 8

Maneuvers = Annotated[tuple[AnyManeuver, ...], Meta(max_length=40)]
Basis = Literal["known", "given", "default"]


class Guess(c.Part, frozen=True, kw_only=True):
    """What to take a foe to be, and to do. `sheet` overrides `preset`, or else his sheet if it is known."""

    preset: Id | None = None
    sheet: Json = {}
    maneuvers: Maneuvers | None = None


class Assumed(Struct, frozen=True):
    """What the odds took a foe to be and to do: as `known`, as `given` by the caller, or by `default`.

    `maneuvers` is null if he does not declare in this phase.
    """

    combatant: str
    sheet_basis: Basis
    sheet: AnySheet
    maneuvers_basis: Basis
    maneuvers: tuple[AnyManeuver, ...] | None


class Forecast(Struct, frozen=True):
    prospects: list[Prospect]
    assumed: list[Assumed]
    caveat: str


def odds_model_of(ruleset: str) -> OddsModel[Any, Any]:
    """A game's odds model. Raises `Illegal` if it has none."""
    game = ruleset_of(ruleset)
    if game.odds_model is None:
        detail = (
            f"{game.book.title} gives no odds for a declaration. A simulation can estimate who would win."
        )
        raise Illegal("no_odds", detail)
    return game.odds_model


def forecast(
    combat: AnyCombat,
    viewer: Viewer,
    id: str,
    maneuvers: tuple[Any, ...] | None,
    guesses: Mapping[str, Guess],
) -> Forecast:
    """The odds of `maneuvers`, or else of the present declaration, of a fighter whom the viewer controls."""
    play, odds_model = combat.play, odds_model_of(combat.table.ruleset)
    if id not in play.fighters:
        raise Missing("unknown_combatant", f"There is no combatant `{id}`.", field="combatant")
    if combat.status != "running" or play.locked or not play.fighters[id].active:
        raise WrongMoment("not_prompted", f"{play.fighters[id].name} has nothing to declare now.")
    if maneuvers is None:
        if id not in play.intents:
            raise WrongMoment("nothing_declared", "Give the `maneuvers` to weigh.", field="maneuvers")
        maneuvers = play.intents[id].maneuvers
    maneuvers = respelled_maneuvers(maneuvers, play.fighters[id].sheet)
    odds_model.check(play, play.fighters[id], maneuvers)
    foes = list(dict.fromkeys(targets_of(*maneuvers)))
    if len(foes) > MAX_FOES:
        raise Illegal("too_many_foes", f"Odds are given against at most {MAX_FOES} foes.", field="maneuvers")
    if idle := [guessed for guessed in guesses if guessed not in foes]:
        raise Illegal("not_a_target", f"The maneuvers do not name `{idle[0]}`.", field=f"assume.{idle[0]}")

    model = _Model(combat, viewer, id)
    assumed = []
    for foe in foes:
        with within(f"assume.{foe}"):
            assumed.append(model.assume(foe, guesses.get(foe, Guess())))
    declarations = {id: maneuvers} | {
        it.combatant: it.maneuvers for it in assumed if it.maneuvers is not None
    }
    fight = Rehearsal(model.narrowed_to(foes, declarations), ruleset_of(combat.table.ruleset).resolve)
    prospects = odds_model.prospects(fight, id, declarations)
    return Forecast(prospects, assumed, f"Only he and his targets act. {odds_model.caveat}".strip())


class _Model:
    def __init__(self, combat: AnyCombat, viewer: Viewer, attacker: str) -> None:
        self._game, self._odds_model = ruleset_of(combat.table.ruleset), odds_model_of(combat.table.ruleset)
        self._real, self._attacker = combat.play.fighters, attacker
        self._views = {
            id: fighter_view(combat, it, viewer) for id, it in self._real.items() if viewer.knows_of(it)
        }
        usual = self._sheet({}, Guess(preset=self._odds_model.stand_in))
        fighters = {
            id: copy(self._real[id]) if view.sheet else self._stand_in(id, usual)
            for id, view in self._views.items()
        }
        for id, fighter in fighters.items():
            fighter.effects = viewer.effects_on(self._real[id])
        play = structs.replace(combat.play, fighters=fighters, intents={})
        self._combat = structs.replace(combat, play=play)

    def assume(self, id: str, guess: Guess) -> Assumed:
        fighters, known = self._combat.play.fighters, self._views[id].sheet
        basis: Basis = "known" if known else "default"
        if guess.preset or guess.sheet:
            basis, sheet = "given", self._sheet(as_json(fighters[id].sheet), guess)
            fighters[id] = structs.replace(self._stand_in(id, sheet), effects=fighters[id].effects)
        return Assumed(id, basis, fighters[id].sheet, *self._maneuvers(fighters[id], guess))

    def narrowed_to(self, foes: list[str], declarations: Mapping[str, tuple[Any, ...]]) -> AnyCombat:
        """The combat with the attacker first, and of the other fighters only those who are named."""
        named = [id for maneuvers in declarations.values() for id in targets_of(*maneuvers)]
        play = self._combat.play
        play.fighters = {id: play.fighters[id] for id in (self._attacker, *foes, *named)}
        return self._combat

    def _sheet(self, base: Json, guess: Guess) -> Any:
        if guess.preset:
            base = preset_of(self._game, guess.preset).sheet
        return read_sheet(self._game, base, guess.sheet)

    def _stand_in(self, id: str, sheet: Any) -> Fighter:
        return structs.replace(stand_in_for(self._game, self._real[id], sheet), name=self._views[id].name)

    def _maneuvers(self, foe: Fighter, guess: Guess) -> tuple[Basis, tuple[Any, ...] | None]:
        play, declared = self._combat.play, self._views[foe.id].declaration
        if foe.id not in play.declarers:
            if guess.maneuvers is not None:
                raise Illegal(
                    "not_prompted", f"{foe.name} does not declare in this phase.", field="maneuvers"
                )
            return "known", None
        if guess.maneuvers is not None:
            maneuvers = respelled_maneuvers(guess.maneuvers, foe.sheet)
            self._odds_model.check(play, foe, maneuvers)
            return "given", maneuvers
        if declared:
            with suppress(Refusal):  # a stand-in may lack the weapon that it names
                self._odds_model.check(play, foe, declared.maneuvers)
                return "known", declared.maneuvers
        return "default", self._odds_model.expected(play, foe)


def first_phase(encounter: c.Encounter) -> AnyCombat:
    """A combat that is opened and started only to be asked about."""
    dice, metadata = KeyedDice({}), CommandMetadata(GM, "")
    opened = decide(None, c.Open(id="odds", encounter=encounter, commitment=""), dice, metadata)
    require_opponents(opened.combat.play)
    return decide(opened.combat, c.Start(), dice, metadata).combat
