"""What clients do on the wire: pipelining, offers of HTTP/2, hang-ups, and what is not HTTP at all."""

import re
import socket
from contextlib import suppress

import pytest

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


@pytest.mark.parametrize("chunked", [False, True])
def test_a_request_that_offers_http2_keeps_its_body(service, api, chunked):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAMAAABkAAQCAAAA"}
    combat = Combat(api)
    start = combat.state()
    for _ in range(2):
        ok(api.post(f"{combat.url}/advance"))
    body = b'{"to": %d}' % start["seq"]
    undone = ok(api.post(f"{combat.url}/undo", content=iter([body]) if chunked else body, headers=offer))
    assert (undone["state"]["round"], undone["state"]["phase"]) == (start["round"], start["phase"])
    assert "upgrade" not in service.log.lower()


@pytest.mark.parametrize(
    "head",
    [b"/ HTTP/1.1\r\nX: " + b"x" * 2**22, b"/ HTTP/1.1" + b"\r\nX: x" * 2**19, b"/" * 2**22 + b" HTTP/1.1"],
    ids=["one long header", "many headers", "a long path"],
)
def test_an_oversized_head_is_refused(service, api, head):
    with socket.create_connection(("127.0.0.1", service.port), timeout=60) as line:
        with suppress(ConnectionError):  # it is hung up on before all is sent
            line.sendall(b"GET %b\r\nHost: here\r\n\r\n" % head)
        assert line.recv(12) == b"HTTP/1.1 400"
    assert api.get("/healthz", headers={"Cookie": "x" * 60_000}).is_success


def test_a_made_up_method_makes_no_series_of_metrics(api):
    assert api.request("BREW", "/healthz").status_code == 405
    eventually(lambda: 'method="unknown"' in api.get("/metrics").text)
    assert "BREW" not in api.get("/metrics").text
