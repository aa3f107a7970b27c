"""Running the application under uvicorn, in this process or in several worker processes."""

import errno
import gc
import logging
import multiprocessing
import os
import resource
import shutil
import signal
import socket
import tempfile
import threading
from contextlib import suppress
from functools import partial

import uvicorn
from litestar import Litestar
from uvicorn.supervisors import Multiprocess

from service.runtime import logs
from service.runtime.local import Unready
from service.runtime.settings import Settings

BACKLOG = 2048
MAX_HEADER_BYTES = 64 * 1024
MAX_DESCRIPTORS = 65536
# How long a request that is under way at shutdown may take to finish.
GRACE_SECONDS = 10
# The variable that names the folder where all workers keep metrics, so that any one can report the sum.
METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"


def listen(host: str, port: int) -> socket.socket:
    """A listening socket, or a refusal that tells the operator why the address cannot be used."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM, flags=socket.AI_PASSIVE)[0][4]
        return socket.create_server(address, family=family, backlog=BACKLOG)
    except (socket.gaierror, UnicodeError):
        raise Unready("bad_host", f"--host {host} is not an address of this machine.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Unready(
                "port_busy", f"Port {port} on {host} is in use. Choose another with --port."
            ) from None
        raise Unready("cannot_listen", f"Cannot listen on {host} port {port}: {error.strerror}") from None


def run(settings: Settings, listener: socket.socket, *, workers: int, log_level: str) -> None:
    """Serve until SIGINT or SIGTERM."""
    _raise_descriptor_limit()
    config = uvicorn.Config(
        partial(_application, settings, log_level),
        factory=True,
        workers=workers,
        loop="uvloop",
        http="h11",  # httptools loses the body of a request that offers HTTP/2, and takes any size of header.
        h11_max_incomplete_event_size=MAX_HEADER_BYTES,
        ws="none",
        lifespan="on",
        backlog=BACKLOG,
        log_config=None,
        access_log=False,  # It would hold query strings, and so tickets.
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=75,  # Longer than a proxy's, so that the proxy is the one to hang up.
        timeout_graceful_shutdown=GRACE_SECONDS,
        timeout_worker_healthcheck=60,
    )
    if workers > 1:
        with tempfile.TemporaryDirectory(prefix="clashlog-metrics-", ignore_cleanup_errors=True) as counts:
            os.environ[METRICS_FOLDER] = counts
            Multiprocess(config, sockets=[listener]).run()
        return
    # Having shut down, uvicorn raises the signal again. As an exception it lets the caller tidy up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    server = uvicorn.Server(config)
    with suppress(KeyboardInterrupt):
        server.run(sockets=[listener])


def _raise_descriptor_limit() -> None:
    """Raise the limit on open files: each feed holds one, and the usual soft limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_DESCRIPTORS if hard == resource.RLIM_INFINITY else min(hard, MAX_DESCRIPTORS)
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):  # macOS may allow less than it says.
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _application(settings: Settings, log_level: str) -> Litestar:
    from service.http.app import create_app  # A supervising process has no use for it.

    logs.configure(log_level)
    logging.getLogger("uvicorn.error").addFilter(_is_worth_logging)
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_exit_with_parent, args=[parent], daemon=True).start()
    application = create_app(settings)
    # States hold no cycles, and with default thresholds the collector keeps rescanning the cached ones.
    gc.freeze()
    gc.set_threshold(50_000, 10, 10)
    return application


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """False for uvicorn's warnings about an `Upgrade` header, which Java's client sends with each request."""
    return not record.getMessage().startswith(("Unsupported upgrade", "No supported WebSocket"))


def _exit_with_parent(parent: multiprocessing.process.BaseProcess) -> None:
    parent.join()
    shutil.rmtree(os.environ[METRICS_FOLDER], ignore_errors=True)
    os._exit(1)  # At once: the parent was killed, and its successor needs the port.
