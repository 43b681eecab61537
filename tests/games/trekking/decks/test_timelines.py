"""Timelines as they are published, which were never meant to be decks."""

import json
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

import timesim
from timesim.cli import app
from timesim.games.trekking.decks import content
from timesim.language import speaking

FOLDER = Path(__file__).parent / "timelines"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
EVENTS = [(1492, "Columbus lands"), (1969, "Moon landing")]
PROSE = "A sentence that goes on about what happened and why it mattered to those who were there."


def events(source, **options):
    cards, filled = content.read_deck(source, **options)
    return [(card.year, card.title) for card in cards[: len(cards) - filled.repeats]]


def refusal(source, **options):
    with pytest.raises(timesim.InputError) as error:
        content.read_deck(source, **options)
    return error.value


def table(header, row):
    """`row` is a pattern for both events, with Y, T and a number N."""
    lines = (row.format(Y=y, T=t, N=n, P=f"{t}: {PROSE}") for n, (y, t) in enumerate(EVENTS, 1))
    return "\n".join([header, *lines])


@pytest.mark.parametrize("name", EXPECTED)
def test_each_kind_of_timeline(name):
    if "cards" in EXPECTED[name]:
        found = events(FOLDER / name, **EXPECTED[name].get("rules", {}))
        assert list(map(list, found)) == EXPECTED[name]["cards"]
    else:
        message = str(refusal(FOLDER / name))
        assert "century is unknown" in message
        assert "span" not in message


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Year,Title,Tags,House,Orte", "{Y},{T},war,Tudor,Rom"),
        ("Year,Title,Tags,House,Orte,Honours,Lore,Votes", "{Y},{T},1,2,3,4,5,6"),
        ("Anno,Evento,Nome,Notte,Giornale", "{Y},{T},Anna,sì,Il Sole"),
        ("Year,Title,Tag,Ore,Hour", "{Y},{T},war,gold,20:17"),
        ("Anno,Evento,Premio", "{Y},{T},Nobel"),
        ("Year,Title,Person,Innovation", "{Y},{T},A sailor,The caravel"),
        ("Year,Month,Day,Hour,Event", "{Y},7,20,0,{T}"),
        ("Tag;Monat;Jahr;Ereignis", "20.;Juli;{Y};{T}"),
        ("Giorno;Mese;Anno;Evento", "20;7;{Y};{T}"),
        ("Year,Day,Event", "{Y},20 July,{T}"),
        ("Day,Event", "{Y}-10-12 20:17,{T}"),
        ("Jahr;Tag;Ereignis", "{Y};12. 10. {Y};{T}"),
        ("Jahr;Tag;Ereignis", "{Y};20.7.;{T}"),
        ("Date,Day,Event", "{Y}-07-20,Sunday,{T}"),
        ("Year,Date,Event", "{Y},20 July,{T}"),
        ("Yr,Date,Event", "{Y},20 July,{T}"),
        ("Date,Event", "{Y}0720,{T}"),
        ("Year (start),Year (end),Event", "{Y},2000,{T}"),
        ("ID,START_DATE,END_DATE,NAME,TYPE", "{N},01-01-{Y},01-01-2000,{T},war"),
        ("Von;Bis;Was geschah", "{Y};2000;{T}"),
        ("Event Name,Event Type,Event Date", "{T},kind {N},July {Y}"),
        ("Zeitpunkt;Historisches Ereignis;Ort", "{Y};{T};Ort {N}"),
        ("Periodo;Evento storico;Luogo", "{Y};{T};Luogo {N}"),
        ("Name of Incident,Date,Month,Year,Country", "{T},20,July,{Y},Spain"),
        ("Year,Invention,Inventor", "{Y},{T},Some One {N}"),
        ("Year,Description,Category", "{Y},{T},kind {N}"),
        ("Year,Notes", "{Y},{T}"),
        ("Rank,Moment,Gist,Story", "{N},{Y},{T},{P}"),
        ("Our class, 7b\nAnnée;Fait", "{Y};{T}"),
        ("Events\nA\tB", "{T}\t{Y}"),
        ("", "{Y},{T}"),
        ("Date,Name,Event", "{Y},{T},{P}"),
        ("Datum;Ereignis;Bezeichnung", "{Y};{P};{T}"),
        ("Data;Nome;Evento", "{Y};{T};{P}"),
        ("Year,Name,Event", "{Y},Pupil {N},{T}"),
        ("Year,Name,Headline", "{Y},Pupil {N},{T}"),
        ("Year,Name,Event", "{Y},{T},Voyage"),
        ("| Year | Event |\n|:--|---|", "| **{Y}** | [{T}](page_(x)) |"),
    ],
)
def test_years_and_titles_are_found(header, row):
    cards, filled = content.read_deck(table(header, row))
    assert [(card.year, card.title) for card in cards[:2]] == EVENTS
    assert (filled.days, filled.hours, filled.rewards) == (2, 2, 2)
    assert content.read_cards(content.write_cards(cards)) == cards


def test_a_description_becomes_the_note_and_the_choice_is_told():
    cards, filled = content.read_deck(table("Date,Name,Event", "{Y},{T},{P}" + "." * 1000))
    assert cards[0].note.startswith(f"Columbus lands: {PROSE}")
    assert len(cards[0].note) == 1000
    assert "The titles are from the column 'Name'." in filled.remarks()


def test_a_calendars_day_is_unused_but_the_games_is_read():
    cards, filled = content.read_deck(table("Jahr,Monat,Tag,Spieltag,Titel", "{Y},7,20,{N},{T}"))
    assert ([card.day for card in cards], filled.unused) == ([1, 2], ["Monat", "Tag"])


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        ("Born,Died,Title", "{Y},1999,{T}", "no column year. If 'Born' or 'Died' is it"),
        ("Year,A,B", "{Y},{T},Some One {N}", "no column title. If 'A' or 'B' is it"),
        ("Date,Title", "3282{N},{T}", "number for the date 1989-11-09"),
        ("Rank,Title", "{N},{T}", "no column year."),
        ("Year,Title,Huors", "{Y},{T},3", "no column hours. If 'Huors' is it"),
        ("Jahr,Titel,Belonugen", "{Y},{T},Joker", "no column rewards"),
        ("Jahr,Titel,Tagg", "{Y},{T},1", "no column day"),
    ],
)
def test_what_could_be_two_things_is_refused(header, row, cause):
    assert cause in str(refusal(table(header, row)))


@pytest.mark.parametrize(
    ("source", "years"),
    [
        ("Date,Event\n1805-10,a\n1815-06,b", [1805, 1815]),
        ("Age (Mya),Event\n66,Impact\n3.3,Tools", [-66_000_000, -3_300_000]),
        ("Date (years ago),Event\n12000,a\n5000,b", [-10_000, -3000]),
        ("Vor Mio. Jahren;Ereignis\n66;Einschlag\n3,3;Werkzeug", [-66_000_000, -3_300_000]),
        ("Date (d/m/y),Event\n14/7/1789,a", [1789]),
        ("Year,Date,Event\n1789,5 May,a\n,14 July,b\n1793,,c", [1789, 1789, 1793]),
        ("Moment;Gist\n1.492;Landfall\n1789,0;Uprising", [1492, 1789]),
        ("Date,Event\nAD 32821,a\n3000,b", [32821, 3000]),
        ("id,year,title\na,32821,a", [32821]),
        ("Date,Era,Event\n15 March 44,BC,a", [-44]),
    ],
)
def test_a_year_is_read_in_the_light_of_its_column(source, years):
    assert [year for year, _ in events(source)] == years


def test_frames_with_dates():
    when = pd.to_datetime(["1815-06-18 11:00", "1969-12-31 23:30"]).tz_localize("America/New_York")
    expected = [(1815, "Waterloo"), (1969, "A party")]
    titles = [title for _, title in expected]
    stacked = pd.MultiIndex.from_tuples([("When", "Year"), ("Event", "Unnamed: 1_level_1")])
    for frame in (
        pd.DataFrame({"date": when, "event": titles}),
        pd.DataFrame({"date": when.tz_localize(None).to_period("M"), "event": titles}),
        pd.DataFrame({"event": titles}, index=when),
        pd.DataFrame(expected),
        pd.DataFrame(expected, columns=stacked, index=[7, 3]),
    ):
        assert events(frame) == expected


def test_a_timelinejs_sheet():
    sheet = """\
Year,Month,Day,Time,End Year,End Month,End Day,End Time,Display Date,Headline,Text,Media,Type,Group
,,,,,,,,,Our voyages,By class 7b,,title,
1400,,,,1600,,,,,The age of sail,,,era,
1492,10,12,2:00,1493,3,15,,Autumn,<b>Columbus</b> lands,"<p>Sand &amp; sea.</p><p>Gold?</p>",,,Sea
1969,7,20,,,,,,,,Moon landing,moon.png,,Space
"""
    cards, filled = content.read_deck(sheet)
    assert events(sheet) == EVENTS
    assert (cards[0].note, cards[0].extras, filled.days) == ("Sand & sea. Gold?", (), 2)
    assert "2 slides are no events and were left out." in filled.remarks()


FAULTY = (
    "Year,Event\n1492,Columbus lands\n1914–18,A war\nunknown,A fire\n1,a,b\n1969,Moon landing\n"
)


def test_a_refusal_offers_options_that_each_suffice(tmp_path):
    (file := tmp_path / "unit.csv").write_text(FAULTY, encoding="utf-8")
    with pytest.raises(timesim.InputError) as error:
        timesim.new("trekking", cards_file=file)
    first, skip = error.value.offers
    assert first.label == "Take the first year of each span, and leave out 2 other rows"
    assert str(error.value).endswith(
        "\nLeave out 3 rows and keep 2: add skip_bad_rows=True to the rules, "
        "or --skip-bad-rows to timesim deck check."
    )
    assert events(file, **skip.rules) == EVENTS
    assert events(file, **first.rules) == [EVENTS[0], (1914, "A war"), EVENTS[1]]
    game = timesim.new("trekking", cards_file=file, **first.rules)
    assert game.remarks[-2:] == [
        "1 span was read as its first year.",
        "2 rows could not be used and were left out: 4, 5.",
    ]
    game.save(tmp_path / "saved.toml")
    assert timesim.load(tmp_path / "saved.toml").rules == game.rules


def test_only_what_helps_is_offered():
    spans, nothing = "Year,Event\n1914–18,A war", "Year,Event\nunknown,A fire"
    assert [offer.rules for offer in refusal(spans).offers] == [{"first_year_of_spans": True}]
    assert refusal(nothing).offers == refusal(nothing, skip_bad_rows=True).offers == []


def test_the_offers_from_a_scenario_and_the_command_line(tmp_path):
    (tmp_path / "unit.csv").write_text(FAULTY, encoding="utf-8")
    scenario = tmp_path / "s.toml"
    scenario.write_text('game = "trekking"\n[rules]\ncards_file = "unit.csv"\n')
    with pytest.raises(timesim.InputError, match="skip_bad_rows=True"):
        timesim.load(scenario)
    scenario.write_text(scenario.read_text() + "skip_bad_rows=True\n")
    assert "were left out: 3, 4, 5." in timesim.load(scenario).remarks[-1]
    flags = ["--skip-bad-rows", "--first-year-of-spans"]
    said = CliRunner().invoke(app, ["deck", "check", str(tmp_path / "unit.csv"), *flags]).output
    assert "1914  A war" in said


def test_a_refusal_is_in_the_teachers_language():
    with speaking("de"):
        error = refusal("Jahr;Ereignis\n1492;Kolumbus\n1914–18;Krieg")
    assert error.problems[0].startswith("Zeile 3, Spalte 'Jahr': '1914–18' ist ein Zeitraum.")
    assert error.offers[1].label == "1 Zeile auslassen und 1 behalten"


@pytest.mark.parametrize(
    ("span", "first"),
    [("12k–9k BC", -12_000), ("201 million to 145 million years ago", -201_000_000)],
)
def test_a_span_in_deep_time(span, first):
    assert events(f"Year,Event\n{span},a", first_year_of_spans=True) == [(first, "a")]


@pytest.mark.parametrize(
    "text",
    [
        "# Unit\n\n{prose}## Old\n| Year | Event |\n|--|--|\n| 1492 | Columbus lands |\n"
        "## New, 1900 | now\n\nOr | not.\n\n| Year | Event |\n|:-:|--|\n| 1969 | Moon landing |",
        "Year | Event\n--|--\n1492 | Columbus lands\n**New**\nYear | Event\n--|--\n"
        "1969 | Moon landing\n\nThat is all.",
        "| Year | Event |\n|--|--|\n| 1492 | Columbus lands |\n\n## New\n\n"
        "| Title | Place | Date |\n|--|--|--|\n| Moon landing | Moon | 20 July 1969 |",
        "Year,Event\n1492,Columbus lands\n\nEvent,Note,Year\nMoon landing,a step,1969",
    ],
)
def test_tables_under_several_headings_are_one_deck(text):
    assert events(text.format(prose=f"{PROSE}\n\n" * 60)) == EVENTS


def test_a_broken_row_of_a_markdown_table_is_not_dropped():
    text = "| Year | Event |\n|--|--|\n| 1492 | Columbus lands |\n1969 | Moon landing"
    assert "row 4" in str(refusal(text))


@pytest.mark.parametrize("heading", ["Qty", "Copies", "Count", "Anzahl", "Quantità"])
def test_a_column_of_copies(heading):
    text = f"id,day,year,title,{heading}\na,1,1,A,3\na-2,1,2,B,\nc,2,3,C,0\nd,3,4,D,2x"
    game = timesim.new("trekking", cards=text)
    ids = [card.id for card in content.read_cards(game.rules["cards"])]
    assert ids == ["a", "a-3", "a-4", "a-2", "d", "d-2"]
    assert f"The column '{heading}' gives each card's copies." in game.remarks


def test_a_count_that_is_no_number_of_copies():
    assert events(table("Year,Event,Count", "{Y},{T},{N}000")) == EVENTS
    assert events(table("Year,Event,Count", "{Y},{T},Dracula")) == EVENTS
    assert events(table("Year,Event,Count", "{Y},{T},3"), wanted=frozenset({"count"})) == EVENTS
    assert "row 4, column 'Qty': 'two'" in str(refusal("Year,Event,Qty\n1,a,1\n2,b,2\n3,c,two"))
    assert "has no cards" in str(refusal("Year,Event,Qty\n1,a,0"))
    assert "has 5,100 cards" in str(refusal("Year,Event,Qty\n" + "1,a,100\n" * 51))
