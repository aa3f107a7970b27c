"""How a long command shows its progress: a bar on standard error, only if that is a terminal."""

import sys
from collections.abc import Iterator, Sequence
from typing import Self, TypeVar

import click
from rich import progress as rich
from rich.console import Console
from rich.text import Text

T = TypeVar("T")


class _Count(rich.ProgressColumn):
    """The steps taken and the total, as far as they are known."""

    def render(self, task: rich.Task) -> Text:
        if task.total is not None:
            return Text(f"{task.completed:,.0f} of {task.total:,.0f}")
        return Text(f"{task.completed:,.0f}" if task.completed else "")


class ProgressBar:
    """A bar that is shown during a `with` block, and then erased. Without a `total` it pulses."""

    def __init__(self, title: str, total: int | None = None) -> None:
        console = Console(stderr=True)
        self._display = rich.Progress(
            rich.TextColumn("{task.description}", markup=False),
            rich.BarColumn(),
            _Count(),
            rich.TimeElapsedColumn(),
            console=console,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            # rich alone would draw into a pipe wherever FORCE_COLOR is set.
            disable=not (sys.stderr.isatty() and console.is_interactive),
        )
        self._task = self._display.add_task(title, total=total)

    def __enter__(self) -> Self:
        self._display.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._display.stop()

    def update(self, done: int, total: int | None = None) -> None:
        """Show that `done` steps have been taken, of `total` if that is new."""
        self._display.update(self._task, completed=done, total=total)

    def begin(self, title: str, total: int | None = None) -> None:
        """Start again from nothing, for the next stage of the work."""
        self._display.remove_task(self._task)
        self._task = self._display.add_task(title, total=total)

    def track(self, items: Sequence[T]) -> Iterator[T]:
        """The items, each of which is one step."""
        for done, item in enumerate(items):
            self.update(done, len(items))
            yield item
        self.update(len(items))

    def echo(self, line: str, *, err: bool = False) -> None:
        """Print a line as `click.echo` does, with the bar out of its way."""
        self._display.stop()
        click.echo(line, err=err)
        self._display.start()
