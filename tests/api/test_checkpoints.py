"""What a service signs, and that an honest one never signs two checkpoints that conflict."""

import json

import httpx
import pytest

from tests.support.combat import DUEL, Combat, ok
from tests.support.fights import Evening, Forgery
from tests.support.service import Service, clashlog
from tests.support.signing import ANOTHER, checkpoint, signature_of, signed, with_checkpoint
from tests.support.tenants import issue_key


def keys_of(api):
    return [item["key"] for item in ok(api.get("/v1/signing-keys"))["items"]]


def get(api, id, route, token=None):
    path = f"/v1/{'campaigns' if id.startswith('campaign') else 'combats'}/{id}/{route}".rstrip("/")
    return api.get(path, headers={"Authorization": f"Bearer {token}"} if token else {})


def note(combat, text):
    return ok(combat.api.post(f"/v1/combats/{combat.id}/notes", json={"text": text, "secret": True}))


def test_every_viewer_gets_the_checkpoint_that_exports_carry(api, service):
    combat = Combat(api)
    seat = combat.seat("astrid")["token"]
    last = note(combat, "The butler did it.")
    [current] = [
        item["key"]
        for item in ok(httpx.get(f"{service.url}/v1/signing-keys", trust_env=False))["items"]
        if item["current"]
    ]
    answer = get(api, combat.id, "checkpoint")
    assert answer.headers["content-type"] == "text/plain; charset=utf-8"
    assert answer.text.split("\n")[1:4] == [combat.id, str(last["seq"]), last["receipt"]]
    for token in (None, seat):
        data = get(api, combat.id, "export", token).content
        assert (
            Forgery(data).header["checkpoint"] == get(api, combat.id, "checkpoint", token).text == answer.text
        )
        assert signature_of(data, current).status == "passed"


def test_a_campaign_is_signed_too(api):
    id = ok(api.post("/v1/campaigns", json={"name": "North", "ruleset": "malleus"}))["id"]
    kept = [get(api, id, "checkpoint").text]
    assert signature_of(get(api, id, "export").content, *keys_of(api), kept=kept).status == "passed"


def test_a_rotation_happens_once_and_voids_no_checkpoint(api, service):
    combat = Combat(api)
    before, earlier = get(api, combat.id, "export").content, keys_of(api)
    first, retry = (
        ok(api.post("/v1/signing-keys", headers={"Idempotency-Key": combat.id})) for _ in range(2)
    )
    assert first == retry
    assert keys_of(api) == [first["key"], *earlier]
    after = get(api, combat.id, "export").content
    assert signature_of(before, *keys_of(api)).status == signature_of(after, first["key"]).status == "passed"
    assert "another key" in signature_of(after, *earlier).summary
    printed = clashlog("rotate-signing-key", "--url", service.url, env={"CLASHLOG_API_KEY": service.key})
    assert printed.stdout == f"{keys_of(api)[0]}\n" != f"{first['key']}\n"


@pytest.mark.parametrize("by_a_tenant", [False, True])
def test_an_import_keeps_its_own_checkpoint_and_gets_no_other(api, service, by_a_tenant):
    fight = Evening("malleus", 7100 + by_a_tenant)
    fight.fork()
    with service.client(issue_key(api, "open")["token"] if by_a_tenant else None) as client:
        id = ok(client.post("/v1/imports", content=signed(fight.export(), ANOTHER)))["id"]
        outdated = get(client, id, "checkpoint").text
        assert outdated == checkpoint(fight.export(), ANOTHER)
        assert signature_of(get(client, id, "export").content, ANOTHER.verifier).status == "passed"

        fight.until_rolled()
        ok(client.post("/v1/imports", content=with_checkpoint(fight.export(), outdated)))
        assert get(client, id, "checkpoint").json()["code"] == "not_signed"
        assert get(client, id, "export").content == fight.export()

        fork = ok(client.post(f"/v1/combats/{id}/fork"))["id"]
        verdict = signature_of(get(client, fork, "export").content, *keys_of(api))
    assert verdict.status == "passed"
    assert f"Events 1 to {fight.combat.seq} were copied from" in verdict.limits[0]


def test_an_id_that_is_erased_and_opened_again_is_no_proof_of_a_rewrite(api):
    def open_it():
        body = {"ruleset": "malleus", "combatants": DUEL}
        return ok(api.post("/v1/combats", json=body, headers={"Idempotency-Key": "opened twice"}))["id"]

    id = open_it()
    kept = [get(api, id, "checkpoint").text]
    ok(api.delete(f"/v1/combats/{id}"))
    assert open_it() == id
    assert (
        "erased that combat" in signature_of(get(api, id, "export").content, *keys_of(api), kept=kept).summary
    )


def test_hosts_share_the_keys_and_a_restore_keeps_them_and_owns_up(api, service, redis_url, tmp_path):
    combat = Combat(api)
    saved, seq = get(api, combat.id, "checkpoint").text, ok(get(api, combat.id, ""))["seq"]
    with Service(tmp_path / "second", redis_url=redis_url) as second, second.client() as host:
        assert (keys_of(host), get(host, combat.id, "checkpoint").text) == (keys_of(api), saved)
    assert clashlog("backup", tmp_path / "backup", "--redis-url", redis_url).returncode == 0
    note(combat, "Lost with the disk.")
    lost = get(api, combat.id, "checkpoint").text

    with Service(tmp_path / "new") as restored, restored.client() as new:
        [own] = keys_of(new)
        assert clashlog("restore", tmp_path / "backup", "--data-dir", restored.data_dir).returncode == 0
        assert (keys_of(new)[0], set(keys_of(new))) == (keys_of(api)[0], {own, *keys_of(api)})
        assert get(new, combat.id, "checkpoint").text == saved
        ok(new.post(f"/v1/combats/{combat.id}/notes", json={"text": "Played anew."}))
        data = get(new, combat.id, "export").content

        rotated = ok(new.post("/v1/signing-keys"))["key"]
        assert clashlog("restore", tmp_path / "backup", "--data-dir", restored.data_dir).returncode == 0
        assert keys_of(new)[0] == rotated
    verdict = signature_of(data, *keys_of(api), kept=[saved])
    assert (verdict.status, verdict.limits[0].endswith(f"ended at event {seq}.")) == ("passed", True)
    assert "went back to a backup" in signature_of(data, *keys_of(api), kept=[lost]).summary


def test_the_command_checks_a_signer_and_a_checkpoint_as_windows_saves_it(api, tmp_path):
    combat = Combat(api)
    kept, file = tmp_path / "kept.txt", tmp_path / "fight.jsonl"
    kept.write_text(get(api, combat.id, "checkpoint").text.rstrip(), "utf-16", newline="\r\n")
    note(combat, "Later.")
    file.write_bytes(get(api, combat.id, "export").content)
    done = clashlog("verify", file, "--signer", keys_of(api)[0], "--checkpoint", kept, "--json")
    assert (done.returncode, json.loads(done.stdout)["checks"]["signature"]["status"]) == (0, "passed")
    done = clashlog("verify", file, "--signer", ANOTHER.verifier)
    assert (done.returncode, "signature  FAILED" in done.stdout) == (1, True)
    assert clashlog("verify", file, "--signer", keys_of(api)[0][:-1]).returncode == 2
