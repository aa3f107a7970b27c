"""`clashlog roster`: read a campaign's characters from a spreadsheet, and write them as one."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

import click
import httpx
import msgspec

from service.cli import options
from service.cli.progress import ProgressBar
from service.roster.errors import RosterRemark
from service.roster.files.writing import FORMATS, Written
from service.roster.limits import MAX_BYTES
from service.roster.report import RosterReport, RosterRow
from service.runtime.client import client_for
from service.runtime.terminal import encodable, printable

_TIMEOUT_SECONDS = 120

_campaign = options.setting("--campaign", metavar="ID", help="Needed unless the key is the campaign's own.")
_key = options.key(required=True, help="The campaign's gm_token, or a key that rules it.")


class _Problem(msgspec.Struct):
    detail: str
    field: str | None = None
    errors: list[RosterRemark] = []


@click.group("roster")
def command() -> None:
    """Read a campaign's characters from a spreadsheet, or write them as one."""


@command.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--encoding", help="Of a CSV file that is not Unicode, such as windows-1252.")
@click.option("--worksheet", metavar="NAME", help="Which to read, if several hold a roster.")
@_campaign
@options.url
@_key
def import_roster(file: IO[bytes], campaign: str | None, url: str, key: str, **query: object) -> None:
    """Add and update characters from FILE, which is CSV, XLSX or ODS. All go in, or none."""
    if len(data := file.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise click.ClickException(f"A roster file has at most {MAX_BYTES:,} bytes.")
    given = {name: value for name, value in query.items() if value}
    answer = _request("POST", campaign, url, key, params=given, content=data)
    try:
        report = msgspec.json.decode(answer.content, type=RosterReport)
    except msgspec.DecodeError:
        raise _not_clashlog(answer) from None
    for warning in report.warnings:
        _say(f"Warning: {warning}", err=True)
    for item in report.items:
        for line in _told(item):
            _say(line)
    counts = f"{report.added} added, {report.updated} updated, {report.unchanged} unchanged."
    _say(f"Dry run, so nothing was written: {counts}" if report.dry_run else counts)


@command.command("export")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path), default="-")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@_campaign
@options.url
@_key
def export_roster(file: Path, force: bool, campaign: str | None, url: str, key: str) -> None:
    """Write the characters to FILE, a .csv or an .xlsx, or else print them as CSV.

    For a campaign that has none, this is a template.
    """
    printed = str(file) == "-"
    format = "csv" if printed else file.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise click.BadParameter("Its name must end in .csv or .xlsx.", param_hint="FILE")
    if not printed and file.exists() and not force:
        raise click.ClickException(printable(f"{file} exists. Give --force to replace it."))
    answer = _request("GET", campaign, url, key, params={"format": format})
    if not answer.headers.get("Content-Type", "").startswith(FORMATS[format].media_type):
        raise _not_clashlog(answer)
    with click.open_file(file, "wb", atomic=not printed) as out:
        out.write(answer.content)


def _request(method: str, campaign: str | None, url: str, key: str, **details: Any) -> httpx.Response:
    """The service's answer on the roster's route. A refusal is printed, and ends the command."""
    campaign = campaign or key.rpartition(".")[0]
    if not campaign:
        raise click.UsageError("Give --campaign, since this key is not one campaign's own.")
    try:
        with (
            client_for(url, key, seconds=_TIMEOUT_SECONDS) as service,
            ProgressBar("Waiting for the service"),
        ):
            answer = service.request(method, f"/v1/campaigns/{quote(campaign, safe='')}/roster", **details)
        if answer.is_success:
            return answer
        problem = msgspec.json.decode(answer.content, type=_Problem)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise click.ClickException(printable(f"The service at --url does not answer: {error}")) from None
    except msgspec.DecodeError:
        raise _not_clashlog(answer) from None
    for error_in_row in problem.errors:
        _say(str(error_in_row), err=True)
    detail = problem.detail.replace(f"`{problem.field}`", f"--{problem.field}")
    raise click.ClickException("Nothing was imported." if problem.errors else printable(detail))


def _not_clashlog(answer: httpx.Response) -> click.ClickException:
    return click.ClickException(f"What answers at --url ({answer.status_code}) is not Clashlog.")


def _told(item: RosterRow) -> Iterator[str]:
    if item.outcome != "unchanged":
        yield f"Row {item.row}: {item.outcome} the {item.kind} {item.name} ({item.id})"
    for change in item.changes:
        yield f"  {change.column}: {_shown(change.before)} -> {_shown(change.after)}"
    if item.before and item.before.hp != item.after.hp:
        yield f"  stands at {item.after.hp} of {item.after.max_hp} HP, from {item.before.hp}"


def _shown(value: Written | None) -> str:
    return "nothing" if value is None else ("no", "yes")[value] if isinstance(value, bool) else str(value)


def _say(line: str, err: bool = False) -> None:
    click.echo(encodable(printable(line)), err=err)
