"""Prometheus metrics. Several workers each count in a mapped file, and whichever is scraped adds them up."""

import asyncio
import os
from collections.abc import Iterator
from functools import cache

from msgspec import Struct
from prometheus_client import CollectorRegistry, Histogram, disable_created_metrics, generate_latest
from prometheus_client.metrics_core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector

from events.store import STORE_ERRORS, Store

MEDIA_TYPE = "text/plain; version=0.0.4"

disable_created_metrics()  # type: ignore[no-untyped-call]  # Several workers have none, so one has none.

_REQUESTS = Histogram(
    "clashlog_request_seconds",
    "Time taken to answer a request; for the live feed, how long it stayed open.",
    ("method", "route", "status"),
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
    registry=None,
)
# Finding a series costs more than counting in it. There are few: `route` is a pattern, never a path.
_series = cache(_REQUESTS.labels)


def count_request(method: str, route: str, status: int, seconds: float) -> None:
    _series(method, route, status).observe(seconds)


class _StoreCollector(Struct, frozen=True):
    combats: int | None

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("clashlog_store_up", "Whether Redis answers.", self.combats is not None)
        if self.combats is not None:
            yield GaugeMetricFamily("clashlog_combats", "Combats held in Redis.", self.combats)


async def scrape(store: Store) -> bytes:
    """The metrics of all workers and of the store, in Prometheus's text format."""
    try:
        combats = await store.index.count()
    except STORE_ERRORS:
        combats = None
    registry = CollectorRegistry()
    registry.register(_StoreCollector(combats))
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(_REQUESTS)
    return await asyncio.to_thread(generate_latest, registry)
