"""One table's evening: fight after fight, with players in their seats and everyone on the live feed."""

import asyncio
import time
from collections.abc import AsyncIterator
from random import Random
from typing import Any, NamedTuple

import msgspec
from msgspec import Raw, Struct

from bench.evenings.wire import Feed, Line
from bench.parties import encounter, party
from tests.support.service import Service

MAX_PLAYERS = 4
MAX_ROUNDS = 6  # the game master then calls it off
ON_A_MAP, WATCHED = 0.5, 0.3  # shares of the fights
ATTACKS, UNDOS, FREE_ROLLS = 0.7, 0.03, 0.08  # shares of the declarations: that attack, or are followed so
EXPRESSIONS = ("1d20+{}", "2d6+{}", "4d6dl1+{}", "2d20kh1+{}", "d%+{}")
GM = "gm"


class Manner(NamedTuple):
    """What a table uses of the things that the released version lacks."""

    free_rolls: bool = False
    like_the_page: bool = False  # short answers, and sentences in the feed


class _Offer(Struct):
    type: str
    example: Raw
    label: str | None = None


class _Prompt(Struct):
    id: str
    combatant: str
    legal: Raw


class _State(Struct):
    status: str
    round: int
    prompts: list[_Prompt]


class _Message(Struct):
    state: _State


class _Answer(Struct):
    seq: int
    id: str = ""
    token: str = ""
    gm_token: str = ""


_read_answer, _read_message, _read_offers = (
    msgspec.json.Decoder(shape).decode for shape in (_Answer, _Message, list[_Offer])
)


class Table:
    """Plays fights of one game and size. The players have the west side, and the game master the east."""

    def __init__(self, running: Service, game: str, size: int, manner: Manner) -> None:
        self.waits: list[float] = []  # the seconds that each command took
        self._running, self._game, self._size, self._manner = running, game, size, manner
        self._rng = Random(f"{game} {size}")
        self._players = [f"west{place + 1}" for place in range(min(size // 2, MAX_PLAYERS))]
        self._lines = {
            person: Line(running.port, short_answers=manner.like_the_page) for person in (GM, *self._players)
        }
        self._tokens: dict[str, str] = {}
        self._feeds: dict[str, Feed] = {}
        self._path, self._seq = "", 0
        self._moves = self._play()

    async def play_until(self, deadline: float) -> None:
        """Play on from where the table last stopped."""
        while time.perf_counter() < deadline:
            await anext(self._moves)

    def close(self) -> None:
        for connection in (*self._lines.values(), *self._feeds.values()):
            connection.close()

    async def _play(self) -> AsyncIterator[None]:
        while True:
            await self._set_up()
            while (state := await self._state()).status == "running" and state.round <= MAX_ROUNDS:
                await self._move(self._rng.choice(state.prompts))
                yield
            await self._send(GM, "/close", {})
            while self._feeds:
                self._feeds.popitem()[1].close()

    async def _set_up(self) -> None:
        rng, game = self._rng, self._game
        sides = party(game, self._size // 2, rng), party(game, self._size - self._size // 2, rng)
        self._path, self._tokens = "", {GM: self._running.key}
        opened = await self._send(GM, "", encounter(game, *sides, on_map=rng.random() < ON_A_MAP))
        self._path, self._tokens = f"/{opened.id}", {GM: opened.gm_token}
        seats = {id: [id] for id in self._players} | ({"spectator": []} if rng.random() < WATCHED else {})
        for name, combatants in seats.items():
            self._tokens[name] = (
                await self._send(GM, "/seats", {"name": name, "combatants": combatants})
            ).token
        path = f"{self._path}/stream{'?told=true' if self._manner.like_the_page else ''}"
        for person, token in self._tokens.items():
            feed = self._feeds[person] = Feed(path, token)
            await asyncio.get_running_loop().create_connection(
                lambda it=feed: it, "127.0.0.1", self._running.port
            )
        await self._send(GM, "/start", {})

    async def _move(self, prompt: _Prompt) -> None:
        rng, person = self._rng, prompt.combatant if prompt.combatant in self._players else GM
        offers = _read_offers(prompt.legal)
        attacks = [it for it in offers if it.type == "attack" or it.label]
        offer = rng.choice(attacks if attacks and rng.random() < ATTACKS else offers)
        body = {"combatant": prompt.combatant, "prompt": prompt.id, "maneuvers": offer.example}
        await self._send(person, "/declarations", body)
        if rng.random() < UNDOS:
            await self._state()
            await self._send(GM, "/undo", {})
        if self._manner.free_rolls and rng.random() < FREE_ROLLS:
            await self._state()
            expression = rng.choice(EXPRESSIONS).format(rng.randint(1, 9))
            await self._send(person, "/free-rolls", {"combatant": prompt.combatant, "expression": expression})

    async def _state(self) -> _State:
        """The game master's state, once everyone has seen the last command. So no feed can skip one."""
        for feed in self._feeds.values():
            await feed.state_at(self._seq)
        return _read_message(await self._feeds[GM].state_at(self._seq)).state

    async def _send(self, person: str, route: str, body: dict[str, Any]) -> _Answer:
        began = time.perf_counter()
        answer: _Answer = _read_answer(
            await self._lines[person].post(self._path + route, self._tokens[person], body)
        )
        self.waits.append(time.perf_counter() - began)
        self._seq = answer.seq
        return answer
