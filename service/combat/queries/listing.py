"""Listing combats: a page of summaries, from all of them or from one owner's."""

import asyncio
from collections.abc import Callable

import structlog
from msgspec import DecodeError, Struct, structs

from events.log.games import NotInstalled
from events.refusal import Missing
from events.store import Index
from projections.state.combat import AnyCombat, Status
from service.combat.queries.outline import read_outline
from service.combat.repository import CombatRepository

MAX_SCANNED = 2000  # a filter that matches little gives a short page, not a slow one
LOAD_BATCH = 16


class CombatSummary(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A combat as it is listed. `receipt` is the hash of its log up to `seq`.

    A campaign's fight has `campaign`. An `open` key's import has `copy_of`, the id that its log bears.
    """

    id: str
    ruleset: str
    name: str
    status: Status
    round: int
    seq: int
    receipt: str
    tags: tuple[str, ...]
    opened_at: str
    combatants: int
    campaign: str | None = None
    copy_of: str | None = None


class CombatPage(Struct, frozen=True):
    """A page of combats. `next` is the next `after`, or null if there are no more."""

    items: list[CombatSummary]
    next: int | None


async def page_of_combats(
    combats: CombatRepository,
    index: Index,
    owner: str | None,
    wanted: Callable[[CombatSummary], bool],
    after: int | None,
    limit: int,
) -> CombatPage:
    """Up to `limit` of the `wanted` combats, newest first. With an `owner`, no other's are even read."""

    async def listed(id: str) -> CombatSummary | None:
        # An id that a failed removal left in the list may since have been imported for someone else.
        if owner and await index.owner_of(id) != owner:
            return None
        return await summary_of(combats, id)

    items: list[CombatSummary] = []
    for _ in range(MAX_SCANNED // LOAD_BATCH):
        ids = await index.page(owner, after, LOAD_BATCH)
        summaries = await asyncio.gather(*(listed(id) for id, _ in ids))
        for summary, (_, place) in zip(summaries, ids, strict=True):
            if summary and wanted(summary):
                if len(items) == limit:
                    return CombatPage(items, after)
                items.append(summary)
            after = place
        if len(ids) < LOAD_BATCH:
            return CombatPage(items, None)
    return CombatPage(items, after)


async def summary_of(combats: CombatRepository, id: str) -> CombatSummary | None:
    """A combat's summary, or None if it is gone or cannot be read."""
    try:
        combat, head = await combats.load(id)
    except Missing:
        return None
    except NotInstalled:
        fields = structs.asdict(await read_outline(combats.store, id))
        return CombatSummary(id=id, **fields) if fields["seq"] else None  # it may just have been erased
    except DecodeError as error:  # such as a log that a later release wrote; the others can still be listed
        structlog.get_logger().error("unreadable_log", combat=id, cause=str(error))
        return None
    return summarised(id, combat, head)


def summarised(id: str, combat: AnyCombat, head: str) -> CombatSummary:
    """The summary of a combat in this state."""
    table = combat.table
    return CombatSummary(
        id=id,
        ruleset=table.ruleset,
        name=table.name,
        status=combat.status,
        round=combat.play.round,
        seq=combat.seq,
        receipt=head,
        tags=table.tags,
        opened_at=table.opened_at,
        combatants=len(combat.play.fighters),
        campaign=table.booked_by,
        copy_of=None if table.id == id else table.id,
    )
