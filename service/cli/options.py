"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from service.local.folder import DataFolder, default_folder

Command = TypeVar("Command", bound=Callable[..., Any])


def setting(flag: str, *names: str, **details: Any) -> Callable[[Command], Command]:
    """An option that can also be set in the environment: `--data-dir` as CLASHLOG_DATA_DIR."""
    variable = "CLASHLOG_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, *names, envvar=variable, show_envvar=True, **{"show_default": True, **details})


def data_dir(command: Command) -> Command:
    option: Callable[[Command], Command] = setting(
        "--data-dir",
        "folder",
        type=click.Path(file_okay=False, path_type=Path),
        default=default_folder,
        show_default="~/.local/share/clashlog",
        callback=lambda _context, _option, path: DataFolder(path),
        help="Holds the operator key and the private Redis.",
    )
    return option(command)


def redis_url(command: Command) -> Command:
    option: Callable[[Command], Command] = setting(
        "--redis-url", metavar="URL", help="A Redis of your own, in place of the private one."
    )
    return option(command)
