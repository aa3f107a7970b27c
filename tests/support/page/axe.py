"""Accessibility checks with axe-core."""

from playwright.sync_api import Page

from tests.support.service import ROOT

_AXE = ROOT / "clients/node_modules/axe-core/axe.min.js"


def assert_accessible(page: Page) -> None:
    """axe-core finds nothing serious or critical on the page as it stands."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {_AXE.read_text('utf-8')} }}")
    violations = page.evaluate("async () => (await axe.run({ resultTypes: ['violations'] })).violations")
    serious = [
        (violation["id"], node["html"], node["failureSummary"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert not serious, serious
