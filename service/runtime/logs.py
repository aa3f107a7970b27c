"""Logging to standard error, a line for each entry: JSON for a collector, or plain on a terminal."""

import json
import logging
import sys
from datetime import UTC, datetime

import msgspec
import structlog
from structlog.typing import EventDict, WrappedLogger

LEVELS = ("debug", "info", "warning", "error")

_encode = msgspec.json.Encoder(enc_hook=str).encode


def configure(level: str = "info") -> None:
    """Set up logging in this process. Libraries' warnings and errors come out in the same form."""
    readable = sys.stderr.isatty()
    structlog.configure(
        processors=_readable() if readable else [_json_line],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=(
            structlog.WriteLoggerFactory(sys.stderr)
            if readable
            else structlog.BytesLoggerFactory(sys.stderr.buffer)
        ),
        cache_logger_on_first_use=True,
    )
    logging.basicConfig(handlers=[_ToStructlog()], level=logging.WARNING, force=True)


def _json_line(logger: WrappedLogger, level: str, entry: EventDict) -> bytes:
    """An entry as timestamped JSON. It is one processor and not several, as it runs for every request."""
    if "exc_info" in entry:
        entry = structlog.processors.format_exc_info(logger, level, entry)
    line = {"time": datetime.now(UTC), "level": level, **entry}
    try:
        return _encode(line)
    except UnicodeEncodeError:  # A lone surrogate, which only an escape can carry.
        return json.dumps(line, default=str).encode()


def _readable() -> list[structlog.typing.Processor]:
    return [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper("%H:%M:%S", utc=False),
        # Quoting disarms escape codes in callers' text; a plain traceback shows no locals, and so no token.
        structlog.dev.ConsoleRenderer(
            repr_native_str=True,
            exception_formatter=structlog.dev.plain_traceback,
            sort_keys=False,
            pad_event_to=0,
        ),
    ]


class _ToStructlog(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        trace = {"exc_info": record.exc_info} if record.exc_info else {}
        logger = structlog.get_logger()
        write = logger.error if record.levelno >= logging.ERROR else logger.warning
        write(record.getMessage().strip(), source=record.name, **trace)
