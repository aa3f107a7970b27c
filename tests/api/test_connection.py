"""Answers are written past uvicorn, and commands are routed past Litestar's layers. No client can tell."""

import asyncio
import re
import socket

import pytest
import uvicorn
import uvloop
from uvicorn.server import ServerState

from service.http.connection import Connection, whole_answer
from tests.support.combat import Combat, ok, refused
from tests.support.service import eventually


@pytest.fixture
def wire(service):
    with (
        socket.create_connection(("127.0.0.1", service.port), timeout=60) as line,
        line.makefile("rwb", 0) as file,
    ):
        yield file


def statuses(wire):
    """Of all answers, up to the hang-up."""
    return [int(status) for status in re.findall(rb"HTTP/1\.1 (\d+)", wire.read())]


def test_pipelined_requests_are_all_answered_in_order_before_the_hang_up(wire):
    wire.write(
        b"GET /healthz HTTP/1.1\r\nHost: here\r\n\r\n"
        b"GET /nowhere HTTP/1.1\r\nHost: here\r\n\r\n"
        b"GET /v1/combats HTTP/1.1\r\nHost: here\r\nConnection: close\r\n\r\n"
    )
    assert statuses(wire) == [200, 404, 401]


def test_a_client_that_waits_for_leave_to_send_its_body_gets_it(service, wire):
    body = b'{"ruleset": "malleus"}'
    wire.write(
        b"POST /v1/combats HTTP/1.1\r\nHost: here\r\nConnection: close\r\nExpect: 100-continue\r\n"
        b"Authorization: Bearer %b\r\nContent-Length: %d\r\n\r\n" % (service.key.encode(), len(body))
    )
    assert wire.readline() == b"HTTP/1.1 100 Continue\r\n"
    wire.write(body)
    assert statuses(wire) == [201]


def test_what_is_not_http_is_told_so(wire):
    wire.write(b"Good evening\r\n\r\n")
    assert statuses(wire) == [400]


def test_a_client_that_stops_sending_still_gets_its_answer(service):
    for _ in range(20):  # the end of its stream races the answer
        with socket.create_connection(("127.0.0.1", service.port), timeout=60) as line:
            line.sendall(b"GET /healthz HTTP/1.1\r\nHost: here\r\n\r\n")
            line.shutdown(socket.SHUT_WR)
            assert line.recv(12) == b"HTTP/1.1 200"


def test_an_answer_is_the_same_whether_or_not_the_connection_is_kept(api):
    kept, closed = (api.get("/healthz", headers={"Connection": way}) for way in ("keep-alive", "close"))
    assert kept.content == closed.content
    assert {*kept.headers, "connection"} == {*closed.headers}
    assert {"date", "content-type", "content-length", "x-request-id"} <= {*kept.headers}


def test_a_reader_who_falls_behind_gets_every_answer_whole(service, api, wire):
    combat = Combat(api)
    request = f"GET {combat.url} HTTP/1.1\r\nHost: here\r\nAuthorization: Bearer {combat.gm_token}\r\n"
    state, times = combat.get().content, 500  # more than a socket's buffers hold
    wire.write((f"{request}\r\n" * (times - 1) + f"{request}Connection: close\r\n\r\n").encode())
    eventually(lambda: service.log.count(combat.id) > times // 5)
    assert wire.read().count(state) == times


def test_a_commands_path_is_read_as_any_other(api):
    combat = Combat(api)
    assert ok(api.post(f"{combat.url}//advance/"))["state"]["phase"] == 2
    refused(api.post(f"{combat.url}/retreat"), 404, "not_found")
    refused(api.post(f"{combat.url}/events"), 405, "method_not_allowed")


def test_a_command_with_a_malformed_host_is_refused(api):
    combat = Combat(api)
    before = combat.state()
    refused(api.post(f"{combat.url}/advance", headers={"Host": "a/b"}), 400, "bad_request")
    assert combat.state() == before


def test_a_client_that_pipelines_and_hangs_up_leaves_no_error_in_the_log(service, api):
    combat = Combat(api)
    head = f"HTTP/1.1\r\nHost: here\r\nAuthorization: Bearer {combat.gm_token}\r\n\r\n"
    before = len(service.log)
    for route in ("advance", "start") * 5:
        with socket.create_connection(("127.0.0.1", service.port), timeout=60) as line:
            line.sendall(f"POST {combat.url}/{route} {head}GET /healthz {head}".encode())
    eventually(lambda: service.log[before:].count(f'"combat":"{combat.id}"') >= 10)
    assert '"level":"error"' not in service.log[before:]


@pytest.mark.parametrize("requests", [0, 1, 2])
def test_a_connection_is_closed_when_idle_but_not_while_it_waits_for_an_answer(requests):
    patience = 0.05

    async def slow(scope, receive, send):
        await asyncio.sleep(patience * 3)
        await send(whole_answer(200, b"text/plain", b"at last"))

    async def until_the_hang_up():
        config = uvicorn.Config(slow, timeout_keep_alive=patience, log_config=None, access_log=False)
        config.load()
        theirs, ours = socket.socketpair()
        ours.sendall(b"GET / HTTP/1.1\r\nHost: here\r\n\r\n" * requests)
        loop = asyncio.get_running_loop()
        await loop.connect_accepted_socket(lambda: Connection(config, ServerState(), {}), theirs)
        with ours, ours.makefile("rb") as file:
            ours.settimeout(60)
            return await asyncio.to_thread(file.read)

    assert uvloop.run(until_the_hang_up()).count(b"at last") == requests
