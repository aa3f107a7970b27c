"""Reading an encounter file: JSON, YAML or TOML, in any Unicode encoding, with any line ends."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from events.log.commands import Encounter
from events.reading import read
from events.refusal import Malformed, Refusal
from events.text import encoding_of
from service.simulation.advice import detail_with_hint
from service.simulation.coercion import coerced
from service.simulation.yaml_text import line_of, read_yaml

MAX_BYTES = 2**20

_FORMATS = {".json": "JSON", ".yaml": "YAML", ".yml": "YAML", ".toml": "TOML"}
_TOML_LINE = re.compile(r"^\s*(\[\[?[\w.]+\]\]?|[\w.]+\s*=)", re.MULTILINE)
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)


class EncounterFile:
    """A parsed encounter file. Its refusals name the file and the place in it."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self._text = self._format = ""
        self._fields: dict[str, Any] = {}
        with self.locating_errors():
            self._text = _text_of(data)
            self._format = _FORMATS.get(Path(name).suffix.lower()) or _format_of(self._text)
            self._fields = self._parse()
            self.encounter = read(coerced(self._fields, Encounter, self._fields.get("ruleset")), Encounter)

    @classmethod
    def load(cls, path: Path) -> "EncounterFile":
        try:
            with path.open("rb") as file:
                return cls(str(path), file.read(MAX_BYTES + 1))
        except OSError as error:
            raise Malformed("unreadable_file", f"{path}: {error.strerror}.") from None

    @contextmanager
    def locating_errors(self) -> Iterator[None]:
        """Add the file's name, the line and a hint to any refusal that is raised inside."""
        try:
            yield
        except Refusal as refusal:
            line = line_of(self._text, refusal.field) if refusal.field and self._format != "TOML" else None
            place = ", ".join(filter(None, (self.name, f"line {line}" if line else None, refusal.field)))
            detail = detail_with_hint(refusal, Encounter, self._fields.get("ruleset"))
            raise Malformed(refusal.code, f"{place}: {detail}", rule=refusal.rule) from None

    def _parse(self) -> Any:
        try:
            value = {"JSON": _json, "YAML": read_yaml, "TOML": _toml}[self._format](self._text)
        except RecursionError:
            raise _unreadable(f"The {self._format} is nested too deeply.") from None
        if not isinstance(value, dict):
            raise _unreadable("An encounter is an object with a `ruleset` and `combatants`.")
        return value


def _unreadable(detail: str) -> Malformed:
    return Malformed("unreadable_file", detail)


def _text_of(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise _unreadable(f"An encounter file is at most {MAX_BYTES:,} bytes long.")
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        raise _unreadable(f"Line {line} is not {error.encoding.upper()}. Save the file as UTF-8.") from None
    if not text.strip():
        raise _unreadable("The file is empty.")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return _FENCE.sub("", text).replace("\xa0", " ")  # as copied from a web page


def _format_of(text: str) -> str:
    if text.lstrip().startswith("{"):
        return "JSON"
    return "TOML" if _TOML_LINE.search(text) else "YAML"


def _json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        rest = text[error.pos :].lstrip(",").lstrip()[:1]
        hint = ""
        if rest in ("/", "#"):
            hint = " JSON has no comments; YAML and TOML do."
        elif rest in ("}", "]") and "," in text[: error.pos + 1].rstrip("}] \n\t")[-1:]:
            hint = " Remove the comma after the last item."
        elif rest in ("'", "“", "”", "‘", "’"):
            hint = ' Use straight double quotes (").'
        problem = error.msg.removesuffix(" at")
        raise _unreadable(
            f"Line {error.lineno}, column {error.colno} is not JSON: {problem}.{hint}"
        ) from None
    except ValueError:
        raise _unreadable("A number has too many digits.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise _unreadable(f"`{key}` stands twice in one object. Keep one.")
        members[key] = value
    return members


def _toml(text: str) -> Any:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise _unreadable(f"This is not TOML: {error}.") from None
