"""Brings a folder of tables, or of logs, up to date with a source."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from msgspec import Struct

from events.log.files import export
from events.refusal import Malformed, Refusal
from projections.analytics.pseudonyms import pseudonym, pseudonymise
from projections.analytics.rows import Row
from projections.analytics.tabulate import tabulate
from rules.odds.attempts import attempts
from service.analytics.folder import TableFolder, locked, write_whole
from service.analytics.sources import LogRef, OnRefusal, Unreachable, full_log, header_of


class Progress(Struct):
    """An export's counts of combats. A refused combat goes to `on_refusal`, and does not stop the others."""

    on_refusal: OnRefusal
    written: int = 0
    unchanged: int = 0
    removed: int = 0
    refused: int = 0

    def refuse(self, place: str, refusal: Refusal) -> None:
        self.refused += 1
        self.on_refusal(place, refusal)

    @contextmanager
    def writing(self, ref: LogRef) -> Iterator[None]:
        """Count a combat as written, or as refused if the block raises a refusal."""
        try:
            yield
        except Unreachable:
            raise
        except Refusal as refusal:
            self.refuse(ref.place, refusal)
        else:
            self.written += 1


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
    secret: str | None = None,
    keep: bool = False,
) -> None:
    """Bring the tables in `out` up to date. Combats that the source lacks are removed, unless `keep`."""
    with locked(out):
        folder = TableFolder(out, format, secret and pseudonym(secret, ""))
        try:
            gone, changed = set(folder.receipts), set()
            for ref in refs:
                gone.discard(ref.combat)
                if folder.receipts.get(ref.combat) == ref.receipt:
                    progress.unchanged += 1
                    continue
                with progress.writing(ref):
                    log = full_log(ref)
                    folder.add(ref.combat, log.header.head, rows_of(log, secret))
                    changed.add(ref.combat)
            if keep or progress.refused:  # a file that could not be read may be one of them
                gone.clear()
            progress.removed = len(gone)
            folder.publish(changed | gone)
        finally:
            folder.discard()


def export_logs(refs: Iterable[LogRef], out: Path, progress: Progress) -> None:
    """Save each new or longer log in `out`.

    A saved log may be the last copy, so none is deleted, or replaced by one that does not continue it.
    """
    with locked(out):
        for ref in refs:
            file, saved = out / f"{ref.combat}.jsonl", None
            with suppress(Refusal):
                saved = header_of(file)
            if saved and saved.head == ref.receipt:
                progress.unchanged += 1
                continue
            with progress.writing(ref):
                log = full_log(ref)
                if saved and saved.head not in (entry.hash for entry in log.entries):
                    raise Malformed(
                        "other_history", f"It does not continue the log in {file}, which is kept."
                    )
                write_whole(file, export.write(log.records, ref.combat, log.header.ruleset))
