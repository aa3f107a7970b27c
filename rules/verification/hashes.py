"""The checks that rest on hashes alone: the chain, where a fork left its origin, and receipts."""

import re
from collections.abc import Sequence

from events.log.table import Forked, Opened
from events.log.values import Origin
from events.refusal import Malformed
from rules.verification.log import LogUnderCheck
from rules.verification.report import Check, CheckFailed, Fault, counted

# With fewer than 16 digits, a forger could search for another log whose hash begins with them.
_RECEIPT = re.compile(r"[0-9a-f]{16,64}")


def check_chain(log: LogUnderCheck) -> Check:
    """Check that every event is linked to the one before, and that each fork names its true origin."""
    if broken := log.broken:
        fault = Fault(broken.seq, broken.line, broken.problem[0].upper() + broken.problem[1:])
        return Check("failed", fault.why, fault=fault)
    combat = ""
    for event in log.key_events:
        if isinstance(event, Forked) and event.origin != _point_before(log, event, combat):
            return CheckFailed(event.seq, "forks from another log than the one before it.").as_check(log)
        if isinstance(event, Opened | Forked):
            combat = event.id
    return Check("passed", f"Each of {counted(log.length, 'event')} is linked to all before it.")


def _point_before(log: LogUnderCheck, forked: Forked, combat: str) -> Origin | None:
    seq = forked.seq - 2  # the record of the command comes between
    return Origin(combat, seq, log.entry(seq).hash) if seq > 0 else None


def read_receipt(text: str) -> str:
    """A receipt as typed or pasted, normalised. Refuses one that is not 16 to 64 hex digits."""
    receipt = text.strip().strip("\"'").lower()
    if not _RECEIPT.fullmatch(receipt):
        raise Malformed("malformed", "A receipt is 64 hexadecimal digits, or at least the first 16 of them.")
    return receipt


def check_receipts(log: LogUnderCheck, receipts: Sequence[str]) -> Check:
    """Check that each receipt is the hash of an event in the log."""
    if not receipts:
        return Check("skipped", "None given. A receipt shows that the log was not rewritten or cut off.")
    vouched = 0
    for receipt in map(read_receipt, receipts):
        seq = next((entry.seq for entry in log.entries() if entry.hash.startswith(receipt)), None)
        if seq is None:
            why = "the log was rewritten or cut off before it, or it is another combat's."
            return Check("failed", f"Receipt {receipt} is not in the chain: {why}")
        vouched = max(vouched, seq)
    summary = f"Events 1 to {vouched} are as they were when the receipt was given."
    if later := log.length - vouched:
        return Check("passed", summary, (f"No receipt covers the {counted(later, 'event')} after that.",))
    return Check("passed", summary)
