"""The command line's access to a service: to its store directly, or over HTTP with the operator key."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

import httpx

from events.refusal import Refusal
from events.store import STORE_ERRORS, Store, UnfitServer
from service.runtime.client import client_for
from service.runtime.durability import open_store
from service.runtime.local import Unready, operator_key
from service.runtime.local.diagnosis import full_disk_advice, is_disk_full
from service.runtime.local.folder import DataFolder, FolderInUse
from service.runtime.local.server import PrivateRedis

T = TypeVar("T")


def with_store(
    folder: DataFolder, redis_url: str | None, cluster: bool, work: Callable[[Store], Awaitable[T]]
) -> T:
    """Run `work` on the Redis at `redis_url`, or else on the folder's own, which is started if need be."""

    async def run() -> T:
        store = open_store(redis_url, cluster=cluster) if redis_url else open_store(folder.redis_url)
        try:
            await store.checks.require_fit(acl=False)  # A backup needs fewer rights than the service.
            return await work(store)
        except UnfitServer as error:
            raise Unready("unfit_redis", str(error)) from None
        except STORE_ERRORS as error:
            if not redis_url and is_disk_full(folder.path):
                raise Unready("disk_full", full_disk_advice(folder.path)) from None
            raise Unready("store_away", f"Redis failed: {str(error) or 'no answer in time'}") from None
        finally:
            await store.close()

    with ExitStack() as running:
        if not redis_url:
            with suppress(FolderInUse):
                running.enter_context(folder.locked())
                running.enter_context(PrivateRedis(folder))
        return asyncio.run(run())


class OperatorClient:
    """An HTTP client for a running service, which sends the operator key."""

    def __init__(self, url: str, folder: DataFolder) -> None:
        keys = operator_key.from_environment()
        if not keys and not folder.key_file.exists():
            detail = f"Set {operator_key.VARIABLE} to the operator key; there is none in {folder.path}."
            raise Unready("no_operator_key", detail)
        # The oldest, which a service that has not been restarted since a rotation knows too.
        key = (keys or operator_key.kept_in(folder))[-1]
        try:
            self._client = client_for(url, key, seconds=120)
        except httpx.InvalidURL as error:
            raise Unready("bad_url", f"--url cannot be used: {error}") from None

    def call(self, method: str, path: str, **details: Any) -> httpx.Response:
        """Send a request and return the response. A problem response is raised as a refusal."""
        try:
            answer = self._client.request(method, path, **details)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Unready("service_away", f"The service at --url does not answer: {error}") from None
        kind = answer.headers.get("Content-Type", "")
        if answer.is_success and "json" in kind:
            return answer
        if not kind.startswith("application/problem+json"):
            raise Unready("not_clashlog", f"What answers at --url ({answer.status_code}) is not Clashlog.")
        problem = answer.json()
        kind_of_refusal = Unready if answer.status_code in (401, 403, 503) else Refusal
        raise kind_of_refusal(problem.get("code", ""), problem.get("detail", ""))
