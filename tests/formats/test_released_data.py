"""A data folder, a backup and exports that version 0.1.0 made. If a test fails here, the code is wrong."""

import gzip
import json
import tarfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from service.cli import main
from tests.formats.playing import play_phase
from tests.formats.test_kept_logs import narrowed
from tests.support.combat import Combat, ok, refused
from tests.support.service import Service

RELEASE = Path(__file__).parent / "0.1.0"
EXPECTED = json.loads(gzip.decompress((RELEASE / "expected.json.gz").read_bytes()))
PLAYED = ("malleus", "rogues")


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), env={"CLASHLOG_REDIS_URL": None})
    assert result.exit_code == 0, result.output
    return result.output


def export_file(name):
    return RELEASE / "exports" / f"{name}.jsonl.gz"


def lines_of(name):
    return gzip.decompress(export_file(name).read_bytes()).splitlines()


def unsigned_lines(export):
    """An export's lines, without the checkpoint that its header has gained."""
    header, *lines = export.content.splitlines()
    return [header.partition(b',"checkpoint":')[0] + b"}", *lines]


def combat_named(api, name):
    return Combat(api, opened=EXPECTED["combats"][name])


def without_offers(value):
    """`value` without the prompts' legal maneuvers, which today's rules work out and nothing stores."""
    if isinstance(value, dict):
        return {key: without_offers(item) for key, item in value.items() if key != "legal"}
    return list(map(without_offers, value)) if isinstance(value, list) else value


def assert_same(actual, expected):
    expected = without_offers(expected)
    assert narrowed(actual, expected) == expected


def assert_sound(combat, tmp_path):
    (tmp_path / "log.jsonl").write_bytes(combat.get("export").content)
    assert json.loads(run("verify", tmp_path / "log.jsonl", "--json"))["first_fault"] is None


@pytest.fixture(scope="module", params=["data folder", "backup"])
def source(request):
    return request.param


@pytest.fixture(scope="module")
def upgraded(source, tmp_path_factory):
    """A client of a service on the released data, with the released operator key."""
    folder = tmp_path_factory.mktemp("upgraded")
    if source == "backup":
        assert "restored: 6." in run("restore", RELEASE / "backup.gz", "--data-dir", folder)
        key = EXPECTED["operator_key"]
    else:
        with tarfile.open(RELEASE / "data.tar.gz") as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                (folder / member.name).write_bytes(archive.extractfile(member).read())
        key = ""  # the folder has it
    with Service(folder, env={"CLASHLOG_API_KEY": key}) as service, service.client() as api:
        yield api


def test_keys_keep_their_rights(upgraded):
    bearer = {name: {"Authorization": f"Bearer {key['token']}"} for name, key in EXPECTED["keys"].items()}
    listed = [combat["id"] for combat in ok(upgraded.get("/v1/combats", headers=bearer["read"]))["items"]]
    assert [id for id in listed if id in EXPECTED["listing"]] == EXPECTED["listing"]
    opened = ok(upgraded.post("/v1/combats", json={"ruleset": "rogues"}, headers=bearer["open"]))
    own = ok(upgraded.get("/v1/combats", headers=bearer["open"]))["items"]
    assert [combat["id"] for combat in own] == [opened["id"]]
    refused(upgraded.get("/v1/combats", headers=bearer["revoked"]), 401)


def test_a_repeated_request_gets_its_first_answer(upgraded, source):
    repeats = [repeat for repeat in EXPECTED["repeats"] if source != "backup" or repeat["in_backup"]]
    assert len(repeats) == (6 if source == "backup" else 12)
    for repeat in repeats:
        assert_same(ok(upgraded.request(**repeat["request"])), repeat["answer"])
    assert [key["name"] for key in ok(upgraded.get("/v1/keys"))["items"]] == ["open", "read"]


@pytest.mark.parametrize("game", PLAYED)
def test_each_fight_is_as_it_was_and_plays_on(upgraded, game, tmp_path):
    for name in (game, f"{game}-fork", f"{game}-closed"):
        assert_same(combat_named(upgraded, name).state(), EXPECTED["combats"][name]["state"])
        assert unsigned_lines(combat_named(upgraded, name).get("export")) == lines_of(name)
    combat, kept = combat_named(upgraded, game), EXPECTED["combats"][game]
    assert_same(combat.state(kept["seat_token"]), kept["seat_state"])
    assert unsigned_lines(combat.get("export", kept["seat_token"])) == lines_of(f"{game}-seat")
    refused(combat.get("", kept["revoked_token"]), 401)
    refused(combat_named(upgraded, f"{game}-closed").post("start"), 409)

    for running in (combat, combat_named(upgraded, f"{game}-fork")):
        before = running.state()["seq"]
        ok(running.post("undo"))  # into what the release wrote
        play_phase(running)
        play_phase(running)
        assert "rolled" in [event["type"] for event in running.events()[before:]]
        ok(running.post("close"))
        assert_sound(running, tmp_path)


@pytest.mark.parametrize("file", sorted(RELEASE.glob("exports/*")), ids=lambda file: file.name)
def test_an_export_verifies_and_replays(file):
    assert json.loads(run("verify", file, "--json"))["first_fault"] is None
    assert "Astrid" in run("replay", file)


@pytest.mark.parametrize("game", PLAYED)
def test_an_export_imports_and_its_fork_plays_on(service, api, game, tmp_path):
    run("import", export_file(game), "--url", service.url, "--key", service.key)
    kept = EXPECTED["combats"][game]
    imported = Combat(api, opened={"id": kept["id"], "gm_token": service.key})
    assert_same(imported.state()["combatants"], kept["state"]["combatants"])
    fork = Combat(api, opened=ok(imported.post("fork")))
    play_phase(fork)
    ok(fork.post("close"))
    assert_sound(fork, tmp_path)
