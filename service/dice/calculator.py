"""The process that works out odds. It reads questions and writes replies, a line each, until its input ends.

Every question first gets a small budget. One that needs more waits for a second thread, so that costly
expressions do not delay the usual ones.
"""

import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from queue import Full, Queue

import msgspec

from rules.dice.language import MAX_WORK, DiceError, Expression, TooCostly, Unfinished, odds, parse
from service.dice.messages import DiceOdds, Question, Reply, TotalChance

QUICK_WORK = 12_000  # steps: enough for 8d6! and its like
MAX_WAITING = 8
MAX_WAIT = 0.5  # seconds
NICENESS = 5  # play comes first, but a busy machine must not starve this

_output = threading.Lock()


def main() -> None:
    os.nice(NICENESS)
    sys.setswitchinterval(0.001)  # so that the second thread soon gives way
    waiting: Queue[tuple[float, Question]] = Queue(MAX_WAITING)
    threading.Thread(target=_answer_costly, args=(waiting,), daemon=True).start()
    for line in sys.stdin.buffer:
        question = msgspec.json.decode(line, type=Question)
        try:
            _send(_reply(question, QUICK_WORK))
        except Unfinished:
            try:
                waiting.put_nowait((time.monotonic(), question))
            except Full:
                _send(Reply(question.number, "busy"))
    os._exit(0)  # without waiting for the other thread's output


def _answer_costly(waiting: Queue[tuple[float, Question]]) -> None:
    while True:
        since, question = waiting.get()
        late = time.monotonic() - since > MAX_WAIT
        _send(Reply(question.number, "busy") if late else _reply(question, MAX_WORK))


def _reply(question: Question, work: int) -> Reply:
    """The reply to a question. Raises `Unfinished` if more `work` might give the odds."""
    try:
        expression = parse(question.expression, msgspec.json.decode(question.values))
        return _reply_maker(expression, work)(question.number)
    except Unfinished:
        raise
    except DiceError as error:
        return Reply(question.number, "bad_expression", str(error))
    except Exception:  # one bad question must not leave the others unanswered
        return Reply(question.number, "failed", traceback.format_exc())


@lru_cache(maxsize=16)
def _reply_maker(expression: Expression, work: int) -> Callable[[int], Reply]:
    try:
        found = odds(expression, work)
    except TooCostly as error:
        return partial(Reply, verdict="too_costly", detail=f"{error} It can still be rolled.")
    answer = DiceOdds(
        expression=str(expression),
        label=expression.label,
        min=found.min,
        max=found.max,
        mean=float(found.mean),
        mean_exact=str(found.mean),
        outcomes=[TotalChance(total, str(it), float(it)) for total, it in found.outcomes.items()],
        rest=float(found.rest),
        rest_exact=str(found.rest),
        inexact=not found.exact,
    )
    return partial(Reply, verdict="odds", odds=msgspec.Raw(msgspec.json.encode(answer)))


def _send(reply: Reply) -> None:
    with _output, suppress(BrokenPipeError):
        sys.stdout.buffer.write(msgspec.json.encode(reply) + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
