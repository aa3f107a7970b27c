"""The OpenAPI document as the tools of other languages read it."""

import re
import subprocess
import sys
from collections import Counter
from http import HTTPStatus
from importlib import import_module
from inspect import cleandoc

import pytest

from service.http.openapi.document import document
from tests.support.combat import ok, refused


def texts(schema, keyword):
    """The text of a keyword, wherever it is used."""
    if isinstance(schema, dict):
        if isinstance(schema.get(keyword), str):
            yield schema[keyword]
        schema = list(schema.values())
    if isinstance(schema, list):
        for part in schema:
            yield from texts(part, keyword)


@pytest.fixture
def published(api):
    return [document(), *(ok(api.get(f"/v1/rulesets/{game}"))["schemas"] for game in ("malleus", "freeform"))]


def test_no_pattern_needs_more_than_go_and_rust_have(published):
    patterns = set(texts(published, "pattern"))
    assert r"^[^\x00-\x20/\\?#%]+$" in patterns
    assert [it for it in patterns if re.search(r"\(\?(<?[=!]|P=)|\\[1-9AZ]", it)] == []


def test_an_id_still_may_not_end_with_a_newline(api):
    body = {"ruleset": "malleus", "combatants": [{"id": "astrid\n", "side": "red"}]}
    assert refused(api.post("/v1/combats", json=body), 400)["field"] == "combatants[0].id"


def test_no_two_schemas_share_a_title():
    titles = Counter(texts(document()["components"], "title"))
    assert [title for title, count in titles.items() if count > 1] == []


def test_no_text_depends_on_the_version_of_python(published):
    """Python 3.13 takes the indentation out of docstrings, and renames some statuses."""
    assert [text for text in texts(published, "description") if text != cleandoc(text)] == []
    answers = document()["paths"]["/v1/combats"]["post"]["responses"]
    assert answers["413"]["description"] == "Request Entity Too Large"
    assert answers["422"]["description"] == "Unprocessable Entity"


def test_an_export_comes_as_plain_bytes_to_whoever_asks(api):
    path = f"/v1/combats/{ok(api.post('/v1/combats', json={'ruleset': 'malleus'}))['id']}/export"
    usual, plain = api.get(path), api.get(path, headers={"Accept": "application/octet-stream"})
    assert usual.headers["Content-Type"] == "application/x-ndjson"
    assert (plain.headers["Content-Type"], plain.content) == ("application/octet-stream", usual.content)


@pytest.fixture
def generated(service, tmp_path, monkeypatch):
    """The package that openapi-python-client makes of the running service's document."""
    # The hooks only format the code, and the default name is that of our own client.
    (tmp_path / "config.yaml").write_text("{post_hooks: [], package_name_override: generated_client}")
    with service.client() as api:
        (tmp_path / "openapi.json").write_bytes(api.get("/openapi.json").content)
    command = [sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning"]
    command += ["--path", "openapi.json", "--config", "config.yaml", "--meta", "none"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    monkeypatch.syspath_prepend(tmp_path)
    return import_module("generated_client")


def test_a_generated_client_plays_a_fight(service, generated):
    models = import_module("generated_client.models")

    def signed_in(token):
        return generated.AuthenticatedClient(service.url, token, httpx_args={"trust_env": False})

    def call(client, operation, *path, **arguments):
        module = import_module(f"generated_client.api.{operation}")
        return module.sync_detailed(*path, client=client, **arguments).parsed

    knights = [models.Entrant(id=id, side=id, preset="knight") for id in ("astrid", "bjorn")]
    with signed_in(service.key) as operator:
        opened = call(operator, "combats.open_combat", body=models.Encounter("malleus", combatants=knights))

    with signed_in(opened.gm_token) as gm:
        state = call(gm, "combats.start_combat", opened.id).state
        while state.status == "running":
            prompt = state.prompts[0]
            offers = {offer.type_: offer.example for offer in prompt.legal}
            maneuvers = offers.get("attack", [])
            body = models.DeclareOneDeclaration(prompt.combatant, prompt.id, maneuvers)
            state = call(gm, "play.declare", opened.id, body=body).state

        late = call(gm, "play.declare", opened.id, body=body)
        events = call(gm, "history.list_events", opened.id, limit=1000).items
        export = call(gm, "logs.export_log", opened.id).payload.read()

    assert state.status == "decided"
    assert isinstance(late, models.Problem)
    assert late.status == HTTPStatus.CONFLICT
    assert {models.Opened, models.Rolled, models.Hurt} <= set(map(type, events))
    assert len(export.splitlines()) == 1 + state.seq
