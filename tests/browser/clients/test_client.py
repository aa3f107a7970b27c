"""The JS client in Node, as a module and as a package."""

import re
import shutil
import subprocess

import pytest

from tests.support.guides import blocks
from tests.support.needs import require_program
from tests.support.service import ROOT, environment

CONSUMER = """
import { Clashlog } from "clashlog";
import type { State } from "clashlog/types";
import { type Report, verify } from "clashlog/verify";

declare const process: { argv: string[] };
const clashlog = new Clashlog({ url: process.argv[2], token: process.argv[3] });
const combat = clashlog.combat((await clashlog.open({ ruleset: "malleus" })).id);
const state: State = await combat.refresh();
const log = await clashlog.send("GET", `/v1/combats/${state.id}/export`);
const { items } = await (await clashlog.send("GET", "/v1/signing-keys")).json();
const report: Report = await verify(await log.blob(), { signers: [items[0].key] });
console.log(state.status, report.checks.signature?.status);

export function mistakes() {
  // @ts-expect-error
  combat.undo({ dice: "loaded" });
  // @ts-expect-error
  combat.on("state", (state) => state.hit_points);
  // @ts-expect-error
  combat.declare(state.prompts[0], [{ type: "tickle" }]);
}
"""


def run(*command, cwd=ROOT, env=None) -> str:
    done = subprocess.run(command, cwd=cwd, env=environment(env), capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_client_in_node(service):
    env = {"CLASHLOG_URL": service.url, "CLASHLOG_API_KEY": service.key}
    report = run(
        require_program("node"), "--test-reporter=tap", "tests/browser/clients/client.test.mjs", env=env
    )
    assert "# fail 0\n# cancelled 0\n" in report


def test_the_packed_package_installs_type_checks_and_plays_the_guides_fight(service, tmp_path):
    npm, node, tools = require_program("npm"), require_program("node"), ROOT / "clients/node_modules"
    if not tools.exists():
        pytest.fail("Run `npm ci` in clients/ first, as `make test` does.")
    source, app = tmp_path / "clients", tmp_path / "app"
    shutil.copytree(ROOT / "clients", source, ignore=shutil.ignore_patterns("node_modules", "dist"))
    (source / "node_modules").symlink_to(tools)
    run(npm, "pack", cwd=source)
    app.mkdir()
    (app / "package.json").write_text('{"type": "module"}')
    (app / "main.ts").write_text(CONSUMER)
    run(npm, "install", "--offline", "--no-audit", "--no-fund", *source.glob("*.tgz"), cwd=app)
    flags = "--strict --skipDefaultLibCheck --target es2022 --module nodenext"
    run(tools / ".bin/tsc", *flags.split(), "main.ts", cwd=app)
    assert run(node, "main.js", service.url, service.key, cwd=app) == "setup passed\n"

    guide = blocks(ROOT / "docs/integration.md", "js").replace("http://127.0.0.1:8000", service.url)
    (app / "fight.mjs").write_text(guide.replace("./clashlog.mjs", "clashlog"))
    printed = run(node, "fight.mjs", cwd=app, env={"CLASHLOG_API_KEY": service.key})
    assert re.fullmatch(r"(Astrid -?\d+ HP, Bandit -?\d+ HP\n){2,}(red|blue|nobody) wins\n", printed)


def test_the_service_serves_the_client_and_lets_it_be_cached(api):
    served = api.get("/clashlog.js")
    assert served.content == (ROOT / "clients/js/clashlog.js").read_bytes()
    assert served.headers["content-type"].startswith("text/javascript")
    assert api.get("/clashlog.js", headers={"If-None-Match": served.headers["etag"]}).status_code == 304


@pytest.mark.parametrize("name", ["nothing.js", "vendor/sdk.d.ts", "..%2Fpackage.json"])
def test_only_the_extensions_own_files_are_served(api, name):
    assert api.get(f"/owlbear/{name}").status_code == 404
