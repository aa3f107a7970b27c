"""The process that works out costly odds. It writes an empty line once ready, then a reply to each line."""

import os
import sys
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import msgspec

from rules.dice.language import MAX_WORK, TooCostly, parse
from service.dice.answers import odds_of
from service.dice.messages import Question, Reply

NICENESS = 5  # play comes first, but a busy machine must not starve this


def main() -> None:
    os.nice(NICENESS)
    with suppress(BrokenPipeError):
        _send(b"")
        for line in sys.stdin.buffer:
            _send(msgspec.json.encode(_reply(msgspec.json.decode(line, type=Question))))


@lru_cache(maxsize=16)
def _reply(question: Question) -> Reply:
    expression = replace(parse(question.expression), label=question.label)
    try:
        return Reply(odds=msgspec.Raw(msgspec.json.encode(odds_of(expression, MAX_WORK))))
    except TooCostly as error:
        return Reply(too_costly=str(error))


def _send(line: bytes) -> None:
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
