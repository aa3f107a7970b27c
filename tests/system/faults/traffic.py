"""Players who retry and viewers who reconnect, and the check of what they were told against the log."""

import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count, takewhile

import httpx

from events.log.files.export import scan
from rules.verification import verify
from tests.support.combat import DUEL, Combat, attack
from tests.support.service import eventually

MAX_COMMANDS = 2000  # for each player
MAX_TRIES = 1500

# Nobody falls and nothing breaks, so that the duels last as long as the test needs.
STURDY = [{**fighter, "sheet": {"armour": 90, "stability": 90}} for fighter in DUEL]


class Traffic:
    def __init__(self, services, combats=3):
        self._services = services
        self._stopping = threading.Event()
        with services[0].client() as api:
            options = {"ties_break_weapons": False}
            self.combats = [Combat(api, STURDY, options=options, tags=["traffic"]) for _ in range(combats)]
        self.acknowledged = {combat.id: [] for combat in self.combats}
        self._seen = {combat.id: [] for combat in self.combats}
        self.retries = 0

    def __enter__(self):
        self._pool = ThreadPoolExecutor(3 * len(self.combats))
        self._watching = True
        self._players = [self._pool.submit(self._play, c, *pair) for c in self.combats for pair in PAIRS]
        self._viewers = [self._pool.submit(self._watch, combat) for combat in self.combats]
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._watching = False
        self._pool.shutdown()

    def goes_on(self, commands=4):
        """Wait until every combat has had that many more commands acknowledged."""
        marks = {id: len(answers) + commands for id, answers in self.acknowledged.items()}

        def reached():
            for client in (*self._players, *self._viewers):
                assert not client.done(), client.result()
            return all(len(self.acknowledged[id]) >= mark for id, mark in marks.items())

        eventually(reached)

    def _request(self, client, method, path, **options):
        """Through any worker, again and again, until it is answered."""
        for _ in range(MAX_TRIES):
            with suppress(httpx.TransportError):
                answer = client.request(method, random.choice(self._services).url + path, **options)
                if answer.status_code != 503:
                    return answer
            self.retries += 1
            time.sleep(0.03)
        raise AssertionError(f"{method} {path} was never answered")

    def _play(self, combat, who, foe):
        with self._services[0].client(combat.gm_token) as client:
            for revision in count(1):
                if self._stopping.is_set() or revision > MAX_COMMANDS:
                    return
                state = self._request(client, "GET", combat.url).raise_for_status().json()
                prompt = next((prompt for prompt in state["prompts"] if prompt["combatant"] == who), None)
                if prompt is None:
                    time.sleep(0.02)
                    continue
                examples = [legal["example"] for legal in prompt["legal"]]
                maneuvers = attack(foe) if attack(foe) in examples else examples[0]
                body = {
                    "combatant": who,
                    "prompt": prompt["id"],
                    "maneuvers": maneuvers,
                    "revision": revision,
                }
                key = {"Idempotency-Key": f"{who}-{revision}"}
                answer = self._request(client, "POST", f"{combat.url}/declarations", json=body, headers=key)
                assert answer.status_code == 200, answer.text
                self.acknowledged[combat.id].append(answer.json())
                time.sleep(0.02)

    def _watch(self, combat):
        seen = self._seen[combat.id]
        with self._services[0].client(combat.gm_token) as client:
            while self._watching:
                url, after = f"{random.choice(self._services).url}{combat.url}/stream", len(seen)
                with (
                    suppress(httpx.TransportError),
                    client.stream("GET", url, params={"after": after}, timeout=2) as feed,
                ):
                    named = False
                    for line in takewhile(lambda _: self._watching, feed.iter_lines()):
                        assert line != "event: reset", "a viewer was shown events that were then lost"
                        if line.startswith("data:") and not named:
                            seen.append(json.loads(line[5:]))
                        named = line.startswith("event:")
                time.sleep(0.03)

    def check_history(self):
        self._stopping.set()
        for player in self._players:
            player.result()
        with self._services[0].client() as client:
            for combat in self.combats:
                self._check(combat, self._request(client, "GET", f"{combat.url}/export").content)
            listed = self._request(client, "GET", "/v1/combats", params={"tag": "traffic"}).json()["items"]
        assert {item["id"] for item in listed} >= {combat.id for combat in self.combats}

    def _check(self, combat, export):
        answers, seen = self.acknowledged[combat.id], self._seen[combat.id]
        log = [json.loads(line)["event"] for line in export.splitlines()[1:]]
        assert verify(*scan(export), [answer["receipt"] for answer in answers]).sound

        starts = [event["seq"] for event in log if event["type"] == "commanded"]
        assert [start + log[start - 1]["size"] for start in starts] == [*starts[1:], len(log) + 1], (
            "half a command"
        )

        for answer in answers:
            assert log[answer["events"][0]["seq"] - 1 : answer["seq"]] == answer["events"]
        assert sum(event["type"] == "declared" for event in log) == len(answers), "a command was stored twice"

        eventually(lambda: len(seen) >= len(log))
        assert seen == log


PAIRS = (("astrid", "bjorn"), ("bjorn", "astrid"))
