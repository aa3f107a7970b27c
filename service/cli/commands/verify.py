"""`clashlog verify`: check an exported log, with no server."""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import msgspec

from events.log import export
from events.log.jsonlines import MAX_BYTES
from events.log.values import GM, kind_of
from events.refusal import Refusal
from rules.verification import verify
from rules.verification.hashes import read_receipt
from rules.verification.report import Correction, Report, TableDice, Undoing, UndoneRoll, counted
from service.runtime.terminal import encodable, printable

SOUND, NOT_SOUND, UNREADABLE = 0, 1, 2


def _receipts(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> list[str]:
    try:
        return [read_receipt(text) for text in texts]
    except Refusal as refusal:
        raise click.BadParameter(refusal.detail) from None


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
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def command(file: Path, receipts: list[str], as_json: bool) -> None:
    """Check an exported log: its chain, its dice, its rules and your receipts.

    Exits with 0 if it is sound, 1 if it is not, and 2 if FILE cannot be read. `-` reads standard input.
    """
    try:
        data = sys.stdin.buffer.read(MAX_BYTES + 1) if str(file) == "-" else export.contents_of(file)
        header, entries = export.scan(data)
    except Refusal as refusal:
        if as_json:
            _print_json({"sound": None, "code": refusal.code, "detail": refusal.detail})
        click.echo(printable(f"Error: {file}: {refusal.detail}"), err=True)
        sys.exit(UNREADABLE)
    report = verify(header, entries, receipts)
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
    for name, check in report.checks.by_name().items():
        yield f"{name:9}{'FAILED' if check.status == 'failed' else check.status:9}{check.summary}"
        yield from (f"{'':18}{limit}" for limit in check.limits)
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
    if not report.sound:
        return "NOT SOUND. This is not the log that the receipt was given for."
    thorough = report.checks.dice.status == report.checks.rules.status == "passed"
    return "Sound." if thorough else "Sound, as far as it could be checked."
