"""One worker's line to its calculator process, which is started when it is first needed."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from itertools import count

import msgspec

from events.log.values import Json
from events.refusal import Illegal
from service.dice.messages import Question, Reply
from service.runtime.overload import TooLarge, TooMany
from service.runtime.services import Services

MAX_PENDING = 32
MAX_VALUES_BYTES = 64 * 1024
_MAX_LINE_BYTES = 32 * 2**20  # far more than the budget lets the odds come to


class CalculatorClient:
    """Asks for odds without blocking. Past `MAX_PENDING` open questions it refuses more."""

    def __init__(self, services: Services) -> None:
        self._numbers = count()
        self._pending: dict[int, asyncio.Future[Reply]] = {}
        self._starting = asyncio.Lock()
        self._running: tuple[Process, asyncio.Task[None]] | None = None
        services.on_shutdown.push_async_callback(self._close)

    async def odds(self, expression: str, values: Json) -> msgspec.Raw:
        """The `DiceOdds` of an expression, as JSON."""
        if len(encoded := msgspec.json.encode(values)) > MAX_VALUES_BYTES:
            raise TooLarge("too_large", f"`values` may have {MAX_VALUES_BYTES:,} bytes.", field="values")
        reply = await self._ask(Question(next(self._numbers), expression, msgspec.Raw(encoded)))
        match reply.verdict:
            case "odds":
                return reply.odds
            case "busy":
                raise TooMany("too_many_questions", "Too many odds are being worked out. Try again shortly.")
            case "failed":
                raise RuntimeError(reply.detail)
        raise Illegal(reply.verdict, reply.detail, field="expression")

    async def _ask(self, question: Question) -> Reply:
        process = await self.process()
        if len(self._pending) >= MAX_PENDING:
            return Reply(question.number, "busy")
        assert process.stdin
        reply: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        self._pending[question.number] = reply
        process.stdin.write(msgspec.json.encode(question) + b"\n")
        return await asyncio.shield(reply)  # a caller who hangs up frees no place before the work is done

    async def process(self) -> Process:
        """The calculator process. It is started if it is not running."""
        async with self._starting:
            if self._running is None or self._running[1].done():
                process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", "-m", "service.dice.calculator"),
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                    stdin=PIPE,
                    stdout=PIPE,
                    limit=_MAX_LINE_BYTES,
                    start_new_session=True,  # Ctrl-C is for the worker to answer
                )
                self._running = process, asyncio.create_task(self._read_replies(process))
            return self._running[0]

    async def _read_replies(self, process: Process) -> None:
        assert process.stdout
        try:
            async for line in process.stdout:
                if line.endswith(b"\n"):  # else it was cut off by the process's death
                    reply = msgspec.json.decode(line, type=Reply)
                    self._pending.pop(reply.number).set_result(reply)
        finally:
            while self._pending:
                number, waiter = self._pending.popitem()
                waiter.set_result(Reply(number, "failed", "The calculator of odds ended before it replied."))

    async def _close(self) -> None:
        if self._running:
            process, reading = self._running
            with suppress(ProcessLookupError):
                process.kill()
            await asyncio.gather(process.wait(), reading)
