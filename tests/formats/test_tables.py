"""Cards and itineraries as people save them. The files in saved/ come from LibreOffice Calc."""

import csv
import datetime
import io
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import timesim
from timesim.games.trekking.decks import content
from timesim.games.trekking.decks.content import Card

SAVED = Path(__file__).parent / "saved"
HEADER = ["id", "day", "year", "title", "hours", "rewards"]
ROWS = [
    ["giza", 1, -2560, "Die Pyramide wächst, Stein für Stein", 3, "innovation progress"],
    ["bible", 2, 1455, 'Größe: "42 Zeilen"; più città', 1, ""],
]
CARDS = [Card(*row[:5], tuple(row[5].split())) for row in ROWS]
PLANS = "plan,person,event,innovation,progress,bonus\n"


def text(rows=(HEADER, *ROWS), **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


@pytest.fixture
def workbook(tmp_path):
    def save(rows, change=lambda sheet: None):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        change(book.active)
        book.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    return save


def problems(source, read=content.read_cards):
    with pytest.raises(timesim.InputError) as error:
        read(source)
    return str(error.value)


def years(source):
    cards, filled = content.read_deck(source)
    return [card.year for card in cards[: len(cards) - filled.repeats]]


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252", "mac_roman", "cp850"],
)
@pytest.mark.parametrize(("separator", "end"), [(",", "\n"), (";", "\r\n"), ("\t", "\r")])
def test_any_encoding_separator_and_line_end(tmp_path, encoding, separator, end):
    (tmp_path / "t").write_bytes(text(delimiter=separator, lineterminator=end).encode(encoding))
    assert content.read_cards(tmp_path / "t") == CARDS


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("Die Brücke", "cp1252"),
        ("Molière writes Tartuffe", "cp1252"),
        ("Colón llega a España", "cp1252"),
        ("BMW wird gegründet", "cp1252"),
        ("Niccolò Machiavelli", "cp1252"),
        ("Fonda un'università a Lima", "cp1252"),
        ("£1 note issued", "cp1252"),
        ("Unità d'Italia", "cp850"),
        ("Bitva na Bílé hoře", "cp1250"),
        ("Hołd pruski złożony królowi", "cp1250"),
    ],
)
def test_one_title_with_accents_among_plain_ones(tmp_path, title, encoding):
    rows = f"title;year\n{title};1\n" + "A public railway opens;1825\n" * 30
    (tmp_path / "t").write_bytes(rows.encode(encoding))
    assert content.read_cards(tmp_path / "t")[0].title == title


def test_windows_punctuation_is_not_taken_for_another_encoding(tmp_path):
    title = "„Wir“ – l’uomo è “qui”… Dušan, 5 €"
    (tmp_path / "t").write_bytes(f"year;title\n1;{title}".encode("cp1252"))
    assert content.read_cards(tmp_path / "t")[0].title == title


FORMS = {
    "title and gaps": text([["Year 7: history"], [], HEADER, [], ROWS[0], [""] * 6, ROWS[1], []]),
    "other order": text([row[::-1] for row in (HEADER, *ROWS)]),
    "German": text([["ID", "Tag", "JAHR", "Titel ", "Stunden (h)", "Belohnungen:"], *ROWS]),
    "Italian": text([["Codice", "Giorno", "Anno", "Evento", "Ore", "Ricompense"], *ROWS]),
    "unknown column": text([[*HEADER, "Date"], *([*row, "today"] for row in ROWS)]),
    "header again": text([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "sep line": "sep=;\n" + text(delimiter=";"),
    "from a chat": f"```csv\n{text()}```\n",
    "indented": "\ufeff\n" + "".join(f"    {line}\n" for line in text().splitlines()),
    "spaces after quotes": text(quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "decomposed": text().replace("ä", "a\u0308").replace("Die ", "Die\u00a0\u200b"),
    "units": text().replace(",3,", ",3 Std.,").replace(",1,-", ",Day 1,-"),
    "numbered rewards": text(
        [[*HEADER[:5], "Reward 1", "Reward 2"], [*ROWS[0][:5], "innovation", "progress"], ROWS[1]]
    ),
    "a column a reward": text(
        [[*HEADER[:5], "Innovation", "Progress"], [*ROWS[0][:5], "x", 1], [*ROWS[1][:5], 0]]
    ),
    "frame": pd.read_csv(io.StringIO(text()), dtype={"hours": float}),
    "indexed frame": pd.DataFrame(ROWS, columns=HEADER).set_index("id"),
    "dicts": [dict(zip(HEADER, [*row[:5], row[5].split()], strict=True)) for row in ROWS],
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_cards(form):
    assert content.read_cards(FORMS[form]) == CARDS


@pytest.mark.parametrize("name", ["cards.xlsx", "cards-german.csv", "cards-unicode.txt"])
def test_files_that_a_spreadsheet_saved(name):
    """They have a title, a merged day, a formula, a thousands mark and a format that adds BC."""
    found = [(c.day, c.year, c.title, c.hours, c.rewards) for c in content.read_cards(SAVED / name)]
    assert found == [
        (1, -2560, "Die Pyramide wächst", 3, ("innovation", "progress")),
        (1, -44, "Iden des März", 2, ("person",)),
        (2, 1492, 'Kolumbus ruft "Land"; più o meno', 4, ("crystal", "crystal")),
        (2, 1989, "Die Mauer fällt", 1, ()),
    ]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("title,year,era\na,44,BC\nb,44,AD\nc,-3,BC\nd,9,Rome", [-44, 44, -3, 9]),
        ("title,year,\na,44,v. Chr.\nb,9,", [-44, 9]),
        ("title,year,BC/AD\na,44,BC\nb,44,AD", [-44, 44]),
        ("title,year,pupil\na,44,AC\nb,44,MK\nc,9,JS", [44, 44, 9]),
        ("title,year,BCE?\na,44,x\nb,44,", [-44, 44]),
        ("title,year (BC)\na,44\nb,500", [-44, -500]),
        ("title,year (BC = minus)\na,-44\nb,500", [-44, 500]),
        ("title,year\na,476.000\nb,1492.000", [476, 1492]),
    ],
)
def test_what_other_cells_say_about_a_year(table, expected):
    assert years(table) == expected


def test_quotes_within_a_title_stay():
    table = 'year\ttitle\n1963\t"I have a dream" speech\n1969\tThe "Eagle" lands'
    titles = [card.title for card in content.read_cards(table)[:2]]
    assert titles == ['"I have a dream" speech', 'The "Eagle" lands']


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("", "is empty."),
        ("deck.csv", "add _file"),
        ("1492,Columbus", "no header row with the columns year and title"),
        ("title,year\n\n", "no rows below its header"),
        ("title,yaer\na,1", "row 1: the header has no column year. If 'yaer' is it"),
        ("title,year,houres\na,1,2", "no column hours. If 'houres' is it"),
        ("title,year,Jahr\na,1,2", "two columns for year"),
        ("Titel;Jahr;Stunden\n\na;1;3,5", "row 3, column hours ('Stunden'): '3,5' is not a whole"),
        ("title,year\nGiza,2,560 BC", "row 2: has more cells than the header"),
        ("year,title,note\n1,a,\n2,b, the c,\n3,d,", "row 3: has more cells than the header"),
        ('year,title\n1,"Open\n2,b\n3,c', "row 2, column title: has a quote that is not closed"),
        ("year,title\n1,#NAME?", "spreadsheet error #NAME?"),
        ("year,title\n1,\n2,b", "row 2, column title: is empty"),
        ("title,year\nAncient Egypt,\nb,2", "row 2, column year: is empty"),
        ("title,year\na,1\nb,2\nSumme,3", "row 4: is a row of totals"),
        ("id,title,year\nx,a,1\nX,b,2", "row 3, column id: 'X' is a duplicate of row 2"),
        ("id,title,year\nancestor,a,1", "kept for the ancestors"),
        ("title,year,era\na,44 AD,BC", "ambiguous"),
        ("title,year,checked\na,44,AC", "row 2, column 'checked': 'AC' may be the year's era"),
    ],
)
def test_a_fault_is_named_with_its_place(table, cause):
    assert cause in problems(table)


def test_all_problems_are_reported_with_the_file(tmp_path):
    (tmp_path / "t.csv").write_text("title,year,hours,rewards\na,x,0,gold\nb,1,1,\nc,,1,")
    with pytest.raises(timesim.InputError) as error:
        timesim.new("trekking", cards_file=tmp_path / "t.csv", days=0)
    assert len(error.value.problems) - len(error.value.offers) == 5
    assert sum(f"{tmp_path / 't.csv'}: row " in line for line in error.value.problems) == 4
    assert problems("title,year\n" + "a,x\n" * 80).endswith("and 30 more problems.")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\xd0\xcf\x11\xe0", "old or locked Excel file"),
        (b"PK\x03\x04 cut off", "not a readable workbook"),
        (b"{\\rtf1 title,year}", "formatted document"),
        (b"\x89PNG\0\0", "not a text file"),
    ],
)
def test_a_file_of_another_kind_says_so(tmp_path, data, cause):
    (tmp_path / "t.csv").write_bytes(data)
    assert cause in problems(tmp_path / "t.csv")


@pytest.mark.parametrize(
    ("place", "value", "shown_as", "cause"),
    [
        ("B2", 1492, "yyyy-mm-dd", "column year: was made a date"),
        ("B2", datetime.date(2026, 5, 3), "d-mmm", "column year: was made a date"),
        ("A2", datetime.date(2001, 9, 11), "m/d/yy", "column title: was made the date 2001-09-11"),
        ("C2", datetime.time(3), "h:mm", "column hours: was made a date or a time"),
        ("C2", "=1+2", "General", "column hours: is a formula without a result"),
        ("A2", "#REF!", "General", "column title: holds the spreadsheet error #REF!."),
        ("C2", 2.5, "0", "'2.5' is not a whole number"),
    ],
)
def test_a_cell_that_the_spreadsheet_changed(workbook, place, value, shown_as, cause):
    def change(sheet):
        sheet[place] = value
        sheet[place].number_format = shown_as

    assert cause in problems(workbook([["title", "year", "hours"], ["a", 1, 1]], change))


@pytest.mark.parametrize(
    ("value", "shown_as", "year"),
    [
        (44, '0 "BC"', -44),
        (44, "0\\ \\B\\C", -44),
        (44, '[<0]0" BC";0" AD"', 44),
        (44, '[>3000]#,##0;0" v. Chr."', -44),
        (-44, '0" AD";0" BC"', -44),
        (datetime.date(1815, 6, 18), "dd.mm.yyyy", 1815),
        (datetime.date(1969, 7, 20), "mm-dd-yy", 1969),
    ],
)
@pytest.mark.parametrize("epoch", [1899, 1904])
def test_a_year_is_read_as_its_format_shows_it(workbook, value, shown_as, year, epoch):
    def change(sheet):
        sheet["B2"].number_format = shown_as
        if epoch == 1904:
            sheet.parent.epoch = datetime.datetime(1904, 1, 1)

    assert years(workbook([["title", "year"], ["a", value]], change)) == [year]


def test_a_table_may_lie_anywhere_among_other_sheets(workbook):
    def change(sheet):
        sheet.move_range("A1:F3", 60, 4)
        sheet["Z62"] = "a remark at the side"
        sheet.parent.create_sheet("About", 0)["A1"] = "Title"
        sheet.parent.copy_worksheet(sheet).sheet_state = "hidden"

    assert content.read_cards(workbook([HEADER, *ROWS], change)) == CARDS


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16"])
def test_a_workbook_may_name_and_encode_its_parts_as_it_likes(tmp_path, encoding):
    path = tmp_path / "t.xlsx"
    with zipfile.ZipFile(SAVED / "cards.xlsx") as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            xml = old.read(name).decode().replace("sharedStrings.xml", "texts.xml")
            xml = xml.replace("UTF-8", encoding)
            new.writestr(name.replace("sharedStrings", "texts"), xml.encode(encoding))
    assert content.read_cards(path) == content.read_cards(SAVED / "cards.xlsx")


def test_rows_after_a_long_gap_are_read(workbook):
    path = workbook([HEADER, *ROWS], lambda sheet: sheet.move_range("A3:F3", 30_000))
    assert content.read_cards(path) == CARDS


def test_of_two_tables_none_is_chosen(workbook):
    path = workbook([HEADER, *ROWS], lambda sheet: sheet.parent.copy_worksheet(sheet))
    assert "has a table in the sheets 'Sheet' and 'Sheet Copy'" in problems(path)


def test_a_last_row_of_punctuation_is_a_row():
    assert content.read_itineraries(PLANS + "a,o\n;,,,,,\n")[-1].id == ";"


def test_an_itinerary_may_be_named_once(workbook):
    full = content.read_itineraries(PLANS + "a,o,,,,3\na,2,crystal,,,\nb,,,o,,")
    assert [plan.rows for plan in full] == [
        (("o", "", "", "", 3), (2, "crystal", "", "", "")),
        (("", "", "o", "", ""),),
    ]
    typed = PLANS + "a,O,-,,,+3 Punkte\n,2.0,Kristall,,,\nb,,,o,,"
    assert content.read_itineraries(typed) == full
    rows = [line.split(",") for line in typed.splitlines()]
    assert content.read_itineraries(workbook(rows, lambda s: s.merge_cells("A2:A3"))) == full
    merged = workbook(rows, lambda sheet: sheet.merge_cells("F2:F3"))
    assert "row 3, column bonus: is merged" in problems(merged, content.read_itineraries)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,o\nb,o\nA,o", "row 4, column plan: 'A' is a duplicate of row 2"),
        ("a,o\n,o\na,o\n,o", "row 4, column plan: 'a' is a duplicate of row 2"),
        ("a,o\na,o\n,o\nb,o\nb,o", "row 4, column plan: is empty"),
        ("a,x", "column person: must be empty, o, crystal or points"),
        ("a,o,,,,o", "column bonus: must be empty, crystal or points"),
    ],
)
def test_a_faulty_itinerary(rows, cause):
    assert cause in problems(PLANS + rows, content.read_itineraries)
