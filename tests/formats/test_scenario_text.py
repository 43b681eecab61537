"""Scenarios and maps as people type them, the files that they may name, and saving."""

import os

import pytest

import timesim
from timesim.engine.parameters import Model
from timesim.formats import files

MAP = "..f.\n.h~.\n..~m\n....\n"
CLEAN = f"""game = "khronos"
title = "True = False,\u00a0“so”"
moves = ["end"]
[rules]
keep_cards = false
control = "total_power"
stock = {{civil = [1, 2, 3]}}
map = '''
{MAP}'''
[setup]
coins = [1, 2]
"""
FORMS = {
    "case": CLEAN.replace("game =", "Game =")
    .replace("[rules]", "[RULES]")
    .replace("coins", "Coins"),
    "keys": CLEAN.replace("keep_cards", "Keep-Cards").replace("civil", "Civil"),
    "values": CLEAN.replace("total_power", "Total Power").replace("= false", "= False"),
    "web page": CLEAN.replace(' = "', '\u00a0=\u00a0"'),
    "from a chat": f"```toml\n{CLEAN}```",
    "indented": "".join(f"\t  {line} \r\n" for line in CLEAN.splitlines()),
    "map file": CLEAN.replace(f"map = '''\n{MAP}'''", "Map_File = 'maps\\own.txt'"),
}


@pytest.fixture
def load(tmp_path):
    (tmp_path / "in/maps").mkdir(parents=True)
    for name in ("in/maps/own.txt", "in/.hidden.txt", "in/key.pem", "outside.txt"):
        (tmp_path / name).write_text(MAP, encoding="utf-16")

    def load(text):
        (tmp_path / "in/s.toml").write_bytes(text.encode())
        return timesim.load(tmp_path / "in/s.toml")

    return load


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_game(load, form):
    game, clean = load(FORMS[form]), load(CLEAN)
    assert (game.rules, game.snapshot()) == (clean.rules, clean.snapshot())
    assert game.title == "True = False,\u00a0“so”"


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('title = "Half”\nseed = 1', "Line 2 has a typographic quote, ”"),
        ('seed = 1\ntitle = "Half”', "Line 3 has a typographic quote, ”"),
        ('[rules]\nmap = """\n....\n”””\n', "Line 5 has a typographic quote"),
        ("title = Bare words", "Text needs quotes"),
        ('[rules]\nmap_file = "C:\\Users\\m.txt"', "Write / between folders"),
        ('moves = ["end"\n"end"]', "Is a comma"),
        ('seed = "1"', "Leave out the quotes"),
        ("FORMAT = 3\nnew = 1", "Upgrade Timesim"),
        ("seed = 1\nSeed = 2", "seed is given twice"),
        ("[rules]\nrounds = 1\nRounds = 2", "rounds is given twice"),
        (f"seed = 0x{'f' * 5000}", "not a huge value"),
        (f"seed = {'9' * 5000}", "too many digits"),
        ("[rules]\nmap = ''\nmap_file = 'maps/own.txt'", "either map or map_file"),
        ("[rules]\nmap = 'own.txt'", "map_file='own.txt'"),
        ("[rules]\nmap_file = 'none.txt'", "none.txt: cannot be read"),
        ("[rules]\nmap_file = '../outside.txt'", "must lie in this file's folder"),
        ("[rules]\n'MAP FILE' = '..\\outside.txt'", "must lie in this file's folder"),
        ("[rules]\nmap_file = '.hidden.txt'", "must not be hidden"),
        ("[rules]\nmap_file = 'key.pem'", "must end in one of"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named(load, lines, cause):
    with pytest.raises(timesim.InputError) as error:
        load(f'game = "khronos"\n{lines}')
    assert cause in str(error.value)


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_a_scenario_cannot_name_a_link_out_of_its_folder_or_a_pipe(load, tmp_path):
    (tmp_path / "in/link.txt").symlink_to(tmp_path / "outside.txt")
    os.mkfifo(tmp_path / "in/pipe.txt")
    for name, cause in (("link.txt", "must lie in"), ("pipe.txt", "is not a file")):
        with pytest.raises(timesim.InputError, match=cause):
            load(f'game = "khronos"\nrules.map_file = "{name}"')


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + MAP.upper().replace("\n", "\r\n"),
        " ".join(MAP).replace("\n", "\n\n   "),
        f"```\n{MAP}```",
        MAP.replace("....", "….").replace("~", "\u02dc"),
    ],
)
def test_a_map_as_typed(text):
    assert timesim.new("khronos", map=text).rules["map"] == MAP


def test_all_faults_of_a_map_are_reported():
    with pytest.raises(timesim.InputError) as error:
        timesim.new("khronos", map=".....\n.x..\n....\n...o")
    ragged, first, second = error.value.problems
    assert ragged == "rules.map: is ragged: row 1 has 5 cells, but row 2 has 4."
    assert ("'x' at B2" in first, "'o' at D4" in second) == (True, True)


def test_a_saved_game_holds_the_map_itself(load, tmp_path):
    load(FORMS["map file"]).save(tmp_path / "saved.toml")
    assert "map_file" not in (tmp_path / "saved.toml").read_text(encoding="utf-8")
    assert timesim.load(tmp_path / "saved.toml").rules["map"] == MAP


def test_a_misspelt_name_in_a_list_of_tables():
    class Branch(Model):
        title: str = ""

    class Tree(Model):
        branches: tuple[Branch, ...] | None = None

    with pytest.raises(timesim.InputError, match=r"entry 1.titel: .* Did you mean 'title'"):
        Tree.read({"Branches": [{"titel": ""}]})


def test_an_interrupted_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def interrupt(_descriptor):
        raise KeyboardInterrupt

    (tmp_path / "s").write_text("old")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        files.write_atomically(tmp_path / "s", b"new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", [".", "no/such/folder", "a\0b", "x" * 5000, None], ids=range(5))
def test_an_unusable_name_is_an_input_error(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(timesim.InputError):
        timesim.new("khronos").save(name)
    with pytest.raises(timesim.InputError):
        timesim.load(name)
    assert list(tmp_path.iterdir()) == []
