"""`HEAD` answers like `GET`, and a file that the caller holds is not sent again."""

import re

import pytest

from service.http.routing import all_routes
from tests.support.combat import Combat

FILES = ["/", "/docs", "/web/icon.svg", "/clashlog.js", "/owlbear", "/owlbear/vendor/LICENSES.txt"]


def lasting_headers(answer):
    return {name: value for name, value in answer.headers.items() if name not in ("date", "x-request-id")}


def test_head_answers_like_get_on_every_route(api):
    combat = Combat(api)
    for route in (route for route in all_routes() if route.method == "GET"):
        path = route.path.replace("/v1/combats/{id}", combat.url).replace("{name}", "malleus")
        path = re.sub(r"\{\w+\}", "1", path)
        # The connection is kept, so the next request would hang behind a feed that went on.
        head = api.head(path)
        with api.stream("GET", path) as got:
            assert (head.status_code, head.content) == (got.status_code, b""), path
            if path != "/metrics":  # which grows with each request
                assert lasting_headers(head) == lasting_headers(got), path


def test_head_needs_the_token_that_get_needs(api):
    assert api.head(f"{Combat(api).url}/stream", headers={"Authorization": ""}).status_code == 401


@pytest.mark.parametrize("path", FILES)
@pytest.mark.parametrize("held", ["{}", "W/{}", '"other", W/{} , "more"', "*"])
def test_a_file_that_is_held_is_not_sent_again(api, path, held):
    first = api.get(path)
    for method in ("GET", "HEAD"):
        again = api.request(method, path, headers={"If-None-Match": held.format(first.headers["etag"])})
        assert (again.status_code, again.content) == (304, b"")
        for name in ("etag", "cache-control", "content-security-policy"):
            assert again.headers[name] == first.headers[name]


@pytest.mark.parametrize("held", ['"other"', 'W/"other", "*"', ""])
def test_another_tag_gets_the_file(api, held):
    answer = api.get("/clashlog.js", headers={"If-None-Match": held})
    assert (answer.status_code, answer.headers["content-type"]) == (200, "text/javascript; charset=utf-8")
    assert "export" in answer.text
