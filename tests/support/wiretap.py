"""A relay in front of the service that keeps every byte sent back through it, the live feed included."""

import socket
import threading
from contextlib import suppress
from typing import Self


class Wiretap:
    def __init__(self, port: int) -> None:
        self._port = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = [self._listener]
        self._answers: list[bytearray] = []
        self.is_cut = False  # while it is, bytes vanish both ways and nobody is told, as when Wi-Fi drops
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"

    @property
    def heard(self) -> str:
        return b"\n".join(self._answers).decode(errors="replace")

    def __enter__(self) -> Self:
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                browser, _ = self._listener.accept()
                service = socket.create_connection(("127.0.0.1", self._port))
                self._sockets += browser, service
                self._answers.append(bytearray())
                for way in (browser, service, bytearray()), (service, browser, self._answers[-1]):
                    threading.Thread(target=self._relay, args=way, daemon=True).start()

    def _relay(self, source: socket.socket, sink: socket.socket, kept: bytearray) -> None:
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            is_lost = False
            while chunk := source.recv(65536):
                if is_lost := is_lost or self.is_cut:
                    continue
                kept += chunk
                sink.sendall(chunk)
            sink.shutdown(socket.SHUT_WR)
