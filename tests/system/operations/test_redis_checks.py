"""Which Redis the service accepts, and that the documented least ACL is enough."""

import re
from contextlib import contextmanager
from pathlib import Path
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread

import pytest
from click.testing import CliRunner

from events.store import least_rules
from service.cli import main
from service.runtime.durability import redis_warnings
from service.runtime.local import Unready
from tests.formats.playing import play_phase
from tests.support.campaign import Campaign
from tests.support.combat import DUEL, Combat, ok, refused
from tests.support.feed import Table
from tests.support.service import ROOT, Service, clashlog, eventually, free_port
from tests.support.signing import signature_of
from tests.system.faults.servers import Server
from tests.system.operations.playing import post, the_one_line


def documented_rules():
    page = Path(ROOT, "docs/scaling.md").read_text("utf-8")
    return re.findall(r"[~&+][^\s']+", re.search(r"ACL SETUSER clashlog[^`]+", page)[0])


def user(server, *rules):
    """The URL of a user with just these rules."""
    server("ACL", "SETUSER", "clashlog", "reset", "resetchannels", "on", ">secret", *rules)
    return server.url.replace("//", "//clashlog:secret@")


def refusal_of(url, **settings):
    with pytest.raises(Unready) as raised:
        redis_warnings(url, **settings)
    return raised.value.detail


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def single(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("single")) as server:
        yield server


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    """A cluster of one."""
    flags = ("--cluster-enabled", "yes", "--cluster-port", free_port(), "--cluster-announce-ip", "127.0.0.1")
    with Server(tmp_path_factory.mktemp("node"), *flags) as server:
        server("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        eventually(lambda: b"cluster_state:ok" in server("CLUSTER", "INFO"))
        yield server


def test_the_documented_acl_is_the_one_that_is_checked():
    assert sorted(documented_rules()) == sorted(least_rules(cluster=True, replicas=True))


@pytest.mark.parametrize("kind", ["single", "node"])
def test_everything_works_under_the_least_acl(request, kind, tmp_path):
    server, flags = request.getfixturevalue(kind), ["--redis-cluster"] if kind == "node" else []
    url = user(server, *least_rules(cluster=bool(flags)), "+info", "+config|get", "%R~{clashlog:keys}:*")
    server("ACL", "LOG", "RESET")
    with Service(tmp_path, *flags, redis_url=url) as service, service.client() as api:
        ok(api.get("/readyz"))
        key = post(api, "/v1/keys", {"name": "reports", "scope": "read"}, key="key")
        table = Table(service, api)
        combat = Combat(api, opened={"id": table.id, "gm_token": table.gm_token})
        ticket = post(api, f"{combat.url}/tickets", key="ticket")["ticket"]
        with table.follow(ticket=ticket) as feed, table.follow(key["token"]):
            eventually(lambda: server("PUBSUB", "SHARDCHANNELS"))
            feed.until("state", ok(combat.post("start", key="start"))["seq"])
        eventually(lambda: not server("PUBSUB", "SHARDCHANNELS"))
        play_phase(combat)
        while combat.state()["seq"] < 1200:  # long enough for snapshots, and for a copy made in parts
            items = [{"combatant": "astrid", "name": f"Astrid {number}"} for number in range(100)]
            ok(combat.post("corrections", reason="A new name", items=items))
            ok(combat.post("undo"))
        ok(combat.get(at=5))
        ok(combat.post("fork", key="fork"))
        ok(api.delete(f"/v1/keys/{key['id']}", headers={"Idempotency-Key": "revoke"}))
        job = post(
            api, "/v1/simulations", {"encounter": {"ruleset": "rogues", "combatants": DUEL}, "runs": 1}
        )
        eventually(lambda: ok(api.get(f"/v1/simulations/{job['id']}"))["status"] == "done")
        assert "clashlog_combats 2.0" in api.get("/metrics").text

        signer = post(api, "/v1/signing-keys", key="rotate")["key"]
        log = combat.get("export").content
        assert signature_of(log, signer).status == "passed"
        assert "saved: 2" in run("backup", tmp_path / "backup.gz", "--redis-url", url, *flags).output
        post(api, "/v1/erasures", {"combat": combat.id}, key="erase")
        ok(api.post("/v1/imports", content=log))
        post(api, f"{combat.url}/tickets")
        post(api, "/v1/erasures", {"combat": combat.id})
        assert "restored: 1." in run("restore", tmp_path / "backup.gz", "--redis-url", url, *flags).output
        assert len(ok(api.get("/v1/combats"))["items"]) == 2

        campaign = Campaign(api)
        token, fight = campaign.seat("astrid")["token"], campaign.fight()
        ok(fight.correct("astrid", damage=2))
        assert "saved: 4" in run("backup", tmp_path / "later.gz", "--redis-url", url, *flags).output
        ok(campaign.request("DELETE", ""))
        assert "restored: 2." in run("restore", tmp_path / "later.gz", "--redis-url", url, *flags).output
        ok(fight.post("close"))
        assert (campaign.lost("astrid"), campaign.fight_ids(token)) == (2, [fight.id])
        assert [it["id"] for it in ok(api.get("/v1/campaigns"))["items"]] == [campaign.id]
    denied = {dict(zip(entry[::2], entry[1::2], strict=True))[b"object"] for entry in server("ACL", "LOG")}
    assert denied <= {b"client|setinfo"}  # The client's greeting, which it does without.
    assert all(name.startswith(b"clashlog:") for name in server("KEYS", "*"))


def test_the_optional_rights_can_be_left_out(single, tmp_path):
    with Service(tmp_path, redis_url=user(single, *least_rules())) as service, service.client() as api:
        first, again = (post(api, "/v1/keys", {"name": "a", "scope": "open"}, key="k") for _ in range(2))
        assert first == again
        assert "could not be checked for durability" in service.log


@pytest.mark.parametrize("rule", least_rules(replicas=True))
def test_a_missing_rule_is_named(single, rule):
    url = user(single, *(other for other in least_rules(replicas=True) if other != rule))
    assert rule in refusal_of(url, replicas=1)


@pytest.mark.parametrize("rule", ["+asking", "+cluster|slots", "+command"])
def test_a_missing_rule_is_named_on_a_cluster(node, rule):
    url = user(node, *(other for other in least_rules(cluster=True) if other != rule))
    assert rule in refusal_of(url, cluster=True)


def test_another_database_needs_select(single):
    assert "+select" in refusal_of(user(single, *least_rules()) + "/1")


def test_losing_channel_rights_fails_no_command(single, tmp_path):
    with Service(tmp_path, redis_url=user(single, *least_rules())) as service, service.client() as api:
        single("ACL", "SETUSER", "clashlog", "resetchannels")
        combat = Combat(api)
        assert post(api, "/v1/erasures", {"combat": combat.id})["combat"] == combat.id


def test_the_wrong_mode_is_named(single, node, tmp_path):
    result = clashlog("serve", "--port", 0, "--data-dir", tmp_path, "--redis-url", node.url)
    assert "Add --redis-cluster" in the_one_line(result)
    assert "Add --redis-cluster" in run("backup", tmp_path / "backup.gz", "--redis-url", node.url).output
    assert "Drop --redis-cluster" in refusal_of(single.url, cluster=True)


@pytest.mark.parametrize("cluster", [False, True])
@pytest.mark.parametrize(
    "option",
    [
        "decode_responses=True",
        "decode_responses=False",
        "encoding=utf-16",
        "legacy_responses=no",
        "colour=red",
    ],
)
def test_an_option_that_cannot_work_is_named(option, cluster):
    assert option.partition("=")[0] in refusal_of(
        f"redis://127.0.0.1:{free_port()}?{option}", cluster=cluster
    )


@contextmanager
def answering(hello):
    """The URL of a stand-in for a server that CI lacks. It gives `hello` to HELLO, and OK to all else."""

    class Handler(BaseRequestHandler):
        def handle(self):
            while asked := self.request.recv(65536):
                self.request.sendall(hello if b"HELLO" in asked else b"+OK\r\n" * asked.count(b"*"))

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"redis://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


@pytest.mark.parametrize(
    ("hello", "complaint"),
    [
        (b"*4\r\n+version\r\n+6.2.14\r\n+mode\r\n+standalone\r\n", "Redis 6.2.14 is too old"),
        (b"-ERR unknown command `HELLO`\r\n", "too old"),
        (b"*4\r\n+version\r\n+7.0.15\r\n+mode\r\n+sentinel\r\n", "Sentinel"),
    ],
)
def test_an_old_server_or_a_sentinel_is_refused(hello, complaint):
    with answering(hello) as url:
        assert complaint in refusal_of(url)


def test_a_server_that_was_away_at_start_up_is_checked_before_the_service_is_ready(tmp_path):
    late = Server(tmp_path / "redis", "--user", "default", "on", "nopass", "~*", "resetchannels", "+@all")
    with Service(tmp_path, redis_url=late.url) as service, service.client() as api, late:
        assert "&clashlog:*" in refused(api.get("/readyz"), 503, "store_away")["detail"]
        late("ACL", "SETUSER", "default", "allchannels")
        ok(api.get("/readyz"))


def test_too_few_replicas_are_warned_of(single):
    assert redis_warnings(single.url, replicas=1) == [
        "Redis has 0 of the 1 replicas that --wait-replicas asks for."
    ]
