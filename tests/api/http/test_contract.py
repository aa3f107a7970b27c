"""The OpenAPI document against the service: no 500, and every answer matches its schema."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tests.support.combat import Combat, ok
from tests.support.service import Service

EXAMPLES = os.environ.get("CLASHLOG_FUZZ_EXAMPLES", "8")
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_schemathesis_finds_nothing(tmp_path):
    with Service(tmp_path / "data", "--rate-limit", "0") as service, service.client() as api:
        combat = Combat(api)
        combat.exchange()
        (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.id" = "{combat.id}"\n')
        command = [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{service.url}/openapi.json"),
            *("--header", f"Authorization: Bearer {service.key}", "--checks", CHECKS, "--phases", "fuzzing"),
            *("--max-examples", EXAMPLES, "--seed", "1", "--suppress-health-check", "all", "--no-shrink"),
            # The feed never ends, and a closed combat would refuse all that comes after.
            *("--exclude-path-regex", "/(stream|close)$"),
        ]
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=1800)
    assert ran.returncode == 0, ran.stdout[-6000:]


@pytest.mark.parametrize("ruleset", ["malleus", "rogues", "freeform"])
def test_the_answers_of_a_whole_fight_match_the_document(api, ruleset):
    """Random requests seldom get as far as a blow."""
    document = ok(api.get("/openapi.json"))
    bots = [{"side": "ab"[n % 2], "preset": "knight", "bot": "random"} for n in range(4)]
    combat = Combat(api, bots, ruleset)
    ok(combat.post("undo"))
    ok(combat.post("redo"))
    routes = {route: combat.get(route) for route in ("events", "contests", "timeline", "stats")}
    routes |= {"": combat.get(), "rounds/{round}": combat.get("rounds/1"), "close": combat.post("close")}
    for route, answer in routes.items():
        operation = document["paths"][f"/v1/combats/{{id}}/{route}".rstrip("/")][
            answer.request.method.lower()
        ]
        schema = operation["responses"]["200"]["content"]["application/json"]["schema"]
        Draft202012Validator(schema | {"components": document["components"]}).validate(ok(answer))
