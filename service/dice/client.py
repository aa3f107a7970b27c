"""One worker's line to its calculator process, which is started when it is first needed."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress

import msgspec

from rules.dice.language import Expression, TooCostly
from service.dice.messages import Question, Reply
from service.runtime.overload import TooMany
from service.runtime.services import Services

MAX_WAITING = 8
MAX_WAIT = 0.5  # seconds
_MAX_LINE_BYTES = 32 * 2**20  # far more than the budget lets the odds come to


class CalculatorClient:
    """Asks for odds without blocking, one question at a time."""

    def __init__(self, services: Services) -> None:
        self._waiting = 0
        self._starting, self._turn = asyncio.Lock(), asyncio.Lock()
        self._process: Process | None = None
        services.on_shutdown.push_async_callback(self._close)

    async def odds(self, expression: Expression) -> msgspec.Raw:
        """The `DiceOdds` of an expression, as JSON. Raises `TooCostly`, or `TooMany` if it is busy."""
        await self._wait_for_turn()
        # If the caller hangs up, the reply must still be read before the next question is put.
        reply = await asyncio.shield(self._ask(Question(str(expression), expression.label)))
        if reply.too_costly:
            raise TooCostly(reply.too_costly)
        return reply.odds

    async def _wait_for_turn(self) -> None:
        if self._waiting < MAX_WAITING:
            self._waiting += 1
            try:
                await asyncio.shield(self.process())  # its start does not count as waiting
                with suppress(TimeoutError):
                    async with asyncio.timeout(MAX_WAIT):
                        await self._turn.acquire()
                    return
            finally:
                self._waiting -= 1
        raise TooMany("too_many_questions", "Too many odds are being worked out. Try again shortly.")

    async def _ask(self, question: Question) -> Reply:
        try:
            process = await self.process()
            assert process.stdin
            process.stdin.write(msgspec.json.encode(question) + b"\n")
            return msgspec.json.decode(await _line_from(process), type=Reply)
        finally:
            self._turn.release()

    async def process(self) -> Process:
        """The calculator process. It is started if it is not running."""
        async with self._starting:
            if self._process is None or self._process.returncode is not None:
                self._process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", "-m", "service.dice.calculator"),
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                    stdin=PIPE,
                    stdout=PIPE,
                    limit=_MAX_LINE_BYTES,
                    start_new_session=True,  # Ctrl-C is for the worker to answer
                )
                await _line_from(self._process)
            return self._process

    async def _close(self) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
            await self._process.wait()


async def _line_from(process: Process) -> bytes:
    assert process.stdout
    line = await process.stdout.readline()
    if not line.endswith(b"\n"):
        raise RuntimeError(f"The calculator of odds ended with status {await process.wait()}.")
    return line
