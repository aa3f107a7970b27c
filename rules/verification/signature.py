"""Checks a log against signed checkpoints: the one in its header, and any that were kept from earlier."""

from collections.abc import Sequence

from events.log.table import Forked
from events.signing.checkpoint import Checkpoint
from events.signing.note import BadNote, VerifierKey, open_note
from rules.verification.log import LogUnderCheck
from rules.verification.report import Check, counted


class _NotVouchedFor(Exception):
    """Ends the check. The message is its summary."""


def check_signature(log: LogUnderCheck, signers: Sequence[VerifierKey], kept: Sequence[str]) -> Check:
    """Check that one of `signers` signed this very log, and that it agrees with the `kept` checkpoints."""
    if log.broken:
        return Check("failed", "The chain is broken, so this is not a log that was signed.")
    try:
        own = _own_checkpoint(log, signers)
        others = [_open(note, signers, "A kept checkpoint") for note in kept]
        for other in others:
            _require_agreement(log, other, own)
    except _NotVouchedFor as failure:
        return Check("failed", str(failure))
    if own is None and not others:  # or a forger would only have to take the checkpoint out
        return Check("failed", "The log is unsigned: it has no checkpoint.")
    latest = own or max(others, key=lambda checkpoint: checkpoint.seq)
    summary = f"Events 1 to {latest.seq} are as the service signed them."
    return Check("passed" if latest.seq == log.length else "partial", summary, _limits(log, latest))


def _open(note: str, signers: Sequence[VerifierKey], called: str) -> Checkpoint:
    try:
        return Checkpoint.parse(open_note(note, signers))
    except BadNote as error:
        raise _NotVouchedFor(f"{called} {error}") from None


def _own_checkpoint(log: LogUnderCheck, signers: Sequence[VerifierKey]) -> Checkpoint | None:
    header = log.header
    if not header.checkpoint:
        return None
    own = _open(header.checkpoint, signers, "The checkpoint")
    if own.combat != header.combat:
        raise _NotVouchedFor(f"The checkpoint is of another combat, {own.combat}.")
    if own.seq > header.events:
        raise _NotVouchedFor(f"The log is cut off after event {header.events}; {own.seq} were signed.")
    if (own.seq, own.receipt) != (header.events, header.head):
        raise _NotVouchedFor("The log is not the one that was signed; it was changed or added to.")
    return own


def _require_agreement(log: LogUnderCheck, kept: Checkpoint, own: Checkpoint | None) -> None:
    if kept.seq <= log.length and log.entry(kept.seq).hash == kept.receipt:
        return
    if kept.combat != log.header.combat:
        why = f"it is of another combat, {kept.combat}."
    elif own and own.opened != kept.opened:
        why = "the service erased that combat, and opened this one under its id."
    elif own and own.history_to(kept.seq) != kept.history_to(kept.seq):
        why = "the service went back to a backup, and says so."
    elif kept.seq > log.length:
        why = "the log ends before it."
    elif own:
        why = "the service signed both, which proves that it rewrote the log."
    else:
        why = "the log was rewritten."
    raise _NotVouchedFor(f"The kept checkpoint of event {kept.seq} is not in the chain: {why}")


def _limits(log: LogUnderCheck, signed: Checkpoint) -> tuple[str, ...]:
    limits = [
        f"At {time} the service went back to a backup that ended at event {seq}."
        for seq, time in signed.restores
    ]
    if forks := [event for event in log.key_events if isinstance(event, Forked) and event.seq <= signed.seq]:
        origin = forks[-1].origin
        limits.append(f"Events 1 to {origin.seq} were copied from {origin.combat}, which may be an import.")
    if later := log.length - signed.seq:
        limits.append(f"No checkpoint covers the {counted(later, 'event')} after that.")
    return tuple(limits)
