"""Each operation's examples, against its schemas and against the service."""

import json

import pytest
from jsonschema import Draft202012Validator

from service.http.openapi.document import document
from service.http.openapi.examples import EXAMPLES
from tests.formats.examples import evening
from tests.formats.examples.recorder import OPERATIONS
from tests.support.combat import ok

RECORD = "run `python -m tests.formats.examples.evening`"
KEPT = json.loads(EXAMPLES.read_bytes())


def faults(value, schema):
    validator = Draft202012Validator(schema | {"components": document()["components"]})
    return [f"{error.json_path}: {error.message[-200:]}" for error in validator.iter_errors(value)]


def shape(value, path=""):
    """The path and type of each part of a value. Ids, hashes and times differ from evening to evening."""
    if isinstance(value, dict):
        return {it for key, part in value.items() for it in shape(part, f"{path}.{key}")}
    if isinstance(value, list):
        return {it for part in value for it in shape(part, f"{path}[]")}
    return {f"{path}: {type(value).__name__}"}


def test_every_operation_has_an_example():
    assert KEPT.keys() ^ OPERATIONS.keys() == set(), (
        f"Call each operation, and no other, in tests/formats/examples/evening.py. Then {RECORD}."
    )


def test_the_published_examples_match_their_schemas(api):
    found = {}
    for operations in ok(api.get("/openapi.json"))["paths"].values():
        for operation in (it for it in operations.values() if it["operationId"] in KEPT):
            answer = operation["responses"][str(KEPT[operation["operationId"]]["status"])]
            bodies = [answer, *filter(None, [operation.get("requestBody")])]
            parts = [next(iter(body["content"].values())) for body in bodies]
            parts += [it for it in operation["parameters"] if it.get("required") or "example" in it]
            if wrong := [fault for it in parts for fault in faults(it["example"], it["schema"])]:
                found[operation["operationId"]] = wrong
    assert found == {}, f"If the schemas have changed, {RECORD}."


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return evening.play(tmp_path_factory.mktemp("evening"))


def test_the_service_takes_and_gives_all_that_the_examples_show(played):
    fresh = played.examples()
    outdated = {id: shape(kept) - shape(fresh.get(id)) for id, kept in KEPT.items()}
    assert {id: parts for id, parts in outdated.items() if parts} == {}, f"If that is intended, {RECORD}."


def test_every_whole_answer_of_the_evening_matches_its_schema(played):
    for id, exchange in played.exchanges.items():
        _, _, operation = OPERATIONS[id]
        content, *_ = operation["responses"][str(exchange["status"])]["content"].values()
        assert faults(exchange["answer"], content["schema"]) == [], id
