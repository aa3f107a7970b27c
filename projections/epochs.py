"""Which seed and entropy a phase's dice come from. All of it follows from public events."""

from hashlib import sha256

from msgspec import structs

from projections.state import Binding, Epoch, Table


def epoch_for(table: Table, round: int, phase: int) -> Epoch:
    for binding in table.bindings:
        if (round, phase) <= binding.through:
            return binding.epoch
    return table.epoch


def bind(table: Table, round: int, phase: int) -> None:
    """Tie a phase to the epoch in force, unless it was tied before an undo."""
    bindings = table.bindings
    if bindings and (round, phase) <= bindings[-1].through:
        return
    if bindings and bindings[-1].epoch.seq == table.epoch.seq:
        bindings = bindings[:-1]
    table.bindings = (*bindings, Binding((round, phase), table.epoch))


def commit(table: Table, seq: int, commitment: str) -> None:
    """No phase may go back to an earlier seed: it has been revealed, or belongs to another combat."""
    table.epoch = Epoch(seq, commitment, "")
    table.bindings = ()
    table.rewinds = tuple(structs.replace(rewind, bindings=()) for rewind in table.rewinds)


def stir(table: Table, seq: int, text: str) -> None:
    mix = sha256(f"{table.epoch.mix}/{text}".encode()).hexdigest()
    table.epoch = Epoch(seq, table.epoch.commitment, mix)


def unbind_from(table: Table, round: int, phase: int) -> None:
    """Let this phase and all later ones take new dice."""
    earlier = tuple(b for b in table.bindings if b.through < (round, phase))
    straddling = table.bindings[len(earlier) : len(earlier) + 1]
    table.bindings = (*earlier, *(Binding((round, phase - 1), b.epoch) for b in straddling))
