"""A page on a second origin, in Chromium: the JS client's guide's, and one that keeps all that it hears."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.feed import Table
from tests.support.needs import require_program
from tests.support.service import ROOT, Service, environment

LISTEN = """async ([url, token]) => {
  const { Clashlog } = await import(`${url}/clashlog.js`);
  window.combat = new Clashlog({ url, token }).combat();
  window.heard = { client: [], native: [], seqs: [0, 0] };
  combat.on("events", (events) => heard.client.push(...events));
  combat.on("state", ({ seq }) => (heard.seqs[0] = seq));
  combat.follow();
  const source = new EventSource(await combat.streamUrl());
  source.onmessage = ({ data }) => heard.native.push(JSON.parse(data));
  source.addEventListener("state", ({ data }) => (heard.seqs[1] = JSON.parse(data).seq));
}"""


@pytest.fixture
def shared(tmp_path_factory, redis_url, site):
    with Service(tmp_path_factory.mktemp("shared"), "--cors-origin", site, redis_url=redis_url) as service:
        yield service


def test_the_guides_example_plays_a_fight_to_its_end(tab, shared, site, tmp_path):
    guide = (ROOT / "docs/js-client.md").read_text()
    guide = guide.replace("http://127.0.0.1:8000", shared.url).replace("http://localhost:5173", site)
    for name, language in (("open.mjs", "js"), ("index.html", "html")):
        (tmp_path / name).write_text(re.search(rf"```{language}\n(.*?)```", guide, re.DOTALL)[1])
    with shared.client() as api:
        (tmp_path / "clashlog.mjs").write_bytes(api.get("/clashlog.js").content)
    command, env = [require_program("node"), "open.mjs"], environment({"CLASHLOG_API_KEY": shared.key})
    tab.goto(subprocess.check_output(command, cwd=tmp_path, env=env, text=True, timeout=60).strip())

    expect(tab.get_by_role("listitem")).to_have_text([re.compile(r"Astrid: \d+"), "Bandit: unhurt"])
    heading, attack = tab.get_by_role("heading"), tab.get_by_role("button", name="attack", exact=True)
    while "wins" not in (moment := heading.inner_text()):
        (attack if attack.count() else tab.get_by_role("button").first).click()
        expect(heading).not_to_have_text(moment)
    assert moment in ("red wins", "blue wins", "nobody wins")
    expect(tab.get_by_role("alert")).to_be_empty()


def test_a_page_follows_a_fight_through_restarts_and_misses_nothing(tab, shared, site, service, api):
    table = Table(service, api)  # Play goes on through another worker while the page's is down.
    token = table.seat("astrid")["token"]
    seq = table.post("start")["seq"]
    tab.goto(site)
    tab.evaluate(LISTEN, [shared.url, token])

    for go_down in (shared.stop, shared.kill):
        tab.wait_for_function("seq => heard.seqs.every((heard) => heard === seq)", arg=seq)
        go_down()
        tab.wait_for_function("combat.connection === 'reconnecting'")
        table.attack("bjorn")
        table.attack("astrid", token)
        table.post("undo")
        shared.start()
        seq = table.post("undo")["seq"]

    tab.wait_for_function("seq => heard.seqs.every((heard) => heard === seq)", arg=seq)
    heard = tab.evaluate("heard")
    assert heard["client"] == heard["native"] == table.events(token)
    assert "contested" in {event["type"] for event in heard["client"]}
    assert tab.evaluate("combat.state") == table.state(token)
    assert tab.evaluate("combat.undo().catch((error) => error.name)") == "Forbidden"
