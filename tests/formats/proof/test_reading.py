"""A file that was only saved again reads as before; a damaged one is refused, with its line."""

import codecs
import gzip
import json
from io import BytesIO
from itertools import accumulate

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from events.log.commands import Entrant
from events.log.files import export
from events.log.files.jsonlines import MAX_LINE_CHARACTERS, values_in
from events.refusal import Malformed
from games.malleus.types.sheet import MalleusSheet
from tests.support.fights import Evening, eventful
from tests.support.games import GAMES

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


@pytest.fixture(scope="module")
def clean():
    return Evening(GAMES[0]).export()


def reversed_keys(pairs):
    return dict(reversed(pairs))


def respelt(data, **style):
    values = [json.loads(line, object_pairs_hook=reversed_keys) for line in data.splitlines()]
    return "\n".join(json.dumps(value, **style) for value in values)


@pytest.mark.parametrize("game", GAMES)
def test_a_log_reads_back_as_it_was_written(game, tmp_path):
    fight = eventful(game)
    (tmp_path / "fight.jsonl").write_bytes(fight.export())
    log = export.load(tmp_path / "fight.jsonl")
    assert (log.full, log.events, log.records) == (True, fight.events, fight.records)

    seen = export.parse(fight.export(fight.spectator))
    assert (seen.full, seen.header.head) == (False, fight.receipt)
    assert seen.events == [event for event in fight.events if not event.audience]


@settings(quick, max_examples=60)
@given(
    style=st.fixed_dictionaries(
        {
            "indent": st.sampled_from([None, 2, "\t"]),
            "ensure_ascii": st.booleans(),
            "sort_keys": st.booleans(),
        }
    ),
    newline=st.sampled_from(["\n", "\r\n", "\r", "\n\n", " \r\n\t\r\n"]),
    padding=st.sampled_from(["", "\n", "  \r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
    zipped=st.booleans(),
)
def test_however_it_is_saved_again_it_is_the_same_log(clean, style, newline, padding, encoding, zipped):
    data = (padding + respelt(clean, **style).replace("\n", newline) + padding).encode(encoding)
    assert export.parse(gzip.compress(data) if zipped else data).records == export.parse(clean).records


def test_whole_numbers_may_be_spelt_as_fractions(clean):
    respelt = clean.replace(b'"seq":3,', b'"seq":3.0,').replace(b'"round":1,', b'"round":1e0,')
    assert export.parse(respelt).records == export.parse(clean).records


def on_line(number, old, new):
    def damage(data):
        lines = data.splitlines(keepends=True)
        assert old in lines[number - 1]
        lines[number - 1] = lines[number - 1].replace(old, new, 1)
        return b"".join(lines)

    return damage


def keep_lines(data, count):
    return b"".join(data.splitlines(keepends=True)[:count])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (on_line(4, b'"actor":"gm"', b'"actor":"s9","actor":"gm"'), "Line 4: the key 'actor' stands twice"),
        (on_line(4, b'{"seq":3', b'{"event":{},"seq":3'), "Line 4: the key 'event' stands twice"),
        (on_line(4, b'{"seq":3', b'{"note":"x","seq":3'), "Line 4: .* unknown field `note`"),
        (on_line(4, b'{"seq":3', b'{"digest":"%b","seq":3' % (b"0" * 64)), "Line 4: .* either"),
        (on_line(4, b'"actor":"gm"', b'"actor":"me"'), "Line 4: event 3 does not match its hash"),
        (on_line(4, b'"actor":"gm"', b'"actor":NaN'), "Line 4: NaN is not"),
        (on_line(4, b'"actor":"gm"', b'"actor":1e999'), "Line 4: 1e999 is not"),
        (on_line(4, b'"actor":"gm"', b'"actor":' + b"9" * 5000), "Line 4: "),
        (on_line(4, b'"gm"', b'"\\ud800"'), "Line 4: "),
        (on_line(4, b'"gm"', b'"\xf6"'), "Line 4: this is not UTF-8"),
        (on_line(4, b'"gm"', b"[" * 100_000), "Line 4: .* nested too deeply"),
        (on_line(4, b'"gm"', b"[" * 900 + b"]" * 900), "Line 4: "),
        (on_line(4, b"}}", b"}"), "Line 4: this is not JSON"),
        (on_line(1, b'"version":1', b'"version":2'), "Line 1: the log is of format 2"),
        (on_line(1, GAMES[0].encode(), b"chess"), "Line 1: the rule set 'chess'"),
        (on_line(1, b'"head"', b'"tail"'), "Line 1: the header is wrong"),
        (lambda data: keep_lines(data, 5)[:-30], "Line 5: .* cut off"),
        (lambda data: keep_lines(data, 5), "Line 5: the log is cut off after event 4"),
        (lambda data: keep_lines(data, 1), "Line 1: the log is cut off"),
        (lambda data: keep_lines(data, 5) + data, "Line 6: a second log"),
        (lambda data: b"\r\n\r\n" + data.partition(b"\n")[2], "Line 3: this is not a Clashlog export"),
        (lambda data: gzip.compress(data)[:-9], "gzip data is damaged"),
        (lambda data: codecs.BOM_UTF8 + b"\n", "empty"),
    ],
)
def test_damage_is_refused_with_its_line(clean, damage, message):
    with pytest.raises(Malformed, match=message):
        export.parse(damage(clean))


def test_gzip_is_unpacked_only_so_far():
    with pytest.raises(Malformed, match="over 1,000 bytes"):
        export.parse(gzip.compress(b" " * 1_000_000), max_bytes=1000)


@pytest.mark.parametrize("indent", [None, 2])
def test_values_and_their_lines_do_not_depend_on_where_a_block_ends(indent):
    values = [{"n": n, "text": "é" * (n % 97), "list": [n] * (n % 7)} for n in range(4000)]
    texts = [json.dumps(value, indent=indent, ensure_ascii=False) for value in values]
    lines = list(accumulate((text.count("\n") + 1 for text in texts), initial=1))
    data = "\r\n".join(texts).encode()
    assert list(values_in(BytesIO(data))) == list(zip(lines, values, strict=False))
    for damage, problem in ((b"\xf6", "not UTF-8"), (b"{,", r"not JSON .* at column 2")):
        with pytest.raises(Malformed, match=f"Line {lines[-1]}: this is {problem}"):
            list(values_in(BytesIO(data + b"\n" + damage + b"\n")))


@pytest.mark.parametrize("filling", [b"a", b" ", b"[],", b" " * 9999 + b"\n"])
def test_a_huge_line_or_indented_value_is_refused_with_the_limit(clean, filling):
    megabyte = gzip.compress(filling * (2**20 // len(filling)))
    data = gzip.compress(keep_lines(clean, 3) + b'{"seq":[') + megabyte * 127
    with pytest.raises(Malformed, match=r"Line 4: .* at most 50,000,000 characters") as refused:
        export.parse(data)
    assert refused.value.code == "line_too_long"


def test_the_longest_event_that_can_be_written_is_within_the_line_limit():
    """That of a next fight holds every sheet, and JSON spends six characters on a control character."""

    def names(count):
        return ["".join(chr(14 + int(digit)) for digit in f"{n:0200}") for n in range(count)]

    def ids(count):
        return [f"{n:02}".rjust(64, '"') for n in range(count)]

    [name] = names(1)
    sheet = {
        **dict.fromkeys(("strength", "agility", "wits", "hp", "stability", "movement", "damage_dice"), 1),
        "skills": dict.fromkeys(names(200), 1),
        "weapons": [{"id": id, "skill": name} for id in ids(20)],
        "spells": [{"id": id, "skill": name, "condition": id} for id in ids(50)],
        "talents": [{"id": id, "tied_to": name} for id in ids(20)],
    }
    stored = msgspec.to_builtins(msgspec.convert(sheet, MalleusSheet))
    entrant = Entrant(side=name, name=name, external_id=name, sheet=stored, conditions=tuple(names(30)))
    assert 40_000_000 < 100 * len(msgspec.json.encode(entrant)) < 0.9 * MAX_LINE_CHARACTERS


def test_a_file_that_is_not_there_is_refused(tmp_path):
    with pytest.raises(Malformed, match="No such file"):
        export.load(tmp_path / "absent.jsonl")


@quick
@given(st.randoms(use_true_random=True), st.integers(0, 8), st.binary(max_size=4))
def test_no_change_of_bytes_gives_other_events(clean, luck, cut, inserted):
    at = luck.randrange(len(clean))
    try:
        log = export.parse(clean[:at] + inserted + clean[at + cut :])
    except Malformed:
        return
    assert log.records == export.parse(clean).records


@quick
@given(st.sampled_from([b"", b"\x1f\x8b", codecs.BOM_UTF16, b'{"format":"clashlog",']), st.binary())
def test_any_other_bytes_are_refused(start, rest):
    with pytest.raises(Malformed):
        export.parse(start + rest)
