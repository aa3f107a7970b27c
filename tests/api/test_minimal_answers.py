"""`Prefer: return=minimal`."""

import pytest

from service.http.openapi.document import document
from tests.support.campaign import Campaign
from tests.support.combat import Combat, ok, refused
from tests.support.service import Service


@pytest.mark.parametrize("kind", [Combat, Campaign])
@pytest.mark.parametrize("route", ["free-rolls", "seats"])
def test_a_minimal_answer_lacks_only_state_and_events(api, kind, route):
    url, key = f"{kind(api).url}/{route}", {"Idempotency-Key": "once"}
    body = {"expression": "2d6"} if route == "free-rolls" else {"name": "Åsa"}
    short = api.post(url, json=body, headers=key | {"Prefer": 'wait=5, Return="minimal"'})
    whole = api.post(url, json=body, headers=key | {"Prefer": "return=representation"})
    assert ok(short) == {name: it for name, it in ok(whole).items() if name not in ("state", "events")}
    assert "state" in ok(whole)
    assert (short.status_code, short.headers["Preference-Applied"]) == (whole.status_code, "return=minimal")


def test_the_openapi_document_lists_the_header_for_commands_only():
    operations = {it["operationId"]: it for path in document()["paths"].values() for it in path.values()}
    listed = {id for id, it in operations.items() if "Prefer" in (each["name"] for each in it["parameters"])}
    assert listed >= {"declare", "undo", "what_if", "create_campaign"}
    assert not listed & {"list_disputes", "dice_odds"}
    assert operations.keys() >= {"list_disputes", "dice_odds"}


def test_readings_and_refusals_are_whole(api):
    fight, minimal = Combat(api), {"Prefer": "return=minimal"}
    assert ok(api.get(fight.url, headers=minimal)) == fight.state()
    refused(api.post(f"{fight.url}/start", headers=minimal), 409)


def test_another_sites_page_may_ask_for_it_and_may_patch(tmp_path, redis_url):
    asked = {"Access-Control-Request-Method": "PATCH", "Access-Control-Request-Headers": "prefer"}
    with (
        Service(tmp_path, "--cors-origin", "https://vtt.test", redis_url=redis_url) as service,
        service.client() as api,
    ):
        answer = api.options(Combat(api).url, headers={"Origin": "https://vtt.test", **asked})
    assert answer.is_success
    assert "PATCH" in answer.headers["Access-Control-Allow-Methods"]
