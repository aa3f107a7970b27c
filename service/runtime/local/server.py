"""The private Redis: durable, reachable only through a Unix socket, and never outliving the service."""

import os
import signal
import subprocess
import threading
import time
from typing import Self

import structlog

from events.store import answers_ping
from service.runtime.local import Unready
from service.runtime.local.diagnosis import diagnose, full_disk_advice, is_disk_full
from service.runtime.local.folder import DataFolder, try_lock
from service.runtime.local.program import server_program

# The shell becomes the server, and leaves behind a watcher that reads a pipe from the service.
# However the service ends, kill -9 included, the kernel closes that pipe, and the watcher stops the server.
WATCHDOG_SCRIPT = 'exec 3<&0; (read -r _ <&3; kill -TERM 0) & exec "$@" 3<&- </dev/null'

START_STOP_SECONDS = 30
RESTART_SECONDS = 1


class PrivateRedis:
    """A Redis process that runs for the length of a `with` block, and is restarted if it dies."""

    def __init__(self, folder: DataFolder) -> None:
        self.url = folder.redis_url
        self._folder = folder
        self._log = folder.redis / "server.log"
        self._program = server_program()
        self._stopping = threading.Event()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        self._folder.create()
        self._folder.redis.mkdir(mode=0o700, exist_ok=True)
        self._process = self._launch()
        try:
            self._wait_until_loaded()
        except BaseException:
            self._stop()
            raise
        if is_disk_full(self._folder.redis):
            structlog.get_logger().warning(full_disk_advice(self._folder.redis))
        threading.Thread(target=self._keep_alive, name="private-redis", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._stopping.set()
            self._stop()

    def _launch(self) -> subprocess.Popen[bytes]:
        options = {
            "port": "0",
            "unixsocket": str(self._folder.socket),
            "unixsocketperm": "600",
            "appendonly": "yes",
            "appendfsync": "always",
            "aof-use-rdb-preamble": "no",  # Redis and Valkey cannot read each other's newer snapshots.
            "save": "",
            "maxmemory-policy": "noeviction",
        }
        flags = [word for name, value in options.items() for word in (f"--{name}", value)]
        # The server inherits this lock. After a kill -9 of the service, the next one thus waits
        # for the last server to finish, and two never write to one append-only file.
        with (self._folder.redis / "lock").open("w") as lock:
            deadline = time.monotonic() + START_STOP_SECONDS
            while not try_lock(lock):
                if time.monotonic() > deadline:
                    raise Unready("data_folder_locked", f"Another Redis is using {self._folder.redis}.")
                time.sleep(0.02)
            with self._log.open("ab") as log:
                self._log_start = log.tell()
                return subprocess.Popen(
                    ["/bin/sh", "-c", WATCHDOG_SCRIPT, "clashlog-redis", self._program, *flags],
                    cwd=self._folder.redis,
                    env=os.environ | {"LC_ALL": "C"},  # Redis exits if the locale is not installed.
                    stdin=subprocess.PIPE,
                    stdout=log,
                    stderr=log,
                    pass_fds=[lock.fileno()],
                    start_new_session=True,  # Ctrl-C must let the service finish its requests first.
                )

    def _wait_until_loaded(self) -> None:
        while not answers_ping(self.url):
            if self._process.poll() is not None:
                raise Unready("server_failed", f"The private Redis did not start. {self._diagnose()}")
            time.sleep(0.02)

    def _diagnose(self) -> str:
        try:
            with self._log.open("rb") as log:
                log.seek(self._log_start)
                return diagnose(self._folder.redis, log.read().decode(errors="replace"))
        except OSError as error:
            return f"Its files cannot be read: {error}"

    def _keep_alive(self) -> None:
        logger = structlog.get_logger()
        while True:
            status = self._process.wait()
            with self._lock:
                if self._stopping.is_set():
                    return
                logger.error(
                    "the private Redis died; starting it again",
                    status=status,
                    cause=self._diagnose(),
                    log=str(self._log),
                )
                self._stop()
                try:
                    self._process = self._launch()
                except (Unready, OSError) as error:
                    logger.error("the private Redis could not be started", cause=str(error))
            self._stopping.wait(RESTART_SECONDS)

    def _stop(self) -> None:
        assert self._process.stdin is not None
        self._process.stdin.close()
        self._process.terminate()
        try:
            self._process.wait(START_STOP_SECONDS)
        except subprocess.TimeoutExpired:  # Every write is on disk already.
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
