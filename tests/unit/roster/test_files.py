"""Files as people save them. LibreOffice 7.4 saved those in `saved/`."""

import csv
import unicodedata
from io import BytesIO, StringIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from events.refusal import Malformed
from service.roster import limits
from service.roster.reading import Upload, read_roster
from service.runtime.overload import TooLarge
from tests.support.rosters import EXAMPLE, entries, errors, workbook

SAVED = Path(__file__).with_name("saved")
HEADER, _, BODY = EXAMPLE.partition("\n")
KNIGHT = [["name", "preset"], ["Ada", "knight"]]


def separated_by(separator, **style):
    text = StringIO()
    csv.writer(text, delimiter=separator, **style).writerows(csv.reader(StringIO(EXAMPLE)))
    return text.getvalue()


def rezipped(data, change):
    file = BytesIO()
    with ZipFile(BytesIO(data)) as source, ZipFile(file, "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, change(source.read(name)) if "sheet1" in name else source.read(name))
    return file.getvalue()


def test_the_example_reads_as_it_is_written():
    bjorn, astrid, odo, bandit, ogre = entries(EXAMPLE)
    assert (bjorn.name, bjorn.side, bjorn.kind, bjorn.preset) == ("Björn", "party", "character", "knight")
    assert (bjorn.sheet["hp"], bjorn.sheet["armour"], bjorn.sheet["skills"]["sword"]) == (32, 9, 17)
    assert bjorn.sheet["weapons"][0] == {"id": "sword", "skill": "sword", "quality": 4}
    assert [weapon["id"] for weapon in astrid.sheet["weapons"]] == ["bow", "short_sword"]
    assert (odo.sheet["hp"], bandit.kind, ogre.sheet["hp"]) == (20, "creature", 60)


UNTIDY = {
    **{f"separated by {it!r}": separated_by(it) for it in ";\t|"},
    "a declared separator": "sep=~\n" + separated_by("~"),
    "all in quotes": separated_by(",", quoting=csv.QUOTE_ALL),
    "spaces after separators": separated_by(";").replace(";", " ; "),
    **{codec: EXAMPLE.encode(codec) for codec in ("utf-8-sig", "utf-16", "utf-16-le")},
    "old Mac line ends": EXAMPLE.replace("\n", "\r"),
    "capitals": f"{HEADER.upper()}\n{BODY}",
    "title case and spaces": f"{HEADER.title().replace('_', ' ').replace(',', ' , ')}\n{BODY}",
    "empty rows": "\n" + EXAMPLE.replace("\n", "\n\n,,,\n  \n"),
    "a title": '"Eldmark" party; spring, 1402\nName,Eldmark\n\n' + EXAMPLE,
    "a trailing separator": EXAMPLE.replace("\n", ",\n"),
    "short rows": "\n".join(line.rstrip(",") for line in EXAMPLE.splitlines()),
    "the header twice": EXAMPLE.replace("Bandit,", f"{HEADER}\nBandit,"),
    "a code fence": f"```csv\n{EXAMPLE}```\n",
    "decomposed accents": unicodedata.normalize("NFD", EXAMPLE),
    "12.0 and 12,0": separated_by(";").replace("32", "32.0").replace("26", "26,00"),
    "no-break spaces": EXAMPLE.replace(" ", "\xa0"),
    "capitals in values": EXAMPLE.replace("knight", "Knight").replace("creature", "CREATURE"),
}


@pytest.mark.parametrize("file", UNTIDY.values(), ids=UNTIDY)
def test_an_untidy_file_reads_like_the_clean_one(file):
    assert entries(file) == entries(EXAMPLE)


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "csv"])
def test_what_a_spreadsheet_saved_reads_like_the_clean_one(suffix):
    upload = Upload((SAVED / f"party.{suffix}").read_bytes(), encoding="windows-1252")
    roster = read_roster("malleus", upload, [])
    assert [line.entry for line in roster.lines] == entries(EXAMPLE)
    assert [line.row for line in roster.lines] == [4, 5, 6, 8, 9]
    assert [(it.cell, it.column) for it in roster.warnings] == [("M3", "Player")]


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_failed_formula_or_a_date_is_not_taken_for_an_empty_cell(suffix):
    formula, date = errors((SAVED / f"broken.{suffix}").read_bytes())
    assert (formula.cell, date.cell) == ("C2", "D2")
    assert "#DIV/0!" in formula.detail
    assert "date" in date.detail


def test_a_formula_that_was_never_calculated_is_an_error():
    file = workbook(Party=[["name", "preset", "hp"], ["Ada", "knight", "=2+2"]])
    [error] = errors(
        rezipped(
            file, lambda xml: xml.replace(b"<v>0</v></c></row></sheetData", b"<v/></c></row></sheetData")
        )
    )
    assert (error.cell, "no result" in error.detail) == ("C2", True)


@pytest.mark.parametrize(("name", "codec"), [("Björn", "cp1252"), ("Пётр", "cp1251"), ("太郎", "shift_jis")])
def test_an_encoding_is_never_guessed(name, codec):
    file = f"name,preset\n{name},knight\n".encode(codec)
    with pytest.raises(Malformed, match=r"Line 2 is not UTF-8.*`encoding`"):
        entries(file)
    assert entries(file, encoding=codec)[0].name == name


def test_a_byte_order_mark_overrules_a_stated_encoding():
    assert entries(EXAMPLE.encode("utf-8-sig"), encoding="latin-1") == entries(EXAMPLE)


@pytest.mark.parametrize("encoding", ["klingon", "zip", "a\0b"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(Malformed, match="There is no encoding"):
        entries(EXAMPLE, encoding=encoding)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b" \n", "empty"),
        (b"Ada,knight\n", "no header"),
        (b'name,preset\n"Red" Erik,knight\n', "Row 2 is not CSV"),
        (b'name,preset\nAda,knight\n"Bo,knight\nCy,knight\n', "Row 3 is not CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it as XLSX"),
        (b'--x\r\nContent-Disposition: form-data; name="f"\r\n\r\nname\r\n', "--data-binary"),
        (workbook(Party=KNIGHT)[:900], "damaged"),
        (rezipped(workbook(Party=KNIGHT), lambda xml: xml[:-60]), "damaged"),
        (workbook(Party=[]), "no header"),
    ],
    ids=range(9),
)
def test_a_file_without_a_table_is_refused_with_its_cause(file, cause):
    with pytest.raises(Malformed, match=cause):
        entries(file)


def test_of_several_worksheets_with_rosters_one_must_be_named():
    file = workbook(Party=KNIGHT, Foes=[["name", "preset"], ["Grum", "ogre"]])
    with pytest.raises(Malformed, match=r"`Party`, `Foes`\. Name one as `worksheet`"):
        entries(file)
    with pytest.raises(Malformed, match="no worksheet `Beasts`"):
        entries(file, worksheet="Beasts")
    assert [it.name for it in entries(file, worksheet="foes")] == ["Grum"]


def test_a_cell_merged_over_rows_counts_in_each():
    def fill(sheet):
        for number, row in enumerate([["name", "preset", "side"], ["Ada", "knight"], ["Bo", "knight"]]):
            sheet.write_row(number, 0, row)
        sheet.merge_range("C2:C3", "guard")

    assert [it.side for it in entries(workbook(Party=fill))] == ["guard", "guard"]


def test_rows_are_limited_but_empty_ones_do_not_count():
    full = "name,preset\n" + "".join(f"n{n},peasant\n,\n" for n in range(limits.MAX_ROWS))
    assert len(entries(full)) == limits.MAX_ROWS
    with pytest.raises(TooLarge, match="1,000 rows"):
        entries(full + "one more,peasant\n")


@pytest.mark.parametrize(
    ("file", "limit"),
    [
        (lambda: "name" + ",x" * limits.MAX_COLUMNS, "500 columns"),
        (lambda: "name" + ",x" * 400 + ("\na" + ",1" * 400) * 600, "200,000 filled cells"),
        (lambda: rezipped(workbook(Party=KNIGHT), lambda xml: xml + b" " * 2**25), "Unzipped"),
        (lambda: workbook(Party=lambda sheet: sheet.write("ZZ90000", 1)), "reaches to ZZ90000"),
        (lambda: workbook(Party=lambda sheet: [sheet.write(it, 1) for it in ("A1", "XFD99999")]), "may span"),
    ],
)
def test_a_file_past_a_limit_is_refused_with_that_limit(file, limit):
    with pytest.raises(TooLarge, match=limit):
        entries(file())
