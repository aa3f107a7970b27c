"""Options that several commands share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from service.local.folder import DataFolder, default_folder

Command = Callable[..., Any]


def setting(flag: str, *names: str, **details: Any) -> Callable[[Command], Command]:
    """An option that can also be set in the environment: `--data-dir` as CLASHLOG_DATA_DIR."""
    variable = "CLASHLOG_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, *names, envvar=variable, show_envvar=True, **{"show_default": True, **details})


data_dir = setting(
    "--data-dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default=default_folder,
    show_default="~/.local/share/clashlog",
    callback=lambda _context, _option, path: DataFolder(path),
    help="Holds the operator key and the private Redis.",
)
redis_url = setting("--redis-url", metavar="URL", help="A Redis of your own, in place of the private one.")
redis_cluster = setting("--redis-cluster", is_flag=True, help="The URL names one node of a Redis Cluster.")
url = setting("--url", default="http://127.0.0.1:8000", help="Where the service is running.")


def combat_id(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{20}", text):
        raise ValueError("A combat's id is 20 hexadecimal digits.")
    return text
