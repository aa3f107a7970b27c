"""`clashlog serve`: run the service."""

import asyncio
import re
import socket
from contextlib import ExitStack
from urllib.parse import quote

import click
import structlog

from service.cli import options
from service.cli.options import setting
from service.http import server
from service.runtime import logs
from service.runtime.durability import redis_warnings
from service.runtime.local import operator_key
from service.runtime.local.folder import DataFolder
from service.runtime.local.server import PrivateRedis
from service.runtime.settings import Settings

# Requests are taken with or without it, so it cannot begin as the service's own paths do.
_ROOT_PATH = r"(?a)(?!/(v1|web|shared|docs|owlbear)(/|$))(/[\w~-][\w.~-]*)*"
# It goes into a Content-Security-Policy header as it is.
_FRAME_ANCESTOR = r"(?a)\*|'self'|[a-z][a-z0-9+.-]*://(\*\.)?[\w.-]+(:(\d+|\*))?"


class Address(click.ParamType[str]):
    """A web address. Several in one environment variable are parted by commas or spaces."""

    name = "url"

    def __init__(self, pattern: str, example: str) -> None:
        self.pattern, self.example = pattern, example

    def split_envvar_value(self, rv: str) -> list[str]:
        return rv.replace(",", " ").split()

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        address = value.rstrip("/")
        if not re.fullmatch(self.pattern, address):
            self.fail(f"{value!r} should look like {self.example}", param, ctx)
        return address


@click.command("serve")
@setting("--host", default="127.0.0.1", help="The address to listen on.")
@setting("--port", default=8000, type=click.IntRange(0, 65535), help="0 takes any free port.")
@options.data_dir
@options.redis_url
@options.redis_cluster
@setting("--wait-replicas", default=0, type=click.IntRange(0, 16), help="Replicas to confirm each command.")
@setting("--rate-limit", default=500, type=click.IntRange(0), help="Requests a second per token; 0: any.")
@setting("--workers", "worker_count", default=1, type=click.IntRange(1, 256), help="Processes to serve with.")
@setting("--demo", is_flag=True, help="Open a demo campaign, and print a link to its fight.")
@setting(
    "--public-url",
    type=Address(r"https?://[^\s/?#]+[^\s?#]*", "https://clash.example.org"),
    help="The address that players reach the service at, for links and QR codes.",
)
@setting(
    "--cors-origin",
    "cors_origins",
    multiple=True,
    type=Address(r"\*|[a-z][a-z0-9+.-]*://[^\s/?#]+", "https://table.example.org, with no path"),
    help="A site whose pages may call the API. Repeat it for several.",
)
@setting(
    "--root-path",
    type=Address(_ROOT_PATH, "/clashlog, and not start with /v1, /web, /shared, /docs or /owlbear"),
    metavar="PATH",
    help="The path that a proxy serves it under.",
)
@setting(
    "--frame-ancestors",
    multiple=True,
    type=Address(_FRAME_ANCESTOR, "https://table.example.org, with no path"),
    help="A site that may show the table page in a frame. Repeat it for several.",
)
@setting("--log-level", default="info", type=click.Choice(logs.LEVELS), help="info logs every request.")
def command(
    host: str,
    port: int,
    folder: DataFolder,
    redis_url: str | None,
    redis_cluster: bool,
    wait_replicas: int,
    rate_limit: int,
    worker_count: int,
    demo: bool,
    public_url: str | None,
    cors_origins: tuple[str, ...],
    root_path: str | None,
    frame_ancestors: tuple[str, ...],
    log_level: str,
) -> None:
    """Run the service.

    The operator key is CLASHLOG_API_KEY (several may be parted by commas). Without it, one is made
    once, stored with the data, and shown at each start.
    """
    if (redis_cluster or wait_replicas) and not redis_url:
        raise click.UsageError("--redis-cluster and --wait-replicas need a --redis-url.")
    logs.configure(log_level)
    given_keys = operator_key.from_environment()
    with ExitStack() as running:
        listener = running.enter_context(server.listen(host, port))
        if redis_url:
            for warning in redis_warnings(redis_url, cluster=redis_cluster, replicas=wait_replicas):
                structlog.get_logger().warning(warning)
        else:
            running.enter_context(folder.locked())
            running.enter_context(PrivateRedis(folder))
        settings = Settings(
            redis_url=redis_url or folder.redis_url,
            private_store=None if redis_url else folder.redis,
            redis_cluster=redis_cluster,
            wait_replicas=wait_replicas,
            rate_limit=rate_limit,
            operator_keys=given_keys or operator_key.kept_in(folder),
            public_url=public_url,
            cors_origins=cors_origins,
            root_path=root_path or "",
            frame_ancestors=frame_ancestors,
        )

        address = _address(listener)
        greeting = [
            f"Clashlog is at {address}",
            # A key from the environment is known to whoever set it, and should stay out of their journal.
            f"Operator key:  {f'as in {operator_key.VARIABLE}' if given_keys else settings.operator_keys[0]}",
        ]
        if demo:
            greeting.append(f"Demo fight:    {_demo_link(settings, settings.public_address(address))}")
        click.echo("\n".join(greeting))
        server.run(settings, listener, workers=worker_count, log_level=log_level)


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _demo_link(settings: Settings, address: str) -> str:
    from service.admin.demo import open_demo

    token, fight = asyncio.run(open_demo(settings))
    return f"{address}/#token={quote(token)}" + (f"&combat={fight}" if fight else "")
