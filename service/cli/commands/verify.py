"""`clashlog verify`: check an exported log, with no server."""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import click
import msgspec

from events.log.files import export
from events.log.files.jsonlines import MAX_BYTES
from events.log.values import GM, kind_of
from events.refusal import Refusal
from events.signing.note import MAX_CHARACTERS, VerifierKey
from events.text import encoding_of
from rules.verification import verify
from rules.verification.hashes import read_receipt
from rules.verification.report import Correction, Report, TableDice, Undoing, UndoneRoll, counted
from service.cli.progress import ProgressBar
from service.runtime.terminal import encodable, printable

SOUND, NOT_SOUND, UNREADABLE = 0, 1, 2


def _receipts(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> list[str]:
    try:
        return [read_receipt(text) for text in texts]
    except Refusal as refusal:
        raise click.BadParameter(refusal.detail) from None


def _signers(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> list[VerifierKey]:
    try:
        return [VerifierKey.parse(text) for text in texts]
    except Refusal as refusal:
        raise click.BadParameter(refusal.detail) from None


def _notes(ctx: click.Context, param: click.Parameter, files: tuple[IO[bytes], ...]) -> list[str]:
    """Each file's note, with its line ends as they were before a chat or an editor had it."""
    saved = (file.read(4 * MAX_CHARACTERS) for file in files)
    texts = (data.decode(encoding_of(data), "replace") for data in saved)
    return ["".join(f"{line.strip()}\n" for line in text.strip().splitlines()) for text in texts]


@click.command("verify")
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True, readable=False))
@click.option(
    "--receipt",
    "receipts",
    metavar="HASH",
    multiple=True,
    callback=_receipts,
    help="A receipt that must be in the log. May be repeated.",
)
@click.option(
    "--signer",
    "signers",
    metavar="KEY",
    multiple=True,
    callback=_signers,
    help="A key from the service's /v1/signing-keys, which must have signed the log. May be repeated.",
)
@click.option(
    "--checkpoint",
    "checkpoints",
    type=click.File("rb"),
    multiple=True,
    callback=_notes,
    help="A checkpoint kept from earlier, which the log must agree with. May be repeated.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def command(
    file: Path, receipts: list[str], signers: list[VerifierKey], checkpoints: list[str], as_json: bool
) -> None:
    """Check an exported log: its chain, its dice, its rules, your receipts and its signature.

    Exits with 0 if it is sound, 1 if it is not, and 2 if FILE cannot be read. `-` reads standard input.
    """
    if checkpoints and not signers:
        raise click.UsageError("--checkpoint needs --signer, the key that signed it.")
    try:
        data = sys.stdin.buffer.read(MAX_BYTES + 1) if str(file) == "-" else export.contents_of(file)
        with ProgressBar("Reading the log"):
            header, entries = export.scan(data)
    except Refusal as refusal:
        if as_json:
            _print_json({"sound": None, "code": refusal.code, "detail": refusal.detail})
        click.echo(printable(f"Error: {file}: {refusal.detail}"), err=True)
        sys.exit(UNREADABLE)
    with ProgressBar("Checking") as bar:

        def begin(check: str) -> None:
            bar.begin(f"Checking the {check}", len(entries))

        report = verify(header, entries, receipts, signers, checkpoints, on_check=begin, on_event=bar.update)
    if as_json:
        _print_json(report)
    else:
        click.echo(encodable("\n".join(map(printable, _lines(report)))))
    sys.exit(SOUND if report.sound else NOT_SOUND)


def _print_json(value: object) -> None:
    # In ASCII, because JSON lets through control characters that a terminal obeys.
    click.echo(json.dumps(msgspec.to_builtins(value), indent=2))


def _lines(report: Report) -> Iterator[str]:
    whose = "the full log" if report.view == GM else f"seat {report.view}'s log, {report.withheld:,} withheld"
    title = f"{kind_of(report.combat).capitalize()} {report.combat}"
    yield f"{title} ({report.ruleset}): {counted(report.events, 'event')}, {whose}"
    yield from _listed("Undos", report.undos)
    yield from _listed("Corrections", report.corrections)
    yield from _listed("Table dice", report.table_dice)
    yield from _listed("Undone free rolls", report.undone_rolls)
    yield ""
    checks = report.checks.by_name()
    width = max(map(len, checks)) + 2
    for name, check in checks.items():
        yield f"{name:{width}}{'FAILED' if check.status == 'failed' else check.status:9}{check.summary}"
        yield from (f"{'':{width + 9}}{limit}" for limit in check.limits)
    if not report.checks.signature:
        yield from (
            "",
            "Give --signer to check its signature." if report.has_checkpoint else "It is unsigned.",
        )
    yield from ("", _conclusion(report))


def _listed(title: str, items: Sequence[Undoing | Correction | TableDice | UndoneRoll]) -> Iterator[str]:
    if items:
        yield from ("", f"{title} ({len(items):,})")
        yield from (f"  event {item.seq}, round {item.round}: {_described(item)}" for item in items)


def _described(item: Undoing | Correction | TableDice | UndoneRoll) -> str:
    match item:
        case Undoing():
            dice = "fresh dice" if item.dice == "fresh" else "the same dice"
            redone = ", later redone" if item.redone else ""
            return f"back to event {item.to} with {dice}{redone}: {item.reason or 'no reason given'}"
        case Correction():
            return f"{item.combatant or 'options'} ({', '.join(item.changed)}): {item.reason}"
        case TableDice():
            amending = f", amending event {item.amends}" if item.amends else ""
            return f"{item.combatant}, {item.purpose} {list(item.faces)}, entered by {item.by}{amending}"
        case UndoneRoll():
            undone = f"{item.combatant or item.by} rolled {item.roll}, undone at event {item.undo}"
            return f"{undone}; in its place: {'; '.join(map(str, item.replaced_by)) or 'nothing'}"


def _conclusion(report: Report) -> str:
    if fault := report.first_fault:
        return f"NOT SOUND. The first bad event is {fault.seq}, at line {fault.line}."
    if report.checks.signature and report.checks.signature.status == "failed":
        return "NOT SOUND. The signer does not vouch for this log."
    if not report.sound:
        return "NOT SOUND. This is not the log that the receipt was given for."
    checks = (report.checks.dice, report.checks.rules, report.checks.signature)
    thorough = all(check.status == "passed" for check in checks if check)
    return "Sound." if thorough else "Sound, as far as it could be checked."
