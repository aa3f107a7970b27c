"""Ways for a press to go wrong. After any of them, what was pressed must have happened once."""

from playwright.sync_api import Locator, Request, Route

from tests.support.service import Service

MISHAPS = ["answer dropped", "double click", "restart"]


class Mishap:
    def __init__(self, kind: str, service: Service) -> None:
        self.kind, self._service = kind, service

    def press(self, button: Locator) -> None:
        """Press a button that sends something, and return once the page has its answer."""
        page = button.page
        if self.kind != "double click":
            self._is_due = True
            page.route("**/v1/**", self._lose_answer)
        button.hover()
        box = button.bounding_box()
        with page.expect_response(lambda response: _is_write(response.request), timeout=120_000):
            button.click()
        if self.kind == "double click":
            # The worst case: the answer came between the clicks, and something else is under the pointer now.
            page.wait_for_timeout(150)
            page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            page.mouse.down(click_count=2)
            page.mouse.up(click_count=2)
        else:
            page.unroute("**/v1/**", self._lose_answer)

    def _lose_answer(self, route: Route) -> None:
        if not (self._is_due and _is_write(route.request)):
            return route.fallback()
        self._is_due = False
        assert route.fetch().ok
        if self.kind == "restart":
            self._service.kill()
            self._service.start()
        return route.abort("connectionreset")


def _is_write(request: Request) -> bool:
    """The page's own keys are digits and dashes. A request that only asks gets the client's, with letters."""
    return request.headers.get("idempotency-key", "").replace("-", "").isdigit()
