"""How the files beside this one were made, by Clashlog 0.1.0 (commit b6d291c) on Debian's Redis 7.0.15.

    PYTHONPATH=. python tests/formats/0.1.0/make.py PATH/TO/THAT/clashlog

tables.tar.gz has a folder for each format, which that release's `clashlog export` wrote of the closed fights
and the forks in exports/.

They are never made again. For a later release, copy this into a new folder.
"""

import gzip
import json
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import redis

from service.runtime.local.folder import DataFolder
from tests.formats.playing import play_phase
from tests.support.combat import DUEL, Combat, ok
from tests.support.service import Service, environment

HERE = Path(__file__).parent


class Recorder:
    """Plays, and notes what a later release must still answer."""

    def __init__(self, api):
        self.api = api
        self.combats, self.repeats = {}, []

    def keyed(self, token, method, path, body=None, *, in_backup=True):
        """Send a request with an idempotency key, and note its answer."""
        headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": f"request {len(self.repeats)}"}
        request = {"method": method, "url": path, "headers": headers, "json": body}
        answer = ok(self.api.request(**request))
        self.repeats.append({"request": request, "answer": answer, "in_backup": in_backup})
        return answer

    def fight(self, game, operator):
        """A running fight with a seat, a revoked seat, an undo and a dispute; its fork; and a closed fork."""
        body = {"ruleset": game, "name": "Björn’s last stand", "combatants": DUEL}
        combat = Combat(self.api, opened=self.keyed(operator, "POST", "/v1/combats", body))
        seat = {"name": "Ann", "combatants": ["astrid"]}
        seat = self.keyed(combat.gm_token, "POST", f"{combat.url}/seats", seat)
        revoked = combat.seat()
        ok(combat.request("DELETE", f"seats/{revoked['id']}"))
        ok(combat.post("start"))
        for _ in range(3):
            play_phase(combat)
        self.keyed(combat.gm_token, "POST", f"{combat.url}/undo", {"reason": "A slip"})
        play_phase(combat)
        ok(combat.post("disputes", seat["token"], round=1, note="Was that a hit?"))
        fork, closed = (Combat(self.api, opened=ok(combat.post("fork"))) for _ in range(2))
        play_phase(fork)
        ok(closed.post("close"))
        self.note(game, combat, seat_token=seat["token"], revoked_token=revoked["token"])
        self.note(f"{game}-fork", fork)
        self.note(f"{game}-closed", closed)
        self.combats[game]["seat_state"] = combat.state(seat["token"])
        save(f"exports/{game}-seat.jsonl.gz", combat.get("export", seat["token"]).content)
        return combat

    def note(self, name, combat, **tokens):
        self.combats[name] = {"id": combat.id, "gm_token": combat.gm_token, "state": combat.state(), **tokens}
        save(f"exports/{name}.jsonl.gz", combat.get("export").content)


def save(name, data):
    (HERE / name).parent.mkdir(exist_ok=True)
    (HERE / name).write_bytes(gzip.compress(data, mtime=0))


def record(service, api):
    recorder, operator = Recorder(api), service.key
    for game in ("malleus", "rogues"):
        combat = recorder.fight(game, operator)
    recorder.keyed(combat.gm_token, "POST", f"{combat.url}/tickets", {}, in_backup=False)
    keys = {
        name: recorder.keyed(operator, "POST", "/v1/keys", {"name": name, "scope": scope}, in_backup=False)
        for name, scope in (("open", "open"), ("read", "read"), ("revoked", "read"))
    }
    recorder.keyed(operator, "DELETE", f"/v1/keys/{keys['revoked']['id']}", in_backup=False)
    recorder.keyed(operator, "POST", "/v1/erasures", {"combat": Combat(api).id}, in_backup=False)
    return {
        "operator_key": operator,
        "keys": keys,
        "listing": [combat["id"] for combat in ok(api.get("/v1/combats"))["items"]],
        "combats": recorder.combats,
        "repeats": recorder.repeats,
    }


def without_owner(entry):
    entry.uname = entry.gname = ""
    return entry


def main(program):
    with tempfile.TemporaryDirectory() as scratch:
        folder = DataFolder(Path(scratch))
        service = Service(folder.path, program=[program], env={"CLASHLOG_API_KEY": ""}, cwd=folder.path)
        with service, service.client() as api, redis.Redis.from_url(folder.redis_url) as store:
            save("expected.json.gz", json.dumps(record(service, api)).encode())
            for key in store.scan_iter():
                store.persist(key)  # Some idempotency records would expire after a day.
        backup = [program, "backup", HERE / "backup.gz", "--data-dir", folder.path]
        subprocess.run(backup, env=environment(), check=True)
        with tarfile.open(HERE / "data.tar.gz", "w:gz") as archive:
            for name in ("operator.key", "redis/appendonlydir"):  # The server's log names the machine.
                archive.add(folder.path / name, name, filter=without_owner)


if __name__ == "__main__":
    main(sys.argv[1])
