"""Early notice that the server is about to stop.

ASGI tells an application only after every request has ended, and a live feed never ends by itself.
"""

import asyncio
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from types import FrameType

Handler = Callable[[int, FrameType | None], object]


@contextmanager
def set_on_stop_signal(stopping: asyncio.Event) -> Iterator[None]:
    """Set the event when the server gets SIGINT or SIGTERM. Its own handlers still run."""
    loop = asyncio.get_running_loop()

    def announce(server_handler: Handler, number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(stopping.set)
        server_handler(number, frame)

    with ExitStack() as restore:
        for number in (signal.SIGINT, signal.SIGTERM):
            server_handler = signal.getsignal(number)
            if callable(server_handler) and threading.current_thread() is threading.main_thread():
                signal.signal(number, partial(announce, server_handler))
                restore.callback(signal.signal, number, server_handler)
        yield
