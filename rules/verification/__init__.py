"""Checks an exported log without trusting whoever wrote it. docs/proof.md says what each check proves."""

from collections.abc import Callable, Sequence

from events.log.files.export import Header
from events.signing.note import VerifierKey
from rules.verification.dice import check_dice
from rules.verification.free_rolls import undone_rolls_in
from rules.verification.hashes import check_chain, check_receipts
from rules.verification.interventions import corrections_in, table_dice_in, undos_in
from rules.verification.log import Entries, LogUnderCheck, OnEvent
from rules.verification.report import Check, Checks, Report
from rules.verification.rerun import check_rules
from rules.verification.signature import check_signature


def verify(
    header: Header,
    entries: Entries,
    receipts: Sequence[str] = (),
    signers: Sequence[VerifierKey] = (),
    checkpoints: Sequence[str] = (),
    *,
    on_check: Callable[[str], None] = lambda name: None,
    on_event: OnEvent = lambda seq: None,
) -> Report:
    """The report on a log's lines, as they were read from a file. Whatever they hold, it does not raise.

    `on_check` is told the name of each check that goes through the log, as it begins.
    """
    on_check("chain")
    log = LogUnderCheck(header, entries, on_event)
    chain = check_chain(log)
    dice = rules = Check("skipped", "Not checked, as the chain is broken.")
    if not chain.fault:
        on_check("dice")
        dice = check_dice(log)
        on_check("rules")
        rules = check_rules(log)
    checks = Checks(
        chain=chain,
        dice=dice,
        rules=rules,
        receipt=check_receipts(log, receipts),
        signature=check_signature(log, signers, checkpoints) if signers else None,
    )
    faults = [check.fault for check in checks.by_name().values() if check.fault]
    return Report(
        combat=header.combat,
        ruleset=header.ruleset,
        view=header.view,
        events=len(entries),
        withheld=sum(entry.data is None for entry in entries),
        head=header.head,
        has_checkpoint=bool(header.checkpoint),
        sound=all(check.status != "failed" for check in checks.by_name().values()),
        first_fault=min(faults, key=lambda fault: fault.seq, default=None),
        checks=checks,
        undos=undos_in(log.key_events),
        corrections=corrections_in(log.key_events),
        table_dice=table_dice_in(log.key_events),
        undone_rolls=undone_rolls_in(log),
    )
