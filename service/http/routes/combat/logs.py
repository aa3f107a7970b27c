"""Routes that export a combat's log as a file, and import one."""

from collections.abc import AsyncIterator
from typing import Annotated

import structlog
from litestar.response import Stream
from msgspec import UNSET, Meta, field

from events.log.files import export
from events.log.games import codec_of
from events.refusal import Forbidden
from events.store import STORE_ERRORS, Store, cause_of
from projections.views.visibility import Viewer
from service.admin.import_check import MAX_BYTES, NoRoom
from service.admin.importing import Imported, Importer
from service.auth import keys
from service.combat.repository import LoadedCombat
from service.http.bodies import read_chunks
from service.http.call import AsSeat, Call
from service.http.routing import COMBAT, Access, Query, route
from service.proof.checkpoints import checkpoint_of
from service.runtime.overload import TooLarge


class ExportQuery(Query, frozen=True, kw_only=True):
    seat: AsSeat | None = field(default=None, name="as")


class ImportQuery(Query, frozen=True, kw_only=True):
    opened_by: Annotated[str, Meta(description="The id of the `open` key that is to own it.")] | None = None


@route("GET", f"{COMBAT}/export", Access.VIEWER, answer=str, media_type=export.MEDIA_TYPE)
async def export_log(call: Call, query: ExportQuery) -> Stream:
    """The log as JSON Lines. A seat gets digests in place of the events that it may not see."""
    viewer = call.viewer(query.seat)
    name = call.loaded.id if viewer.is_gm else f"{call.loaded.id}-seat"
    checkpoint = await _checkpoint_if_possible(call.services.store, call.loaded)
    return Stream(
        _lines(call.services.store, call.loaded, viewer, checkpoint),
        media_type=export.MEDIA_TYPE,
        headers={"Content-Disposition": f'attachment; filename="{name}.jsonl"'},
    )


async def _checkpoint_if_possible(store: Store, loaded: LoadedCombat) -> str | None:
    """A store that is read-only, or lacks its replicas, cannot confirm a head, and exports unsigned."""
    try:
        return await checkpoint_of(store, loaded)
    except STORE_ERRORS as error:
        structlog.get_logger().warning("export_unsigned", combat=loaded.id, cause=cause_of(error))
        return None


async def _lines(
    store: Store, loaded: LoadedCombat, viewer: Viewer, checkpoint: str | None
) -> AsyncIterator[bytes]:
    """The export's lines. They stop at the loaded state, so that the header stays true while play goes on."""
    ruleset, last = loaded.combat.table.ruleset, loaded.combat.seq
    decode = codec_of(ruleset).decode
    header = export.Header(
        combat=loaded.combat.table.id,
        ruleset=ruleset,
        view=viewer.id,
        events=last,
        head=loaded.head,
        checkpoint=checkpoint or UNSET,
    )
    yield export.header_line(header)
    async for page in store.pages(loaded.id, 1, last):
        yield b"".join(export.line_of(it, viewer.is_gm or viewer.sees(decode(it.data))) for it in page)


@route("POST", "/v1/imports", Access.OPENER, upload=True, answer=Imported)
async def import_log(call: Call, query: ImportQuery) -> Imported:
    """Verify a full export, plain or gzipped, and store it whole or not at all.

    The combat is read-only here; fork it to play on. An `open` key's import gets an `id` of its own, so that
    it cannot clash with another key's combat.
    """
    identity, owner = call.identity(), call.caller.owner or query.opened_by
    if query.opened_by not in (None, owner):
        raise Forbidden("forbidden", "Only the operator may import for another key.", field="opened_by")
    if owner and not call.caller.owner:
        await keys.require_open_key(call.services.store, owner, "opened_by")
    upload = read_chunks(call.receive, MAX_BYTES)
    try:
        return await call.services.part(Importer).import_log(upload, identity, owner)
    except NoRoom as refusal:
        raise TooLarge(refusal.code, refusal.detail) from None
