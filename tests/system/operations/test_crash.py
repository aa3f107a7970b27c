"""kill -9, of the service, of a worker, and of the private Redis."""

import itertools
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from events.log.files import export
from tests.support.service import Service, eventually
from tests.system.operations.playing import Duel, post
from tests.system.operations.processes import all_ended, descendants


def correction(number):
    return {"combatant": "astrid", "hp": 1 + number % 5, "reason": f"number {number}."}


@pytest.mark.parametrize("workers", ["1", "2"])
def test_kill_9_loses_no_acknowledged_command_and_leaves_no_process(tmp_path, workers):
    answers = []

    def keep_correcting():
        with service.client() as client, suppress(httpx.TransportError):
            for number in itertools.count():
                headers = {"Idempotency-Key": str(number)}
                answer = client.post(f"{duel.path}/corrections", json=correction(number), headers=headers)
                if answer.status_code == 503:  # A worker may outlive Redis by an instant.
                    return
                answers.append(answer.raise_for_status().json())

    with ThreadPoolExecutor() as pool, Service(tmp_path, "--workers", workers) as service:
        with service.client() as api:
            duel = Duel(api)
        children = descendants(service.pid)
        writer = pool.submit(keep_correcting)
        eventually(lambda: len(answers) >= 20 or writer.done())
        service.kill()
        writer.result(60)
    assert any("-server" in child.command for child in children)
    eventually(lambda: all_ended(children))

    with service, service.client() as api:
        for number, first in enumerate(answers):
            assert post(api, f"{duel.path}/corrections", correction(number), key=str(number)) == first
        in_flight = len(answers)
        post(api, f"{duel.path}/corrections", correction(in_flight), key=str(in_flight))
        log = export.parse(duel.export(api))
    assert all(log.entries[answer["seq"] - 1].hash == answer["receipt"] for answer in answers)
    assert log.header.events == answers[-1]["seq"] + answers[1]["seq"] - answers[0]["seq"]


def test_the_private_redis_comes_back_by_itself_with_everything(tmp_path):
    with Service(tmp_path) as service, service.client() as api:
        duel = Duel(api)
        before = duel.export(api)
        [server] = [child for child in descendants(service.pid) if child.parent == service.pid]
        os.kill(server.pid, signal.SIGKILL)
        eventually(lambda: "starting it again" in service.log)
        eventually(lambda: all(api.get("/readyz").is_success for _ in range(5)))
        assert duel.export(api) == before
        assert duel.play_phase(api)["events"]


def test_metrics_add_up_all_workers_and_outlive_them(tmp_path):
    anew = {"Connection": "close"}  # so that any worker may answer

    def counted():
        families = text_string_to_metric_families(api.get("/metrics", headers=anew).raise_for_status().text)
        return sum(
            sample.value
            for family in families
            for sample in family.samples
            if sample.name == "clashlog_request_seconds_count" and sample.labels["route"] == "/readyz"
        )

    with Service(tmp_path, "--workers", "2") as service, service.client() as api:
        workers = [child for child in descendants(service.pid) if "spawn_main" in child.command]
        assert len(workers) == 2
        for _ in range(10):
            api.get("/readyz", headers=anew)
        eventually(lambda: counted() == 10)
        for worker in workers:
            os.kill(worker.pid, signal.SIGKILL)
        eventually(lambda: all_ended(workers))
        for _ in range(5):
            api.get("/readyz", headers=anew)  # It waits in the backlog for a new worker.
        eventually(lambda: counted() == 15)
        children = descendants(service.pid)
        assert service.stop() == 0
    eventually(lambda: all_ended(children))
