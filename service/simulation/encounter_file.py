"""An encounter as people save it: JSON, YAML or TOML, in any Unicode encoding, with any line ends."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import yaml

from events.commands import Encounter
from events.reading import read
from events.refusal import Malformed, Refusal
from events.text import encoding_of
from service.simulation.advice import advised

MOST_BYTES = 2**20

_FORMATS = {".json": "JSON", ".yaml": "YAML", ".yml": "YAML", ".toml": "TOML"}
_TOML_LINE = re.compile(r"^\s*(\[\[?[\w.]+\]\]?|[\w.]+\s*=)", re.MULTILINE)
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_STEP = re.compile(r"\[(\d+)\]|([^.[]+)")
# By what the parser says of them.
_YAML_SLIPS = {
    "\\t": "Indent with spaces, not tabs.",
    "mapping values": "Here or just above, a colon lacks its space, or a text with a colon its quotes.",
    "<block end>": "Check its indentation.",
    "another document": "Remove the `---`: a file holds one encounter.",
}


class EncounterFile:
    """Every refusal that comes from it, or from inside `blamed`, names the file and the place."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self._text = self._format = ""
        self._fields: dict[str, Any] = {}
        with self.blamed():
            self._text = _text_of(data)
            self._format = _FORMATS.get(Path(name).suffix.lower()) or _format_of(self._text)
            self._fields = self._parse()
            self.encounter = read(self._fields, Encounter)

    @classmethod
    def load(cls, path: Path) -> "EncounterFile":
        try:
            with path.open("rb") as file:
                return cls(str(path), file.read(MOST_BYTES + 1))
        except OSError as error:
            raise Malformed("unreadable_file", f"{path}: {error.strerror}.") from None

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            line = self._line_of(refusal.field) if refusal.field and self._format != "TOML" else None
            place = ", ".join(filter(None, (self.name, f"line {line}" if line else None, refusal.field)))
            detail = advised(refusal, Encounter, self._fields.get("ruleset"))
            raise Malformed(refusal.code, f"{place}: {detail}", rule=refusal.rule) from None

    def _parse(self) -> Any:
        try:
            value = {"JSON": _json, "YAML": read_yaml, "TOML": _toml}[self._format](self._text)
        except RecursionError:
            raise _unreadable(f"The {self._format} is nested too deeply.") from None
        if not isinstance(value, dict):
            raise _unreadable("An encounter is an object with a `ruleset` and `combatants`.")
        return value

    def _line_of(self, field: str) -> int | None:
        """The line of as much of the path as the file has. JSON is near enough to YAML for this."""
        line = None
        with suppress(yaml.YAMLError, RecursionError):
            node = yaml.compose(self._text.expandtabs(1), _Loader)
            for index, name in _STEP.findall(field):
                if isinstance(node, yaml.SequenceNode) and index and int(index) < len(node.value):
                    marked = node = node.value[int(index)]
                elif isinstance(node, yaml.MappingNode) and (
                    pairs := [pair for pair in node.value if pair[0].value == name]
                ):
                    marked, node = pairs[0]
                else:
                    break
                line = marked.start_mark.line + 1
        return line


def _unreadable(detail: str) -> Malformed:
    return Malformed("unreadable_file", detail)


def _text_of(data: bytes) -> str:
    if len(data) > MOST_BYTES:
        raise _unreadable(f"An encounter file is at most {MOST_BYTES:,} bytes long.")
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
        return json.loads(text, object_pairs_hook=_without_repeats, parse_float=_number)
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


def _number(text: str) -> float:
    """A spreadsheet writes 12 as 12.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _toml(text: str) -> Any:
    try:
        return tomllib.loads(text, parse_float=_number)
    except ValueError as error:
        raise _unreadable(f"This is not TOML: {error}.") from None


class _Loader(yaml.SafeLoader):
    """Without the surprises of YAML 1.1: a repeated key that wins silently, 012 as ten, a name as a date."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise _unreadable(
                        f"Line {key.start_mark.line + 1}: `{key.value}` stands twice. Keep one."
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def _decimal(loader: _Loader, node: yaml.ScalarNode) -> int | str:
    return int(node.value) if re.fullmatch(r"[-+]?[0-9]{1,20}", node.value) else str(node.value)


def _fraction(loader: _Loader, node: yaml.ScalarNode) -> float:
    return _number(str(loader.construct_yaml_float(node)))


def _as_typed(loader: _Loader, node: yaml.ScalarNode) -> str:
    return str(node.value)


_Loader.add_constructor("tag:yaml.org,2002:int", _decimal)
_Loader.add_constructor("tag:yaml.org,2002:float", _fraction)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", _as_typed)


def read_yaml(text: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        place = f"Line {error.problem_mark.line + 1}" if error.problem_mark else "This"
        hint = next((f" {hint}" for words, hint in _YAML_SLIPS.items() if words in str(error.problem)), "")
        raise _unreadable(f"{place} is not YAML: {error.problem}.{hint}") from None
    except (yaml.YAMLError, ValueError, LookupError) as error:
        raise _unreadable(f"This is not YAML: {str(error).splitlines()[0]}.") from None
