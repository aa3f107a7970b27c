"""The operator's keys: from the environment, or else made once and kept in the data folder."""

import os
import re
import secrets

from service.runtime.local import Unready
from service.runtime.local.folder import DataFolder, replacing

VARIABLE = "CLASHLOG_API_KEY"


def from_environment() -> tuple[str, ...]:
    """The keys in `CLASHLOG_API_KEY`, the current one first. Empty if it is not set."""
    given = os.environ.get(VARIABLE, "")
    return _parse(given, VARIABLE) if given else ()


def kept_in(folder: DataFolder) -> tuple[str, ...]:
    """The folder's keys, the current one first. A folder that has none is given one."""
    if not folder.key_file.exists():
        keep(folder, (new_key(),))
    return _parse(folder.key_file.read_text("utf-8-sig", errors="replace"), str(folder.key_file))


def keep(folder: DataFolder, keys: tuple[str, ...]) -> None:
    """Replace the folder's keys with these."""
    folder.create()
    with replacing(folder.key_file) as file:
        file.write("".join(f"{key}\n" for key in keys).encode())


def new_key() -> str:
    return secrets.token_hex(24)


def _parse(text: str, source: str) -> tuple[str, ...]:
    keys = tuple(key.strip() for key in re.split(r"[,\n]", text) if key.strip())
    if not keys:
        raise Unready("bad_operator_key", f"{source} holds no operator key.")
    if not all(re.fullmatch(r"[!-~]+", key) for key in keys):
        raise Unready("bad_operator_key", f"An operator key in {source} is not plain ASCII without spaces.")
    return keys
