"""Routes that read a campaign's characters from a spreadsheet, and write them as one."""

import asyncio
from functools import partial
from hashlib import sha256
from typing import Annotated

from litestar import Response
from msgspec import Meta

from service.http.bodies import read_bytes
from service.http.call import Call
from service.http.routing import CAMPAIGN, Access, Query, route
from service.roster.files.writing import FORMATS, FormatName
from service.roster.importing import RosterImport, entries_of
from service.roster.isolation import RosterProcesses
from service.roster.limits import MAX_BYTES
from service.roster.reading import Upload
from service.roster.report import RosterReport
from service.roster.writing import write_roster


class RosterUpload(Query, frozen=True, kw_only=True):
    dry_run: Annotated[bool, Meta(description="Say what would change, and write nothing.")] = False
    encoding: (
        Annotated[str, Meta(max_length=40, description="Of CSV that is not Unicode, such as windows-1252.")]
        | None
    ) = None
    worksheet: (
        Annotated[str, Meta(max_length=200, description="Which to read, if several hold a roster.")] | None
    ) = None


class RosterDownload(Query, frozen=True, kw_only=True):
    format: FormatName = "csv"


@route("POST", f"{CAMPAIGN}/roster", Access.GM, upload=True, answer=RosterReport)
async def import_roster(call: Call, query: RosterUpload) -> RosterReport:
    """Add and update characters and creatures from a CSV, XLSX or ODS file, all of them or none.

    A row updates the one with its `id`, or else with its `name`. Wounds stay, and nobody is removed. If the
    file is refused for its rows, the problem's `errors` has each one's row, column and cause.
    """
    data = await read_bytes(call.receive, MAX_BYTES)
    upload = RosterImport(call.services, call.loaded, Upload(data, query.encoding, query.worksheet))
    if query.dry_run:
        return await upload.rehearse()
    # What an idempotency key must come with again.
    call.json = {"file": sha256(data).hexdigest(), "encoding": query.encoding, "worksheet": query.worksheet}
    return await upload.carry_out(call.identity())


@route("GET", f"{CAMPAIGN}/roster", Access.GM, answer=str, media_type=FORMATS["csv"].media_type)
async def export_roster(call: Call, query: RosterDownload) -> Response[bytes]:
    """The characters and creatures as CSV or XLSX that reads back the same. With none, it is a template."""
    entries = await asyncio.to_thread(entries_of, call.combat)
    work = partial(write_roster, call.combat.table.ruleset, entries, query.format)
    return Response(
        await call.services.part(RosterProcesses).run(work),
        media_type=FORMATS[query.format].media_type,
        headers={"Content-Disposition": f'attachment; filename="roster.{query.format}"'},
    )
