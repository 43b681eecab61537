"""`kit.cards`: sheets as designers keep them, their cells as rules, and `.py` files as games."""

import json
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from example import lowtide  # noqa: F401
from openpyxl import Workbook
from support import ROOT

import timesim
from timesim import catalog, kit
from timesim.formats import card_tables
from timesim.lab.rule_changes import between
from timesim.lab.run.measuring import vocabulary

pytestmark = pytest.mark.usefixtures("lowtide")
SHEET = "Name,Qty,Type,Cost,Victory Points\nKing's Café,2,Big Town,3,5\nHut,,Village,,1\n"


def shop(source):
    class Shop(kit.Game):
        name, title = "shop", "The Shop"
        cards = kit.cards(source)
        fame = kit.part("Fame", "player")

        @kit.verb("{who} takes {card}.")
        def take(self, card):
            town = self.cards.type[card] == "big town"
            self.fame[self.mover] += self.cards.victory_points[card] - self.cards.cost[card] + town

        def after_move(self):
            self.over = self.round > 2

        def scoring(self):
            return {"fame": self.fame}

    return kit.add(Shop).name


def gain(move="take king_s_café", **rules):
    game = timesim.new("shop", seed=1, **rules)
    game.play(move)
    return game.snapshot()["score"][0]


def workbook(path, *rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "text",
    [
        SHEET,
        f"Shop: third draft,,,,\n,,,,\n{SHEET},,,,\nNote: try it with four.,,,,\n",
        SHEET.replace(",", ";").replace("Name;Qty", "Karte;Anzahl").replace(";2;", ";2x;"),
        SHEET.replace("Name", "Building").replace(",3,", ",$3,").replace("Village,", "Village,-"),
        SHEET.replace("Hut", "VILLAGES,,,,\nHut") + "Total,3,,3,6\n",
        "Name,Count,Type,Cost (gold),Victory-Points,Notes,Weight\n"
        "King's Café,2,big_town,3.0,+5,#REF!,0.5\nHut,1,Village,0,1,,2\n",
    ],
)
def test_a_sheet_reads_as_it_is_kept(text):
    game = timesim.new(shop(text), seed=1)
    assert game.legal_moves() == ["take king_s_café", "take hut"]
    assert str(game.play("take king_s_café")[0]) == "p1 takes King's Café."
    assert (gain(), gain("take hut")) == (3, 1)
    table = card_tables.stored(game.rules["cards"])
    assert table.columns[table.heading("copies")] == (2, 1)
    assert card_tables.read(table.written())[0] == table


def test_a_row_that_is_left_out_is_told_and_a_blank_card_is_kept():
    rules = catalog.configure(shop(f"{SHEET}TO DO: more huts.\n"), 2, {}, None).rules
    assert rules.remarks() == ["Row 4 of the cards is taken for a note, and not for a card."]
    assert card_tables.read("Name,Cost,Points\nA,1,2\nB,2,3\nDud,,\n")[0].names[-1] == "Dud"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{SHEET}king's-café,1,,1,1\n", "row 4, column name: .* is a duplicate of row 2"),
        (SHEET.replace(",3,", ",2.5,"), "row 2, column 'Cost': '2.5' is not a whole number"),
        (f"{SHEET}Inn,1,,X,1\nMill,1,,2,1\n", "row 4, column 'Cost': 'X' is not a whole number"),
        (SHEET.replace(",3,", ",#REF!,"), "row 2, column 'Cost': holds the spreadsheet error"),
        (
            SHEET.replace("Cost", "Cots"),
            "row 1: the header has no column cost. Did you mean 'cots'",
        ),
        (f"{SHEET},1,Village,1,1\nInn,1,,1,1\n", "row 4, column name: is empty"),
        (f"{SHEET}Inn,-1,,1,1\nMill,1,,1,1\n", "row 4, column 'Qty': must be from 0 to 100"),
    ],
)
def test_a_faulty_sheet_is_refused_with_its_place(text, message, tmp_path):
    (path := tmp_path / "cards.csv").write_text(text, "utf-8")
    with pytest.raises(timesim.InputError, match=f"cards.csv: {message}"):
        shop(path)
    with pytest.raises(timesim.InputError, match=message):
        timesim.new(shop(SHEET), cards_file=path)


def test_every_cell_is_a_rule_parameter(tmp_path):
    engine = catalog.configure(shop(SHEET), 2, {}, None)
    assert gain(**{"cards.king_s_café.cost": 0, "cards.King's Café.type": "Village"}) == 5
    assert gain(cards={"king_s_café": {"victory_points": 9}}) == 7
    assert engine.rules.cells()["cards.hut.victory_points"] == 1
    changed = engine.variant.changed({"cards.king_s_café.victory_points": 6}).rules.written()
    ((path, *_),) = between(engine.rules.written(), changed)
    assert vocabulary(engine).setting(path, 6) == "King's Café (Victory Points): 6"
    for change, message in [
        ({"cards.hutt.cost": 1}, "Did you mean 'hut'"),
        ({"cards.hut.cots": 1}, "Did you mean 'cost'"),
        ({"cards.hut.cost": "dear"}, "is not a whole number"),
        ({"cards.hut.copies": -1}, "must be from 0"),
        ({"cards.hut": 1}, "name one cell"),
    ]:
        with pytest.raises(timesim.InputError, match=message):
            timesim.new("shop", **change)
    rows = ["Name", "Type", "Cost", "Victory points"], ["Inn", None, 1, 8]
    assert gain("take inn", cards_file=workbook(tmp_path / "second.xlsx", ["Draft 2"], *rows)) == 7
    assert gain("take inn", cards=pd.DataFrame(rows[1:], columns=rows[0])) == 7


def test_of_a_workbooks_tables_the_cards_are_the_one_that_the_rules_can_read(tmp_path):
    book = Workbook()
    book.active.append(["Name", "Idea"]), book.active.append(["Eclipse", "A wild card?"])
    for line in SHEET.splitlines():
        (book["Deck"] if "Deck" in book else book.create_sheet("Deck")).append(line.split(","))
    book.save(tmp_path / "cards.xlsx")
    shop(tmp_path / "cards.xlsx")
    assert gain() == 3


@pytest.mark.slow
def test_a_cell_can_be_swept():
    study = timesim.sweep(
        shop(SHEET), {"cards.hut.cost": [0, 5]}, games=20, bots="random", seed=1, workers=1
    )
    cheap, dear = study.table.xs("mean_score", level="metric")["estimate"]
    assert dear < cheap - 3


def test_formulas_see_the_chosen_cards_columns():
    shop(SHEET)
    assert gain(bonus="10 * cost + card_victory_points + 100 * (type == 'big_town')") == 138
    assert gain(bonus="cost", constants={"cost": 7}) == 10
    assert timesim.new("shop", forbid={"dear": "cost > 2"}).legal_moves() == ["take hut"]


def test_an_edited_sheet_is_an_edited_game_and_a_saved_game_holds_its_cards(tmp_path):
    (path := tmp_path / "cards.csv").write_text(SHEET, "utf-8")
    game = timesim.new(shop(path), seed=1)
    game.play("take hut")
    game.save(tmp_path / "saved.toml")
    editions = []
    for text in (SHEET.replace("Hut", "Shed"), SHEET.replace(",3,", ",4,"), SHEET):
        path.write_text(text, "utf-8")
        editions.append(catalog.configure("shop", 2, {}, None).variant.edition)
        assert gain() == 3 - (",4," in text)
        assert timesim.load(tmp_path / "saved.toml").snapshot() == game.snapshot()
    assert len(set(editions)) == 3


@pytest.mark.slow
def test_a_py_file_is_a_game_for_commands_and_their_workers(tmp_path):
    def cli(*arguments):
        command = [sys.executable, "-m", "timesim", *arguments]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)

    shutil.copytree(ROOT / "examples/teahouse", tmp_path / "my game")
    file, change = "my game/teahouse.py", {"cards.durian.points": 50}
    options = "--games=40", "--seed=1", "--workers=2", "--set=cards.durian.points=50", "--json"
    here = timesim.simulate(tmp_path / file, 2, 40, seed=1, **change)
    told = json.loads(cli("simulate", file, *options).stdout)
    assert told["mean_score"] == here.scores.mean(axis=0).tolist()
    here.replay(0).save(tmp_path / "saved.toml")
    assert cli("run", "saved.toml", "--game", file).returncode == 0


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1", "must define one subclass of kit.Game, but has none"),
        ("from timesim import kit\nclass A(kit.Game): ...\nclass B(kit.Game): ...", "has A and B"),
        ("x = 1\ny = 1 / 0", "game.py: line 2: ZeroDivisionError"),
        ("x = = 1", r"SyntaxError: .*line 1"),
        (None, "game.py: cannot be read"),
    ],
)
def test_a_py_file_without_one_game_is_refused(source, message, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    if source:
        (tmp_path / "game.py").write_text(source)
    with pytest.raises(timesim.InputError, match=message):
        timesim.new(str(tmp_path / "game.py"))


def test_no_file_of_data_runs_a_program(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.py").write_text("open('ran', 'w')")
    (tmp_path / "file.toml").write_text('game = "game.py"')
    for opening in (timesim.load, lambda file: timesim.experiment(file, "out")):
        with pytest.raises(timesim.InputError, match=r"add --game game\.py"):
            opening("file.toml")
    assert not (tmp_path / "ran").exists()
