"""Whatever goes into a parser, only IllegalMove or InputError comes out.

For a long run with fresh examples: TIMESIM_FUZZ=20000 pytest tests/formats/test_fuzz.py
"""

import io
import os
import re
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import ROOT

import timesim
from timesim import catalog
from timesim.games.khronos.grid.maps import read_map
from timesim.games.trekking.decks import content, spelling, years

pytestmark = pytest.mark.slow

LONG = int(os.environ.get("TIMESIM_FUZZ", 0))
fuzz = settings(
    max_examples=LONG or 100,
    derandomize=not LONG,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
SCENARIOS = [p.read_text(encoding="utf-8") for p in sorted(ROOT.glob("tests/cases/*/*.toml"))[::6]]
WORKBOOK = Path(__file__).parent / "saved/cards.xlsx"

any_text = st.text(st.characters(exclude_categories=()), max_size=6)


def made_of(words, between=("", " "), most=6):
    word = st.one_of(*[st.sampled_from(words.split("|"))] * 4, any_text)
    return st.builds(str.join, st.sampled_from(between), st.lists(word, max_size=most))


MOVES = made_of(
    "build|upgrade|demolish|travel|exchange|end|discard|populate|restore|pay|shrink|place|evict|p2"
    "|p0|might|faith|reason|keep|city|civil|C4|A0|ZZ99|take|plan|wild|person|deck|ancestor|crystals"
    "|0|3|999999999|{word}|²",
    (" ",),
    4,
)
CELLS = made_of(
    "0|1|3|44|1492|000|-|.|,|'|\"|=|(|)|E+|BC|c.|v. Chr.|x|o|crystal|person|and|July|/|#N/A|total"
    "|ancestor|\n|\t|;|²|\u0663|\u0308|\u00ad|İ",
    most=3,
)
VALUES = st.recursive(
    st.one_of(st.sampled_from([0, 1, 2, 3, 30, 100, -1, 10**6, 10**30, None, True, 0.5]), CELLS),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["civil", "Military", "title", "year", 1]), inner)
    ),
    max_leaves=6,
)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "input"


def mutated(data, text, pieces):
    tokens = re.findall(r"\w+|\W", text)
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(tokens)))
        tokens[start : start + data.draw(st.integers(0, 2))] = [data.draw(pieces)]
    return "".join(tokens)


@pytest.mark.parametrize("name", catalog.BUILT_IN)
@fuzz
@given(moves=st.lists(MOVES, min_size=1, max_size=5), opening=st.integers(0, 3))
def test_moves(name, moves, opening):
    game = timesim.new(name, seed=1)
    for _ in range(opening):
        game.play(game.legal_moves()[-1])
    for move in moves:
        before = game.snapshot()
        try:
            game.play(move)
        except timesim.IllegalMove:
            assert game.snapshot() == before


@fuzz
@given(st.lists(made_of("....|.f~h|m| |…|```|\r|\x0c", most=2), max_size=6))
def test_maps(rows):
    with suppress(timesim.InputError):
        text = read_map("\n".join([*rows, *["...."] * 4]))
        assert timesim.new("khronos", map=text).rules["map"] == text


@fuzz
@given(st.data(), st.sampled_from(SCENARIOS))
def test_scenarios(file, data, text):
    pieces = made_of("\"|'''|“|[|]|{|}|=|.|,|\\|\n|#|0|-1|99|1e9|true|1979-05-27|_file|p9", most=2)
    file.write_bytes(mutated(data, text, pieces).encode(errors="surrogatepass"))
    with suppress(timesim.InputError):
        timesim.run(file)


@pytest.mark.parametrize("name", catalog.BUILT_IN)
@fuzz
@given(st.data())
def test_parameters_are_refused_or_can_be_played(name, data):
    engine = catalog.find(name).engine
    rules, setup = (
        data.draw(st.dictionaries(st.sampled_from(names), VALUES, max_size=most))
        for model, most in ((engine.rules_model, 2), (engine.setup_model, 1))
        for names in [[field for field in model.model_fields if not field.endswith("_file")]]
    )
    try:
        game = timesim.new(name, seed=1, setup=setup, **rules)
    except timesim.InputError:
        return
    for _ in range(4):
        if not game.over:
            game.play(game.legal_moves()[0])


@fuzz
@given(CELLS)
def test_cells(cell):
    for reader in (years.year, spelling.rewards):
        try:
            reader(cell)
        except ValueError as error:
            assert str(error).endswith((".", "?")), "a message of Python's own"


@pytest.mark.parametrize(
    ("read", "write", "table"),
    [
        (content.read_cards, content.write_cards, "title,year,era\na,1,BC\nb,1492,\n"),
        (
            content.read_cards,
            content.write_cards,
            "id;day;year;title;hours;rewards;note\na;1;1;A;1;wild;n\nb;;2;;;;\n",
        ),
        (
            content.read_itineraries,
            content.write_itineraries,
            "plan,person,event,innovation,progress,bonus\na,o,,2,,3\n,o,,,,\nb,,crystal,,,\n",
        ),
    ],
    ids=["titles", "cards", "itineraries"],
)
@fuzz
@given(st.data())
def test_a_table_is_refused_or_survives_being_written(read, write, table, data):
    header, rows = table.split("\n", 1)
    text = data.draw(st.sampled_from([0, 1, 1, 1]))
    text = f"{header}\n{mutated(data, rows, CELLS)}" if text else mutated(data, table, CELLS)
    try:
        found = read(text)
    except timesim.InputError:
        return
    assert read(write(found)) == found


@fuzz
@given(
    st.binary(max_size=30), st.sampled_from([b"", b"\xff\xfe", b"PK\x03\x04", b"year,title\n1,"])
)
def test_bytes(file, data, start):
    file.write_bytes(start + data)
    with suppress(timesim.InputError):
        content.read_cards(file)


@fuzz
@given(st.data(), st.sampled_from(["sheet1", "sheet1", "styles", "workbook", "sharedStrings"]))
def test_workbooks(file, data, part):
    pieces = st.sampled_from(["", "0", "-1", "1e999", "99999999", "XFD1", "A0", "b", "d", "e", "<"])
    packed = io.BytesIO()
    with zipfile.ZipFile(WORKBOOK) as old, zipfile.ZipFile(packed, "w") as new:
        for name in old.namelist():
            xml = old.read(name).decode()
            new.writestr(name, mutated(data, xml, pieces) if name.endswith(f"{part}.xml") else xml)
    file.write_bytes(packed.getvalue())
    with suppress(timesim.InputError):
        content.read_cards(file)
