"""YAML 1.2 as plain data, with errors that name the line and the likely slip."""

import re
import warnings
from contextlib import suppress
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import DuplicateKeyError, SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, SequenceNode

from events.names import one_line
from events.refusal import Malformed

_STEP = re.compile(r"\[(\d+)\]|([^.[]+)")
_REPEATED = re.compile(r'duplicate key "(.*?)" with value', re.DOTALL)
# By what the parser says of them.
_SLIPS = {
    "\\t": "Indent with spaces, not tabs.",
    "mapping values": "Here or just above, a colon lacks its space, or a text with a colon its quotes.",
    "<block end>": "Check its indentation.",
    "another document": "Remove the `---`: a file holds one encounter.",
}


class _Constructor(SafeConstructor):
    """Leaves a date as text. YAML 1.2 has no dates, but ruamel.yaml reads them."""


_Constructor.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_yaml_str)


def read_yaml(text: str) -> Any:
    """The data in a YAML document, or a refusal that names the line."""
    reader = YAML(typ="safe", pure=True)
    reader.Constructor = _Constructor
    try:
        with warnings.catch_warnings(action="ignore"):  # such as for an anchor that is defined again
            return reader.load(text)
    except MarkedYAMLError as error:
        place = f"Line {error.problem_mark.line + 1}" if error.problem_mark else "This"
        if isinstance(error, DuplicateKeyError) and (key := _REPEATED.search(error.problem)):
            raise _unreadable(f"{place}: `{key[1]}` stands twice. Keep one.") from None
        hint = next((f" {hint}" for words, hint in _SLIPS.items() if words in str(error.problem)), "")
        raise _unreadable(f"{place} is not YAML: {error.problem}.{hint}") from None
    except RecursionError:
        raise _unreadable("The YAML is nested too deeply.") from None
    except (YAMLError, ValueError, LookupError, TypeError, AssertionError) as error:
        raise _unreadable(f"This is not YAML: {one_line(str(error))}.") from None


def line_of(text: str, field: str) -> int | None:
    """The line number of a field's path, as far as the text has it. It works on JSON too."""
    line = None
    with suppress(YAMLError, RecursionError), warnings.catch_warnings(action="ignore"):
        node = YAML(typ="safe", pure=True).compose(text.expandtabs(1))
        for index, name in _STEP.findall(field):
            if isinstance(node, SequenceNode) and index and int(index) < len(node.value):
                marked = node = node.value[int(index)]
            elif isinstance(node, MappingNode) and (
                pairs := [it for it in node.value if it[0].value == name]
            ):
                marked, node = pairs[0]
            else:
                break
            line = marked.start_mark.line + 1
    return line


def _unreadable(detail: str) -> Malformed:
    return Malformed("unreadable_file", detail)
