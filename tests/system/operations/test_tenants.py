"""Owners and quotas through the command line, a rebuilt index and a restore, with the least ACL."""

from contextlib import ExitStack, contextmanager

import pytest
from click.testing import CliRunner

from events.store import INDEX, least_rules
from events.store.key_names import CAMPAIGN_INDEX
from service.cli import main
from tests.support.campaign import Campaign
from tests.support.combat import ok, refused
from tests.support.service import Service, eventually, free_port
from tests.support.tenants import Tenant, issue_key
from tests.system.faults.servers import Server


def run(*arguments, key=None):
    env = {"CLASHLOG_API_KEY": key, "CLASHLOG_REDIS_URL": None}
    return CliRunner().invoke(main, list(map(str, arguments)), env=env, catch_exceptions=False)


@contextmanager
def strict_redis(folder, cluster):
    """A Redis or a cluster of one, and the flags that reach it as a user with the least ACL."""
    flags = ("--cluster-enabled", "yes", "--cluster-port", free_port(), "--cluster-announce-ip", "127.0.0.1")
    with Server(folder, *(flags if cluster else ())) as server:
        if cluster:
            server("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
            eventually(lambda: b"cluster_state:ok" in server("CLUSTER", "INFO"))
        server("ACL", "SETUSER", "clashlog", "on", ">secret", *least_rules(cluster=cluster))
        url = server.url.replace("//", "//clashlog:secret@")
        yield server, ["--redis-url", url, *(["--redis-cluster"] if cluster else [])]


@pytest.mark.parametrize("cluster", [False, True], ids=["single", "cluster"])
def test_owners_limits_and_quotas_outlast_the_index_and_the_store(tmp_path, cluster):
    with ExitStack() as running:
        server, flags = running.enter_context(strict_redis(tmp_path / "redis", cluster))
        api = running.enter_context(running.enter_context(Service(tmp_path / "data", *flags)).client())
        anna, bo = Tenant(api, combats=1, campaigns=1), Tenant(api)
        combat, other = anna.open(), bo.open()
        ok(api.patch(f"/v1/keys/{anna.id}", json={"quotas": {"combats": 2, "campaigns": 1}}))
        anna.token = ok(api.post(f"/v1/keys/{anna.id}/reissue", headers={"Idempotency-Key": "k"}))["token"]
        ok(anna.open().request("DELETE", ""))
        following = ok(combat.post("next"))["id"]
        campaign = Campaign(anna, ())
        reader = {"Authorization": f"Bearer {issue_key(api, 'read', opened_by=anna.id)['token']}"}

        def check():
            for tenant, owned in ((anna, [campaign.id]), (bo, [])):
                assert [it["id"] for it in ok(tenant.get("/v1/campaigns"))["items"]] == owned
            refused(campaign.post("fork"), 403, "quota_exceeded")
            assert (set(anna.listed()), bo.listed()) == ({combat.id, following}, [other.id])
            refused(bo.get(combat.url), 404)
            refused(api.get(other.url, headers=reader), 404)
            ok(api.get(combat.url, headers=reader))
            server("ZADD", f"{INDEX}:{anna.id}", 1, "0" * 20)  # as a failed write leaves it
            refused(combat.post("fork"), 403, "quota_exceeded")
            assert ok(anna.get("/v1/keys/self"))["combats"] == 2

        check()
        for name in server("KEYS", f"{INDEX}*") + server("KEYS", f"{CAMPAIGN_INDEX}*"):
            server("DEL", name)
        assert "saved: 4" in run("backup", tmp_path / "backup.gz", *flags).output  # it rebuilds the index
        check()
        server("FLUSHALL")
        assert "restored: 4." in run("restore", tmp_path / "backup.gz", *flags).output
        check()


def test_the_keys_command_takes_a_key_from_issue_to_revocation(service):
    def keys(*arguments):
        return run("keys", *arguments, "--url", service.url, key=service.key)

    with service.client(keys("issue", "open", "Tisdags\x1bgänget", "--combats", 5).stdout.strip()) as tenant:
        id = ok(tenant.get("/v1/keys/self"))["id"]
        assert "quotas: 5 combats, 1,000 events" in keys("limit", id, "--events", 1000).output
        assert "quotas: 1,000 events" in keys("limit", id, "--lift", "combats").output
        keys("issue", "read", "Notebook", "--opened-by", id)
        listed = keys("list").output
        assert f"Notebook  (reads what {id} opened)" in listed
        assert "\x1b" not in listed
        token = keys("reissue", id).stdout.strip()
        refused(tenant.get("/v1/combats"), 401)
    with service.client(token) as tenant:
        ok(tenant.get("/v1/combats"))
        assert keys("revoke", id).exit_code == 0
        refused(tenant.get("/v1/combats"), 401)
    assert "no key with that id" in keys("revoke", id).output


def test_an_open_key_archives_imports_exports_and_erases_only_its_own(api, service, tmp_path):
    anna, bo = Tenant(api), Tenant(api)
    own, other = anna.open(), bo.open()
    for combat in (own, other):
        ok(combat.post("close"))

    def as_anna(*arguments):
        return run(*arguments, "--url", service.url, key=anna.token)

    assert as_anna("archive", "--all-closed", "--to", tmp_path / "archive").exit_code == 0
    assert "There is no combat" in as_anna("erase", other.id, "--yes").output
    assert (anna.listed(), bo.listed()) == ([], [other.id])
    assert as_anna("import", tmp_path / "archive").exit_code == 0
    [imported] = anna.listed()
    assert as_anna("export", "--format", "logs", "--out", tmp_path / "logs").exit_code == 0
    assert run("verify", tmp_path / "logs" / f"{own.id}.jsonl").exit_code == 0
    assert as_anna("erase", imported, "--yes").exit_code == 0
    run("import", tmp_path / "archive", "--opened-by", anna.id, "--url", service.url, key=service.key)
    assert anna.listed() == [own.id]
