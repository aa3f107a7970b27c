"""The start-up check of a Redis that someone else runs."""

import asyncio

from events.store import STORE_ERRORS, BadUrl, Store, UnfitServer
from service.runtime.local import Unready


def redis_warnings(url: str, *, cluster: bool = False, replicas: int = 0) -> list[str]:
    """Warnings about a Redis's settings. Raises `Unready` if Clashlog cannot run on it.

    A server that is away is no reason not to start: `/readyz` checks it once it answers.
    """

    async def check() -> list[str]:
        store = open_store(url, cluster=cluster, replicas=replicas)
        try:
            await store.checks.require_fit()
            return await store.checks.warnings()
        except UnfitServer as error:
            raise Unready("unfit_redis", str(error)) from None
        except STORE_ERRORS as error:
            return [f"Redis could not be checked for durability: {error}"]
        finally:
            await store.close()

    return asyncio.run(check())


def open_store(url: str, *, cluster: bool = False, replicas: int = 0) -> Store:
    """The store at a URL that the operator gave."""
    try:
        return Store(url, cluster=cluster, replicas=replicas)
    except BadUrl as error:
        raise Unready("bad_redis_url", f"--redis-url cannot be used: {error}") from None
