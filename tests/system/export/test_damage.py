"""Each kind of damage keeps a log out of the tables, whether it is in a file or in Redis."""

import gzip
import re

import pytest
import redis

from events.log.chain import digest, link
from events.store.key_names import keys_of
from tests.support.analyst import Numbered, log_of, run, save, sql
from tests.support.combat import Combat


def changed(old, new):
    def damage(lines):
        assert old in lines[3]
        return [*lines[:3], lines[3].replace(old, new, 1), *lines[4:]]

    return damage


def hashed_as_it_stands(lines):
    """An event that is not canonical JSON, in a chain that was made again over its very bytes."""
    header, *lines = changed(b'"actor":', b'"actor": ')(lines)
    head, forged = "0" * 64, []
    for line in lines:
        head = link(head, digest(line.partition(b'"event":')[2][:-2]))
        forged.append(re.sub(rb'(?<="hash":")\w+', head.encode(), line, count=1))
    return [re.sub(rb'(?<="head":")\w+', head.encode(), header), *forged]


IN_A_FILE = {
    "a changed value": (changed(b'"actor":"gm"', b'"actor":"s1"'), "event 3 does not match its hash"),
    "an added field": (changed(b'"actor"', b'"aside":1,"actor"'), "event 3 does not match its hash"),
    "a doubled key": (changed(b'"actor"', b'"actor":"s1","actor"'), "stands twice"),
    "a changed hash": (lambda it: changed(it[3][17:81], b"0" * 64)(it), "event 3 does not match its hash"),
    "a hash of other bytes": (hashed_as_it_stands, "event 3 does not match its hash"),
    "a dropped line": (lambda it: it[:3] + it[4:], "event 4 stands where 3 belongs"),
    "a doubled line": (lambda it: it[:4] + it[3:], "event 3 stands where 4 belongs"),
    "swapped lines": (lambda it: [*it[:3], it[4], it[3], *it[5:]], "event 4 stands where 3 belongs"),
    "a lost last line": (lambda it: it[:-1], "the log is cut off"),
    "half a last line": (lambda it: [*it[:-1], it[-1][:-40]], "may have been cut off"),
    "another head": (
        lambda it: [re.sub(rb'(?<="head":")\w+', b"0" * 64, it[0]), *it[1:]],
        "is not the header's `head`",
    ),
    "another's header": (lambda it: [it[0].replace(b'02",', b'ff",', 1), *it[1:]], "names another combat"),
    "two logs": (lambda it: it + it, "a second log"),
    "bytes that are no text": (changed(b'"gm"', b'"\xf6"'), "not UTF-8"),
    "half a gzip": (lambda it: [gzip.compress(b"".join(it))[:-99]], "gzip data is damaged"),
}


def test_damaged_files_are_named_and_the_sound_ones_written(tmp_path):
    logs, complaints = save(tmp_path / "logs", Numbered(1)), {}
    for number, (kind, (damage, complaint)) in enumerate(IN_A_FILE.items(), start=1):
        lines = log_of(Numbered(number * 256 + 2)).splitlines(keepends=True)
        (logs / f"{kind}.jsonl").write_bytes(b"".join(damage(lines)))
        complaints[kind] = complaint
    printed = run("export", logs, "--out", tmp_path / "out", status=1).stderr
    named = dict(re.findall(r"([^/]+)\.jsonl: left out\. (.*)", printed))
    assert named.keys() == complaints.keys()
    assert not {kind: named[kind] for kind in named if complaints[kind] not in named[kind]}
    assert sql(tmp_path / "out", "SELECT key FROM combats") == [(f"{1:020x}",)]


def with_third(**fields):
    return lambda entries: entries | {b"3-0": entries[b"3-0"] | {k.encode(): v for k, v in fields.items()}}


IN_REDIS = {
    "a changed value": lambda it: with_third(event=it[b"3-0"][b"event"].replace(b'"gm"', b'"s1"'))(it),
    "a changed hash": with_third(hash="0" * 64),
    "half an event": lambda it: with_third(event=it[b"3-0"][b"event"][:-9])(it),
    "a dropped event": lambda it: {id: entry for id, entry in it.items() if id != b"3-0"},
    "swapped events": lambda it: it | {b"3-0": it[b"4-0"], b"4-0": it[b"3-0"]},
}


@pytest.mark.parametrize("kind", IN_REDIS)
def test_a_log_that_is_damaged_in_redis_is_left_out(kind, api, service, redis_url, tmp_path):
    combat = Combat(api)
    stream = keys_of(combat.id).events
    with redis.Redis.from_url(redis_url) as store:
        rewrite = store.pipeline().delete(stream)
        for id, entry in IN_REDIS[kind](dict(store.xrange(stream))).items():
            rewrite.xadd(stream, entry, id)
        rewrite.execute()
    try:
        result = run("export", "--url", service.url, "--key", combat.gm_token, "--out", tmp_path, status=1)
    finally:
        api.post("/v1/erasures", json={"combat": combat.id}).raise_for_status()
    assert f"combat {combat.id}: left out. Line 4" in result.stderr
    assert sql(tmp_path, "SELECT count(*) FROM all_rolls") == [(0,)]
