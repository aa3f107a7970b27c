"""Verifies an uploaded log before it is imported, and leaves its entries in a spool file.

A long log is verified in a process of its own, which runs this module. In a thread it would compete with
every command for the interpreter.
"""

import asyncio
import errno
import gzip
import os
import signal
import sys
import threading
import zlib
from asyncio.subprocess import PIPE
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

import msgspec
from msgspec import Struct

from events.log.files import export
from events.log.files.jsonlines import damaged, unzipped
from events.log.files.spool import Spool, write_spool
from events.log.values import COMBAT_ID_LENGTH, LOG_ID
from events.refusal import Illegal, Malformed, Refusal
from rules.verification import verify

MAX_BYTES = 128 * 2**20  # unzipped
SHORT_BYTES = 512 * 1024  # verified in less time than a process takes to start


class NoRoom(Refusal):
    """The service has too little memory or scratch space for this log."""


class _Refused(Struct):
    kind: str
    code: str
    detail: str


_KINDS = {kind.__name__: kind for kind in (Illegal, Malformed, NoRoom)}


async def check_upload(upload: IO[bytes], spool: IO[bytes]) -> export.Header:
    """The header of a sound, full log, whose entries are then in `spool`. Any other file is refused."""
    if _is_short(upload):
        return await asyncio.to_thread(_check, upload, spool)
    return await _check_in_a_process(upload, spool)


@contextmanager
def refusing_without_room() -> Iterator[None]:
    """Turn a lack of memory or of space for temporary files into a refusal that says so."""
    try:
        yield
    except MemoryError:
        raise _out_of_memory() from None
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise NoRoom("no_room", "The service's temporary folder (TMPDIR) has no room for this log.") from None


def _out_of_memory() -> NoRoom:
    return NoRoom("no_room", "The service has too little memory to verify this log.")


def _check(upload: IO[bytes], spool: IO[bytes]) -> export.Header:
    header, entries = export.stream(upload, MAX_BYTES)
    write_spool(entries, spool)
    report = verify(header, Spool(spool))
    if fault := report.checks.chain.fault:
        raise damaged(fault.line, fault.why)
    if report.withheld:
        raise Illegal("partial_log", "This is a seat's export. Only the game master's can be imported.")
    if fault := report.first_fault:
        raise Illegal("unsound_log", f"Line {fault.line}: {fault.why}")
    if not LOG_ID.fullmatch(header.combat):
        raise Illegal("bad_combat_id", f"Line 1: a combat's id is {COMBAT_ID_LENGTH} hexadecimal digits.")
    return header


def _is_short(upload: IO[bytes]) -> bool:
    if upload.seek(0, os.SEEK_END) > SHORT_BYTES:
        return False
    with suppress(gzip.BadGzipFile, EOFError, zlib.error):  # The check will say what is wrong.
        return len(unzipped(upload).read(SHORT_BYTES + 1)) <= SHORT_BYTES
    return True


async def _check_in_a_process(upload: IO[bytes], spool: IO[bytes]) -> export.Header:
    upload.flush()
    files = (upload.fileno(), spool.fileno())
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__, *map(str, files)),
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        pass_fds=files,
        stdin=PIPE,
        stdout=PIPE,
        start_new_session=True,  # Ctrl-C is for the worker to answer
    )
    assert process.stdin
    assert process.stdout
    try:
        output = await process.stdout.read()
        status = await process.wait()
    finally:
        process.stdin.close()
    if status == -signal.SIGKILL:  # as the kernel ends a process that is over a memory limit
        raise _out_of_memory()
    if status:
        raise RuntimeError(f"The process that verifies a log ended with status {status}.")
    header, refused = msgspec.json.decode(output, type=tuple[export.Header | None, _Refused | None])
    if refused:
        raise _KINDS[refused.kind](refused.code, refused.detail)
    assert header
    return header


def _exit_when_stdin_closes() -> None:
    """End this process once the worker gives up the request or dies, which closes standard input."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _main(upload_descriptor: int, spool_descriptor: int) -> None:
    threading.Thread(target=_exit_when_stdin_closes, daemon=True).start()
    header = refused = None
    try:
        with (
            refusing_without_room(),
            os.fdopen(upload_descriptor, "rb") as upload,
            os.fdopen(spool_descriptor, "r+b") as spool,
        ):
            header = _check(upload, spool)
    except (Illegal, Malformed, NoRoom) as refusal:
        refused = _Refused(type(refusal).__name__, refusal.code, refusal.detail)
    sys.stdout.buffer.write(msgspec.json.encode((header, refused)))


if __name__ == "__main__":
    _main(*map(int, sys.argv[1:]))
