"""Looking at the processes that a service started."""

import subprocess
from typing import NamedTuple


class Process(NamedTuple):
    pid: int
    parent: int
    command: str


def running() -> list[Process]:
    listing = subprocess.check_output(
        ["ps", "-ww", "-Ao", "pid=,ppid=,stat=,args="], text=True, errors="replace"
    )
    rows = (line.split(maxsplit=3) for line in listing.splitlines())
    return [Process(int(pid), int(parent), args) for pid, parent, state, args in rows if state[0] != "Z"]


def descendants(pid: int) -> list[Process]:
    everyone, family = running(), []
    parents = {pid}
    while children := [process for process in everyone if process.parent in parents]:
        family += children
        parents = {child.pid for child in children}
    return family


def all_ended(processes: list[Process]) -> bool:
    return not {process.pid for process in processes} & {process.pid for process in running()}
