"""Which seed and entropy a phase's dice come from. All of it follows from public events."""

from hashlib import sha256
from operator import attrgetter

from projections.state.chunked_list import ChunkedList
from projections.state.combat import Binding, Epoch, Table

_THROUGH = attrgetter("through")


def _ending_before(table: Table, round: int, phase: int) -> int:
    """How many bindings end before this phase."""
    return table.bindings.count_to((round, phase - 1), _THROUGH)


def epoch_for(table: Table, round: int, phase: int) -> Epoch:
    """The epoch that gives a phase's dice: the one it is bound to, or else the current one."""
    binding = table.bindings.first_after((round, phase - 1), _THROUGH)
    return binding.epoch if binding else table.epoch


def bind(table: Table, round: int, phase: int) -> None:
    """Bind a phase to the current epoch, unless it was already bound before an undo."""
    last, binding = table.bindings.last, Binding((round, phase), table.epoch)
    if last and binding.through <= last.through:
        return
    extends = last and last.epoch.seq == table.epoch.seq
    table.bindings = table.bindings.with_last(binding) if extends else table.bindings.appended(binding)


def commit(table: Table, seq: int, commitment: str) -> None:
    """Begin the epoch of a new seed, and drop all bindings.

    No phase may go back to an earlier seed: it has been revealed, or belongs to another combat.
    """
    table.epoch, table.committed = Epoch(seq, commitment, ""), seq
    table.bindings, table.free_bindings = ChunkedList(), {}


def mix_in(table: Table, seq: int, text: str) -> None:
    """Begin a new epoch with the same seed, and `text` hashed into its entropy."""
    mix = sha256(f"{table.epoch.mix}/{text}".encode()).hexdigest()
    table.epoch = Epoch(seq, table.epoch.commitment, mix)


def unbind_from(table: Table, round: int, phase: int) -> None:
    """Drop the bindings of this phase and all later ones, so that they get new dice."""
    index = _ending_before(table, round, phase)
    if index < len(table.bindings):
        straddling, earlier = table.bindings[index], table.bindings.first(index)
        if not earlier or earlier[-1].through < (round, phase - 1):  # else it would serve no phase
            earlier = earlier.appended(Binding((round, phase - 1), straddling.epoch))
        table.bindings = earlier
