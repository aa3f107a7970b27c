"""With `--wait-replicas`, no answer claims what only the master has: not even a repeat's, or a 404."""

from tests.support.combat import Combat, ok, refused
from tests.support.fights import Forgery
from tests.support.service import Service, eventually
from tests.system.faults.servers import Server


def test_keys_revocation_and_erasure_are_answered_only_once_a_replica_has_them(tmp_path):
    with Server(tmp_path / "master", "--repl-diskless-sync-delay", 0) as master:
        replica = Server(tmp_path / "replica", "--replicaof", "127.0.0.1", master.port)
        service = Service(tmp_path, "--wait-replicas", "1", redis_url=master.url)
        with replica, service, service.client() as api:

            def send(method, path, body=None, key=None):
                return api.request(method, path, json=body, headers={"Idempotency-Key": key} if key else {})

            def until_stored(*request):
                return eventually(lambda: (answer := send(*request)).status_code != 503 and answer)

            old = [
                ok(until_stored("POST", "/v1/keys", {"name": name, "scope": "read"}, name))["id"]
                for name in ("a", "b")
            ]
            erased, also_erased, kept = (Combat(api) for _ in range(3))
            requests = [
                (201, "POST", "/v1/keys", {"name": "new", "scope": "open"}, "issue"),
                (200, "DELETE", f"/v1/keys/{old[0]}", None, "revoke"),
                (404, "DELETE", f"/v1/keys/{old[1]}"),
                (200, "POST", "/v1/erasures", {"combat": erased.id}, "erase"),
                (404, "POST", "/v1/erasures", {"combat": also_erased.id}),
            ]
            replica.kill()
            for _, *request in requests:
                for _ in range(2):
                    master("CLIENT", "KILL", "TYPE", "normal")  # WAIT knows only its connection's writes.
                    eventually(lambda: api.get("/readyz").is_success)
                    assert "replicas" in refused(send(*request), 503)["detail"]
            ok(kept.post("tickets", key="ticket"))  # Viewers are not held up.
            refused(kept.get("checkpoint"), 503)
            assert "checkpoint" not in Forgery(kept.get("export").content).header

            replica.start()
            for status, *request in requests:
                assert until_stored(*request).status_code == status
            assert kept.get("checkpoint").is_success
            assert replica("HLEN", "clashlog:keys") == 1
            assert replica("ZRANGE", "clashlog:combats", 0, -1) == [kept.id.encode()]
            assert replica("KEYS", "*:events") == [f"clashlog:{{{kept.id}}}:events".encode()]
