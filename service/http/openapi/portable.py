"""msgspec's JSON Schemas, with the same meaning, in a form that the tools of other languages accept."""

from inspect import cleandoc
from typing import Any

# Python's `$` also matches before a last newline, and this forbids that. In JSON Schema, `$` alone does.
_NO_LAST_NEWLINE = r"(?!\n)"


def portable(schema: Any) -> Any:
    """A copy of a schema, or of anything that holds schemas, that generators accept."""
    if isinstance(schema, list):
        return [portable(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    copy = {key: portable(value) for key, value in schema.items()}
    if isinstance(pattern := copy.get("pattern"), str):
        copy["pattern"] = pattern.removesuffix(_NO_LAST_NEWLINE)  # Go and Rust have no look-ahead
    if isinstance(description := copy.get("description"), str):
        copy["description"] = cleandoc(description)  # docstrings keep their indentation until Python 3.13
    if copy.get("items") is False:
        del copy["items"]  # a tuple's `maxItems` says the same
    return copy
