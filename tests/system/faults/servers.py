"""Redis servers to be hard on, and a relay that loses replies. On loopback, and ended by their own ids."""

import socket
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from service.runtime.local.program import server_program
from tests.support.service import eventually, free_port


class Server:
    def __init__(self, folder: Path, *flags, tls=None, password=None):
        """`tls` is a (certificate, key) pair of paths."""
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.port = folder, free_port()
        self.flags = [
            "--bind",
            "127.0.0.1",
            "--appendonly",
            "yes",
            "--appendfsync",
            "always",
            "--save",
            "",
            *flags,
        ]
        self.url = f"redis://{f':{password}@' if password else ''}127.0.0.1:{self.port}"
        if password:
            self.flags += ["--requirepass", password, "--masterauth", password]
        if tls:
            self.flags += ["--port", 0, "--tls-port", self.port, "--tls-auth-clients", "no"]
            self.flags += ["--tls-cert-file", tls[0], "--tls-key-file", tls[1], "--tls-ca-cert-file", tls[0]]
            self.flags += ["--tls-cluster", "yes", "--tls-replication", "yes"]
            self.url = f"{self.url.replace('redis', 'rediss', 1)}?ssl_ca_certs={tls[0]}"
        else:
            self.flags += ["--port", self.port]
        self.client = redis.Redis.from_url(self.url, retry=Retry(NoBackoff(), 0), protocol=2)

    def __call__(self, *command):
        """The bare reply, with none of the client's parsing."""
        connection = self.client.connection_pool.get_connection()
        try:
            connection.send_command(*command)
            return connection.read_response()
        finally:
            self.client.connection_pool.release(connection)

    def start(self):
        command = [server_program(), *map(str, self.flags)]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        eventually(self._answers)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None, "Redis did not start"
        with suppress(redis.RedisError):
            return self("PING")
        return False

    __enter__ = start

    def __exit__(self, *_):
        self.kill()


class Relay:
    """Passes traffic to a server. After `lose_a_reply`, an append gets through and its reply does not."""

    def __init__(self, port):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._port = port
        self._to_lose = threading.Semaphore(0)
        self.lost = 0
        self.url = f"redis://127.0.0.1:{self._listener.getsockname()[1]}"

    def lose_a_reply(self):
        self._to_lose.release()

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._relay, args=self._listener.accept()[:1], daemon=True).start()

    def _relay(self, client):
        doomed = threading.Event()

        def forward(server):
            with suppress(OSError):
                while data := client.recv(65536):
                    if b"EVAL" in data and self._to_lose.acquire(blocking=False):
                        doomed.set()
                    server.sendall(data)
            with suppress(OSError):
                server.shutdown(socket.SHUT_RDWR)

        with client, suppress(OSError), socket.create_connection(("127.0.0.1", self._port)) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=forward, args=(server,), daemon=True).start()
            while (data := server.recv(65536)) and not doomed.is_set():
                client.sendall(data)
            self.lost += doomed.is_set()
            client.shutdown(socket.SHUT_RDWR)
