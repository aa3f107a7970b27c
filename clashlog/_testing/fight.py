"""A fight in memory. Its commands go through `decide` and the codec, as they do in the service."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, Self, TypeVar

from events.log.base import Event
from events.log.chain import GENESIS, Record, commitment_to, seal
from events.log.commands import AnyCommand
from events.log.files import export
from events.log.games import codec_of
from events.log.play import Rolled
from events.log.values import GM, DiceMode, Json
from events.reading import read
from projections.state.combat import AnyCombat, AnyPlay, WantedRoll
from projections.state.fold import fold
from projections.state.prompts import declare_prompt, roll_prompt
from projections.views.shapes import CombatView, RollPrompt
from projections.views.visibility import Viewer, view, viewer_at
from rules.commands.declarations import prompt_for
from rules.commands.history import goes_back_to
from rules.commands.typed_input.sheets import as_json
from rules.dice.keyed import KeyedDice
from rules.engine.decide import decide
from rules.engine.emitter import CommandMetadata

TIME = "2026-01-01T20:00:00.000Z"

E = TypeVar("E", bound=Event)
Faces = int | list[int]  # of one roll
Rolls = Mapping[str, Faces | tuple[Faces, ...]]  # by `roll_name`


def do(kind: str, target: str | None = None, **fields: Any) -> Json:
    """A maneuver as JSON, such as `do("attack", "bjorn", weapon="axe")`."""
    return dict(fields, type=kind) if target is None else dict(fields, type=kind, target=target)


def roll_name(roll: Rolled | WantedRoll | RollPrompt) -> str:
    """The name that a test gives a roll, such as "astrid attack bjorn" or "bjorn knockdown"."""
    return f"{roll.combatant} {roll.purpose} {roll.against or ''}".strip()


class Fight:
    """A combat in memory, with table dice so that a test chooses every face. A refusal is raised."""

    combat: AnyCombat

    def __init__(
        self,
        ruleset: str,
        combatants: Sequence[Json],
        *,
        dice: DiceMode = "table",
        seed: int = 0,
        start: bool = True,
        **options: Any,
    ) -> None:
        self.seed = f"{seed:064x}"
        self.seeds = {commitment_to(self.seed): self.seed}
        self.codec = codec_of(ruleset)
        self.events: list[Event] = []
        self.records: list[Record] = []
        encounter = {"ruleset": ruleset, "dice": dice, "options": options, "combatants": combatants}
        self.send("open", id="0" * 20, encounter=encounter, commitment=commitment_to(self.seed))
        if start:
            self.send("start")

    # Playing

    def phase(self, dice: Rolls | None = None, **declarations: Sequence[Json]) -> dict[str, int | None]:
        """Play one phase with these table dice. Returns each roll's skill after modifiers, by its name."""
        before = len(self.events)
        for who, maneuvers in declarations.items():
            self.declare(who, *maneuvers)
        self.enter(dice or {})
        return {roll_name(e): e.effective for e in self.events[before:] if isinstance(e, Rolled)}

    def declare(self, who: str, *maneuvers: Json, actor: str = GM, **fields: Any) -> list[Event]:
        """Declare for one fighter."""
        item = {"combatant": who, "prompt": declare_prompt(self.combat, who), "maneuvers": maneuvers}
        return self.send("declare", actor, items=[item | fields])

    def enter(self, dice: Rolls) -> None:
        """Enter just the rolls that are asked for. A list is one roll's faces; a tuple is several rolls."""
        left = {name: list(faces) if isinstance(faces, tuple) else [faces] for name, faces in dice.items()}
        while self.play.wanted:
            key, wanted = next(iter(self.play.wanted.items()))
            name = roll_name(wanted)
            assert left.get(name), (
                f'The roll "{name}" with the dice {wanted.dice} was asked for, and not given.'
            )
            faces = left[name].pop(0)
            faces = faces if isinstance(faces, list) else [faces]
            self.send("enter_rolls", items=[{"prompt": roll_prompt(self.combat, key), "faces": faces}])
        unused = [name for name in left if left[name]]
        assert not unused, f"The rolls {unused} were given, and never asked for."

    def correct(self, who: str, **change: Any) -> list[Event]:
        """Correct a fighter as the game master, such as with `damage=3`."""
        return self.send("correct", reason="test", items=[{"combatant": who, **change}])

    def send(self, command: str, actor: str = GM, **fields: Any) -> list[Event]:
        """Give any command, as the log writes it. Returns its events, as they read back from the log."""
        shape: Any = AnyCommand
        return self.run(read(as_json({"command": command, **fields}), shape, self.codec.hook), actor)

    # Looking

    @property
    def play(self) -> AnyPlay:
        """The state of play, as the rules see it."""
        return self.combat.play

    def __getitem__(self, id: str) -> Any:
        """The fighter with this id."""
        return self.play.fighters[id]

    def all(self, kind: type[E]) -> list[E]:
        """Every event of one type, voided or not."""
        return [event for event in self.events if isinstance(event, kind)]

    def view(self, seat: str | None = None) -> CombatView:
        """The state as the API shows it to a seat, or to the game master."""
        return view(self.combat, self.viewer(seat), prompt_for)

    def export(self, seat: str | None = None) -> bytes:
        """The log as the API exports it for a seat, or for the game master."""
        viewer, table = self.viewer(seat), self.combat.table
        withheld = {event.seq for event in self.events if not viewer.sees(event)}
        return export.write(self.records, table.id, table.ruleset, viewer.id, withheld)

    # The rest deals in the engine's private types, and is no part of the public API.

    def run(self, command: AnyCommand, actor: str = GM) -> list[Event]:
        """Decide a command that has been read already, and append its events."""
        combat = self.combat if self.events else None
        back = goes_back_to(combat, command) if combat else None
        past = fold(self.events[:back]) if back else None
        decision = decide(combat, command, KeyedDice(self.seeds), CommandMetadata(actor, TIME), past)
        records = seal(decision.events, self.records[-1].hash if self.records else GENESIS)
        events = [self.codec.decode(record.data) for record in records]
        self.combat = decision.combat
        self.records += records
        self.events += events
        return events

    def viewer(self, seat: str | None) -> Viewer:
        return viewer_at(self.combat, self.combat.table.seats[seat] if seat else None)

    def copy(self) -> Self:
        """A twin that can be played on while this one stays as it is."""
        twin = copy(self)
        twin.events, twin.records = list(self.events), list(self.records)
        return twin
