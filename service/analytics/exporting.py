"""Brings a folder of tables, or of logs, up to date with a source."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from msgspec import Struct

from events.log import export
from events.refusal import Malformed, Refusal
from projections.analytics.pseudonyms import pseudonym, pseudonymise
from projections.analytics.rows import Row
from projections.analytics.tabulate import tabulate
from rules.odds.attempts import attempts
from service.analytics.folder import TableFolder, claimed, write_whole
from service.analytics.sources import Complain, Offer, Unreachable, full_log, header_of


class Progress(Struct):
    """Counts combats. One that is refused is complained of, and does not stop the others."""

    complain: Complain
    written: int = 0
    unchanged: int = 0
    removed: int = 0
    refused: int = 0

    def refuse(self, place: str, refusal: Refusal) -> None:
        self.refused += 1
        self.complain(place, refusal)

    @contextmanager
    def writing(self, offer: Offer) -> Iterator[None]:
        try:
            yield
        except Unreachable:
            raise
        except Refusal as refusal:
            self.refuse(offer.place, refusal)
        else:
            self.written += 1


def rows_of(log: export.Log, secret: str | None = None) -> list[Row]:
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
    offers: Iterable[Offer],
    out: Path,
    progress: Progress,
    *,
    format: str = "parquet",
    secret: str | None = None,
    keep: bool = False,
) -> None:
    """Combats that are no longer offered are removed, unless told to `keep` them."""
    with claimed(out):
        folder = TableFolder(out, format, secret and pseudonym(secret, ""))
        try:
            gone, changed = set(folder.receipts), set()
            for offer in offers:
                gone.discard(offer.combat)
                if folder.receipts.get(offer.combat) == offer.receipt:
                    progress.unchanged += 1
                    continue
                with progress.writing(offer):
                    log = full_log(offer)
                    folder.add(offer.combat, log.header.head, rows_of(log, secret))
                    changed.add(offer.combat)
            if keep or progress.refused:  # a file that could not be read may be one of them
                gone.clear()
            progress.removed = len(gone)
            folder.publish(changed | gone)
        finally:
            folder.discard()


def export_logs(offers: Iterable[Offer], out: Path, progress: Progress) -> None:
    """A saved log may be the last copy, so none is deleted, or replaced by one that does not continue it."""
    with claimed(out):
        for offer in offers:
            file, saved = out / f"{offer.combat}.jsonl", None
            with suppress(Refusal):
                saved = header_of(file)
            if saved and saved.head == offer.receipt:
                progress.unchanged += 1
                continue
            with progress.writing(offer):
                log = full_log(offer)
                if saved and saved.head not in (entry.hash for entry in log.entries):
                    raise Malformed(
                        "other_history", f"It does not continue the log in {file}, which is kept."
                    )
                write_whole(file, export.write(log.records, offer.combat, log.header.ruleset))
