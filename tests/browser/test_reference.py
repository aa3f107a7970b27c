"""The API reference at /docs."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.support.combat import ok


def test_the_reference_lists_every_route_and_tries_one_out_under_a_path(visit, service, api):
    root = "/games/clashlog"
    page, asked = visit("/healthz"), []

    def proxy(route):
        """Serves the service under `root`, and nothing else."""
        asked.append(route.request.url)
        path = route.request.url.removeprefix(f"{service.url}{root}")
        if path.startswith("/"):
            route.fulfill(response=route.fetch(url=service.url + path))
        else:
            route.abort()

    page.route(lambda url: urlsplit(url).scheme != "data", proxy)
    page.goto(f"{root}/docs")
    paths = ok(api.get("/openapi.json"))["paths"]
    expect(page.locator(".opblock")).to_have_count(sum(map(len, paths.values())))

    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux input").fill(service.key)
    page.get_by_role("button", name="Apply credentials").click()
    page.locator(".modal-ux .btn-done").click()

    operation = page.locator("#operations-dice-dice_odds")
    operation.locator(".opblock-summary-control").click()
    operation.locator("textarea").fill('{"expression": "2d6"}')
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text('"max": 12')
    assert [url for url in asked if not url.startswith(f"{service.url}{root}/")] == []


def test_a_last_slash_leads_to_where_relative_addresses_work(api):
    answer = api.get("/docs/")
    assert (answer.status_code, answer.headers["Location"]) == (308, "../docs")
