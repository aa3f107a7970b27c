"""The OpenAPI document's examples: for each operation, a request and its answer from a real service."""

from copy import deepcopy
from functools import cache
from pathlib import Path

import msgspec

from events.log.values import Json
from service.http.openapi.document import document

EXAMPLES = Path(__file__).with_name("examples.json")  # written by tests/formats/examples/evening.py
_ABOUT = "\n\nThe examples are of one evening's play. In their answers, lists and long texts are cut short."


@cache
def document_with_examples() -> Json:
    """The OpenAPI document as it is served."""
    examples = msgspec.json.decode(EXAMPLES.read_bytes())
    served = deepcopy(document())
    served["info"]["description"] += _ABOUT
    for operations in served["paths"].values():
        for operation in operations.values():
            if example := examples.get(operation["operationId"]):
                _add(example, operation)
    return served


def _add(example: Json, operation: Json) -> None:
    for parameter in operation["parameters"]:
        if parameter["name"] in example["parameters"]:
            parameter["example"] = example["parameters"][parameter["name"]]
    answer = operation["responses"].get(str(example["status"]))
    for part, body in (("request", operation.get("requestBody")), ("answer", answer)):
        if body and part in example:
            usual, *_ = body["content"].values()
            usual["example"] = example[part]
