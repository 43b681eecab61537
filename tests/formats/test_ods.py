"""ODS files, and the dates of both kinds of workbook. saved/ has files from LibreOffice Calc."""

import datetime
import zipfile
from pathlib import Path

import openpyxl
import pytest

import timesim
from timesim.games.trekking.decks import content

SAVED = Path(__file__).parent / "saved"
NAMES = " ".join(
    f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for short, name in {"o": "office", "t": "table", "x": "text", "s": "style"}.items()
)


def cell(text="", attributes=""):
    return f"<t:table-cell {attributes}>{text and f'<x:p>{text}</x:p>'}</t:table-cell>"


def row(*cells, times=1):
    return f'<t:table-row t:number-rows-repeated="{times}">{"".join(cells)}</t:table-row>'


def date(value, shown):
    return cell(shown, f'o:value-type="date" o:date-value="{value}"')


@pytest.fixture
def ods(tmp_path):
    def save(*rows, kind="spreadsheet"):
        table = f"<t:table>{row(cell('title'), cell('year'))}{''.join(rows)}</t:table>"
        with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
            archive.writestr("mimetype", f"application/vnd.oasis.opendocument.{kind}")
            body = f"<o:body><o:{kind}>{table}</o:{kind}></o:body>"
            archive.writestr("content.xml", f"<o:document {NAMES}>{body}</o:document>")
        return tmp_path / "t.ods"

    return save


def events(source):
    cards, filled = content.read_deck(source)
    return [(card.year, card.title) for card in cards[: len(cards) - filled.repeats]]


def test_it_reads_like_the_same_workbook():
    assert content.read_cards(SAVED / "cards.ods") == content.read_cards(SAVED / "cards.xlsx")


def test_dates_a_comment_and_a_hidden_sheet():
    assert events(SAVED / "dates.ods") == [
        (1815, "Waterloo"),
        (1903, "The first flight"),
        (1969, "Boots on the Moon"),
    ]


def test_a_scenario_may_name_one(tmp_path):
    (tmp_path / "unit.ods").write_bytes((SAVED / "dates.ods").read_bytes())
    (tmp_path / "s.toml").write_text('game = "trekking"\nrules.cards_file = "unit.ods"')
    assert "Waterloo" in timesim.load(tmp_path / "s.toml").rules["cards"]


def test_repeats_spaces_and_dates_before_the_era(ods):
    gap = row(cell("", 't:number-columns-repeated="16384"'), times=10**6)
    ides = row(cell("The<x:s/><x:span>Ides</x:span>"), date("-0044-03-15", "15.03.44"), times=2)
    assert events(ods(gap, ides, gap)) == [(-44, "The Ides")] * 2


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (row(times=5) + row(cell("a"), cell("x")), "row 7, column year"),
        (row(cell("a"), date("1904-01-31", "31.01.04")), "was made a date"),
        (row(cell("a"), date("2026-05-03", "3. May")), "was made a date"),
        (row(cell("a"), cell("", 't:formula="of:=1+1"')), "formula without a result"),
        (row(cell("#REF!"), cell("1")), "spreadsheet error"),
        (row(cell("a"), cell("1"), times=10**9), "limit of 20,000 rows"),
        (row(cell("a" * 10**5, 't:number-columns-repeated="99"')), "limit of 2 MB"),
        (row(cell("a"), times="many"), "not a readable workbook"),
        ("<open>", "not a readable workbook"),
    ],
    ids=lambda value: value[-30:],
)
def test_faults(ods, rows, cause):
    with pytest.raises(timesim.InputError, match=cause):
        events(ods(rows))


def test_a_text_document_is_no_table(ods):
    with pytest.raises(timesim.InputError, match="not a readable workbook"):
        events(ods(kind="text"))


@pytest.mark.parametrize(("above", "is_date"), [(1869, True), (1215, False)])
def test_a_date_around_1900_may_be_a_typed_year(tmp_path, above, is_date):
    """Typed into a cell for dates, 1447 shows as this day."""
    book = openpyxl.Workbook()
    flight, moon = datetime.date(1903, 12, 17), datetime.date(1969, 7, 20)
    for cells in (("Date", "Event"), (above, "a"), (flight, "b"), (moon, "c")):
        book.active.append(cells)
    book.save(tmp_path / "t.xlsx")
    _, filled = content.read_deck(tmp_path / "t.xlsx", skip_bad_rows=True)
    assert filled.skipped == ([] if is_date else [3])
