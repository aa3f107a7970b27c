"""A combat on a real service, and its live feed as a test reads it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import httpx

from tests.support.service import Service

DUELLISTS = [
    {"id": "astrid", "name": "Astrid", "side": "red", "preset": "knight"},
    {"id": "bjorn", "name": "Bjorn", "side": "blue", "preset": "knight"},
]


class Message(NamedTuple):
    kind: str
    id: int | str | None
    data: Any


class Feed:
    def __init__(self, response: httpx.Response) -> None:
        assert response.status_code == 200, response.read()
        self.response = response
        self.messages = parse(response.iter_lines())
        self.heard: list[Message] = []

    def until(self, kind: str, seq: int = 0) -> Any:
        """The data of the next message of this kind that has reached `seq`."""
        for message in self.messages:
            self.heard.append(message)
            if message.kind == kind and message.data.get("seq", 0) >= seq:
                return message.data
        raise AssertionError(f"The feed ended before a {kind}: {self.heard[-2:]}")

    @property
    def events(self) -> list[Any]:
        return [message.data for message in self.heard if message.kind == "message"]


def parse(lines: Iterator[str]) -> Iterator[Message]:
    fields: dict[str, str] = {}
    for line in lines:
        name, _, value = line.partition(": ")
        fields[name] = value
        if not line:
            if "data" in fields:
                id = int(fields["id"]) if fields.get("id", "").isdigit() else fields.get("id")
                yield Message(fields.get("event", "message"), id, json.loads(fields["data"]))
            fields = {}


class Table:
    """An open combat. A call is the game master's unless it is given a `token`."""

    def __init__(self, service: Service, http: httpx.Client, **encounter: Any) -> None:
        self.service, self._http = service, http
        body = {"ruleset": "malleus", "combatants": DUELLISTS, **encounter}
        opened = http.post("/v1/combats", json=body).raise_for_status().json()
        self.id, self.gm_token = opened["id"], opened["gm_token"]
        self.url = f"{service.url}/v1/combats/{self.id}"

    def send(self, method: str, route: str, token: str | None = None, **request: Any) -> httpx.Response:
        headers = {"Authorization": f"Bearer {token or self.gm_token}", **request.pop("headers", {})}
        return self._http.request(method, f"{self.url}/{route}".rstrip("/"), headers=headers, **request)

    def post(self, route: str, token: str | None = None, **body: Any) -> Any:
        response = self.send("POST", route, token, json=body)
        assert response.is_success, response.text
        return response.json()

    def state(self, token: str | None = None) -> Any:
        return self.send("GET", "", token).raise_for_status().json()

    def events(self, token: str | None = None) -> list[Any]:
        page = self.send("GET", "events", token, params={"limit": 1000}).json()
        assert page["next"] is None
        return page["items"]

    def seat(self, *combatants: str) -> Any:
        return self.post("seats", name="A player", combatants=combatants)

    def stir(self) -> Any:
        """A command that is always allowed."""
        return self.post("entropy", entropy="a stir")

    def attack(self, combatant: str, token: str | None = None) -> Any:
        prompt = next(p for p in self.state(token)["prompts"] if p["combatant"] == combatant)
        maneuvers = next(legal["example"] for legal in prompt["legal"] if legal["type"] == "attack")
        return self.post("declarations", token, combatant=combatant, prompt=prompt["id"], maneuvers=maneuvers)

    @contextmanager
    def follow(
        self, token: str | None = None, *, via: Service | None = None, last: int | None = None, **query: Any
    ) -> Iterator[Feed]:
        headers = {"Authorization": "" if "ticket" in query else f"Bearer {token or self.gm_token}"}
        if last is not None:
            headers["Last-Event-ID"] = str(last)
        url = f"{(via or self.service).url}/v1/combats/{self.id}/stream"
        with self._http.stream("GET", url, headers=headers, params=query) as response:
            feed = Feed(response)  # Held here, since httpx hangs up once its lines are collected.
            yield feed
