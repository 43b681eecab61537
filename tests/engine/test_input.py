"""Parameters and scenario files, good and bad."""

import os
import pickle

import numpy as np
import pytest
from support import ROOT, open_field

import timesim

BRIDGE = ROOT / "notebooks/scenarios/bridge.toml"


@pytest.fixture
def scenario(tmp_path):
    def write(text):
        (tmp_path / "s.toml").write_text(text, encoding="utf-8")
        return tmp_path / "s.toml"

    return write


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ({"game": "kronos"}, "Did you mean 'khronos'?"),
        ({"players": 6}, "players: must be a whole number from 2 to 5, not 6"),
        ({"seed": -1}, "seed: must be"),
        ({"travel_cots": 2}, "rules.travel_cots: unknown name. Did you mean 'travel_cost'?"),
        ({"travel_cost": True}, "must be a whole number, not True"),
        ({"travel_cost": -1}, "must be at least 0"),
        ({"keep_cards": "no"}, "must be true or false"),
        ({"control": "total"}, "'total_power'"),
        ({"stock": {"civl": [1, 1, 1]}}, "rules.stock.civl: unknown name. Did you mean 'civil'?"),
        ({"values": {"civil": [1, 1, 3]}}, "must rise strictly"),
        ({"build_reward": [1]}, "rules.build_reward, entry 2: is missing"),
        ({"deck": "third edition"}, "Did you mean 'second edition'?"),
        ({"deck": {"military": 1, "religious": 1, "civil": 1}}, "2 hands of 4 take 8"),
        ({"map": "....\n...\n....\n...."}, "row 2 has 3 cells"),
        ({"map": "....\n..x.\n....\n...."}, "'x' at C2"),
        ({"map": "..\n.."}, "each side must be 4 to 32"),
        ({"setup": {"coin": [1, 2]}}, "setup.coin: unknown name. Did you mean 'coins'?"),
        ({"setup": {"coins": [1]}}, "one entry for each of the 2 players"),
        ({"setup": {"draws": ["civil"] * 12}}, "take 12 civil cards, but the deck has 11"),
        ({"setup": {"round": 8}}, "the last round is 7"),
        ({"setup": "none"}, "setup: must be a table"),
    ],
)
def test_a_bad_parameter_is_named_with_its_cause(arguments, text):
    with pytest.raises(timesim.InputError) as error:
        timesim.new(**{"game": "khronos", **arguments})
    assert text in str(error.value)


def test_all_problems_are_reported_at_once():
    with pytest.raises(timesim.InputError) as error:
        timesim.new("khronos", players=9, rounds=0, cubez=1, setup={"turn": 1})
    assert len(error.value.problems) == 4


def test_numpy_numbers_are_numbers():
    game = timesim.new("khronos", np.int64(3), np.int8(1), build_reward=np.array([2, 3]))
    assert (game.players, game.rules["build_reward"]) == (3, [2, 3])


def test_errors_survive_the_way_back_from_a_worker():
    refusal = pickle.loads(pickle.dumps(timesim.IllegalMove("coins", "Too poor.")))
    assert (refusal.rule, str(refusal)) == ("coins", "Too poor.")
    assert pickle.loads(pickle.dumps(timesim.InputError("a", "b"))).problems == ("a", "b")


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("", "game: is missing"),
        ('game = "khronos"\nformat = 3', "Upgrade Timesim"),
        ('game = "khronos"\nmove = []', "Did you mean 'moves'?"),
        ('game = "khronos"\n[expect]\ncoin = [1]', "expect.coin: unknown name"),
        ('game = "khronos"\nmoves = ["end", 3]', "moves, entry 2: must be text"),
        ("game = \u201ckhronos\u201d", "typographic quote"),
        ('game = "khronos"\nmoves = ["end", "fly"]', "move 2, 'fly', is refused"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_named_with_place_and_cause(scenario, content, text):
    path = scenario(content)
    with pytest.raises(timesim.InputError) as error:
        timesim.load(path)
    assert str(error.value).startswith(f"{path}: ")
    assert text in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_scenario_opens_as_windows_saves_it(tmp_path, encoding):
    text = BRIDGE.read_text().replace("The bridge", "Die Brücke").replace("\n", "\r\n")
    (tmp_path / "s.toml").write_bytes(text.encode(encoding))
    outcome = timesim.run(tmp_path / "s.toml")
    assert (outcome.ok, outcome.game.title) == (True, "Die Brücke")


def test_a_script_takes_the_first_option_of_a_question_that_it_skips(scenario):
    game = timesim.run(scenario(BRIDGE.read_text().replace('"place H5", ', ""))).game
    assert "place G5" in game.moves


def test_failed_expectations_say_what_differs(scenario):
    expect = 'refused = "coins"\ncoins = [9, 9]\nbuildings = ["might keep A1 p1"]'
    outcome = timesim.run(scenario(f'game = "khronos"\nmoves = ["end"]\n[expect]\n{expect}'))
    assert outcome.mismatches == [
        "refused: expected 'coins', but no move was.",
        "coins: expected [9, 9], found [4, 4].",
        'buildings: missing ["might keep A1 p1"].',
    ]


def test_any_title_is_saved_as_typed(tmp_path):
    game = open_field()
    for game.title in ('"""a\\b"\n$x$ <b>\'', "\nlate\r\n", "tab\t\x01 é\nend\\"):
        game.save(tmp_path / "s.toml")
        assert timesim.load(tmp_path / "s.toml").title == game.title


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full_disk(_descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "s.toml").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(timesim.InputError, match="no space left"):
        open_field().save(tmp_path / "s.toml")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_files_problems_are_told_at_once_with_where_a_key_belongs(scenario):
    text = 'game = "Trekking Through History"\nplayers = 7\nsed = 1\ndays = 2\n'
    with pytest.raises(timesim.InputError) as error:
        timesim.load(scenario(text + "[rules]\nancestors = -1\nmoves = []"))
    assert sorted(problem.split(": ", 1)[1] for problem in error.value.problems) == [
        "days: belongs under [rules].",
        "players: must be a whole number from 2 to 4, not 7.",
        "rules.ancestors: must be at least 0, not -1.",
        "rules.moves: must stand above the first [table], not below one.",
        "sed: unknown name. Did you mean 'seed'?",
    ]


@pytest.mark.parametrize("year", ["2,560 BC", "1,492", "c. 12,000 BCE"])
def test_a_year_that_is_split_at_its_comma_is_refused(year):
    with pytest.raises(timesim.InputError, match=r"row 2, column year: .* split at its comma"):
        timesim.new("trekking", cards=f"Title,Year,Note\nPyramid,{year}\nCharter,1215,x")


@pytest.mark.parametrize("header", ["Year BC", "Jahr v. Chr.", "Year (BC)", "Anno a.C."])
def test_an_era_in_the_header_holds_for_each_year(header):
    assert ",-753," in timesim.new("trekking", cards=f"Title;{header}\nRome;753").rules["cards"]


def test_likely_slips_get_a_remark():
    cards = "Title;Year\nRome;753 BC\nRepublic;509\nCannae;216 BC"
    assert timesim.new("trekking", cards=cards).remarks[-1].endswith("between years BCE: 509.")
    assert timesim.new("khronos").remarks == []
    study = timesim.simulate("khronos", games=2, seed=1, rounds=2)
    assert "The last round, 2, pays no income" in study.verdict
