"""The verifier as one HTML file: saved and used offline, or served over plain HTTP."""

from playwright.sync_api import expect

from tests.support.combat import Combat, ok
from tests.support.fights import Forgery
from tests.support.signing import ANOTHER


def verify(tab, data, signers, checkpoints=""):
    tab.get_by_label("Exported log").set_input_files(
        {"name": "fight.jsonl", "mimeType": "text/plain", "buffer": data}
    )
    tab.get_by_label("Signing keys").fill(signers)
    tab.get_by_label("Kept checkpoints").fill(checkpoints)
    tab.get_by_role("button", name="Verify").click()
    return tab.get_by_role("status")


def test_a_saved_copy_works_offline(tab, api, service, tmp_path):
    combat = Combat(api)
    kept = combat.get("checkpoint").text
    combat.exchange()
    ok(combat.post("undo", reason="<b>Too hasty</b>"))
    ok(combat.post("close"))
    data, keys = combat.get("export").content, api.get("/v1/signing-keys").text
    tab.goto(f"{service.url}/verify.html")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Save it").click()
    download.value.save_as(tmp_path / "verify.html")
    tab.context.set_offline(True)
    tab.goto((tmp_path / "verify.html").as_uri())

    report = verify(tab, data, keys, kept)
    expect(report.get_by_role("heading", level=2)).to_have_text("Sound")
    expect(report).to_contain_text("<b>Too hasty</b>")
    expect(verify(tab, data.replace(b"hasty", b"tasty"), keys)).to_contain_text("chain: failed")
    log = Forgery(data)
    del log.lines[log.events("commanded")[-1]["seq"] - 1 :]
    expect(verify(tab, log.rechained(), keys)).to_contain_text("The log is cut off")
    expect(verify(tab, data, str(ANOTHER.verifier))).to_contain_text("signed by another key")
    expect(verify(tab, data, "my key")).to_contain_text("A signer is a whole")


def test_the_served_modules_need_no_secure_context(tab, api, service):
    data, keys = Combat(api).get("export").text, ok(api.get("/v1/signing-keys"))["items"]

    def serve(route):
        answer = api.get(route.request.url.removeprefix("http://table.test"))
        route.fulfill(
            status=answer.status_code, content_type=answer.headers["content-type"], body=answer.content
        )

    tab.route("**/*", serve)  # Loopback counts as secure, so the page gets a name that is never looked up.
    tab.goto("http://table.test/healthz")
    script = """async ([data, signers]) => {
        const { verify } = await import("/verifier/index.js");
        return [Boolean(crypto.subtle), (await verify(data, { signers })).checks.signature.status];
    }"""
    assert tab.evaluate(script, [data, [keys[0]["key"]]]) == [False, "passed"]
