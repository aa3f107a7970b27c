"""Brings a folder of tables, or of logs, up to date with a source."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Literal, TypeVar

from msgspec import Struct, field

from events.log.files import export
from events.log.values import kind_of
from events.refusal import Malformed, Refusal
from projections.analytics.pseudonyms import pseudonym, pseudonymise
from projections.analytics.rows import Row
from projections.analytics.tabulate import tabulate
from rules.odds.attempts import attempts
from service.analytics.folder import EncodedRows, TableFolder, locked, write_whole
from service.analytics.formats import Format
from service.analytics.sources import LogRef, OnRefusal, header_of
from service.analytics.workers import read_logs

T = TypeVar("T")
Outcome = Literal["written", "unchanged", "removed"]


class Progress(Struct):
    """An export's counts of logs, by kind and outcome. A refused log goes to `on_refusal`, and stops nothing.

    `on_step` is told how many logs have been read, and of how many.
    """

    on_refusal: OnRefusal
    on_step: Callable[[int, int], None] = lambda done, total: None
    counts: Counter[tuple[str, Outcome]] = field(default_factory=Counter)
    refused: int = 0

    @property
    def written(self) -> int:
        return sum(count for (_, outcome), count in self.counts.items() if outcome == "written")

    def count(self, outcome: Outcome, ids: Iterable[str]) -> None:
        self.counts.update((kind_of(id), outcome) for id in ids)

    def refuse(self, place: str, refusal: Refusal) -> None:
        self.refused += 1
        self.on_refusal(place, refusal)


def rows_of(log: export.Log, secret: str | None = None) -> list[Row]:
    """A log's rows for all tables, with pseudonyms if there is a `secret`."""
    try:
        rows = tabulate(log.events, log.header.head, partial(attempts, log.header.ruleset))
    except (LookupError, ValueError, ArithmeticError, AssertionError):
        # Anyone can hash a chain, so a whole one may still hold events that no fight could produce.
        detail = "Its events do not fit together. `clashlog verify` says where."
        raise Malformed("damaged_log", detail) from None
    if secret:
        for row in rows:
            pseudonymise(row, secret)
    return rows


def export_tables(
    refs: Iterable[LogRef],
    out: Path,
    progress: Progress,
    *,
    format: str = "parquet",
    spreadsheet: bool = False,
    secret: str | None = None,
    keep: bool = False,
) -> None:
    """Bring the tables in `out` up to date. Combats that the source lacks are removed, unless `keep`."""
    with locked(out):
        folder = TableFolder(out, format, secret and pseudonym(secret, ""), spreadsheet)
        try:
            refs = list(refs)
            changed = _changed(refs, folder.receipts.get, progress)
            encode = partial(_encoded_rows, format=type(folder.format), secret=secret)
            written = _save_each(changed, encode, folder.add, progress)
            # A file that could not be read may be one of those that seem to be gone.
            gone = set() if keep or progress.refused else folder.receipts.keys() - {it.combat for it in refs}
            progress.count("removed", gone)
            folder.publish(written | gone)
        finally:
            folder.discard()


def _encoded_rows(log: export.Log, format: type[Format], secret: str | None) -> EncodedRows:
    return EncodedRows.of(log.header.head, rows_of(log, secret), format)


def export_logs(refs: Iterable[LogRef], out: Path, progress: Progress) -> None:
    """Save each new or longer log in `out`.

    A saved log may be the last copy, so none is deleted, or replaced by one that does not continue it.
    """
    with locked(out):
        changed = _changed(refs, lambda id: _saved_head(_file_of(id, out)), progress)
        continued = partial(_continuation, out=out)
        _save_each(changed, continued, lambda id, data: write_whole(_file_of(id, out), data), progress)


def _file_of(combat: str, out: Path) -> Path:
    return out / f"{combat}.jsonl"


def _saved_head(file: Path) -> str | None:
    with suppress(Refusal):
        return header_of(file).head
    return None


def _continuation(log: export.Log, out: Path) -> bytes:
    """A log's file, unless the one that is saved in `out` has another history."""
    file = _file_of(log.header.combat, out)
    if (head := _saved_head(file)) and head not in (entry.hash for entry in log.entries):
        raise Malformed("other_history", f"It does not continue the log in {file}, which is kept.")
    return export.write(log.records, log.header.combat, log.header.ruleset)


def _changed(
    refs: Iterable[LogRef], receipt_of: Callable[[str], str | None], progress: Progress
) -> list[LogRef]:
    """The logs that have another receipt than when they were last exported."""
    changed = []
    for ref in refs:
        if receipt_of(ref.combat) == ref.receipt:
            progress.count("unchanged", [ref.combat])
        else:
            changed.append(ref)
    return changed


def _save_each(
    refs: Sequence[LogRef],
    make: Callable[[export.Log], T],
    save: Callable[[str, T], None],
    progress: Progress,
) -> set[str]:
    """Save what `make` makes of each log that is not refused, and return those logs' ids."""
    written = set()
    with closing(read_logs(refs, make)) as results:
        for done, (ref, made) in enumerate(results, start=1):
            if isinstance(made, Refusal):
                progress.refuse(ref.place, made)
            else:
                save(ref.combat, made)
                written.add(ref.combat)
            progress.on_step(done, len(refs))
    progress.count("written", written)
    return written
