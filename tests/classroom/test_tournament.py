"""Lesson 4's tournament in a notebook, where pupils' code can play."""

import json

import pytest

import timesim
from timesim.classroom.lessons import widgets
from timesim.classroom.lessons.entries import VISITOR, Entry, Folder
from timesim.classroom.lessons.tournament import Tournament, _verdict

#: By name: a bot's source, and a part of the reason why it is out.
FAULTY = {
    "Cheat": ("def bot(game): return 'take 9'", "played 'take 9'"),
    "Typo": ("def bot(game) return", "cannot be loaded: SyntaxError"),
    "Stuck": ("def bot(game): return 9**9**9", "time limit is 3 seconds"),
    "Quitter": ("import os\ndef bot(game): os._exit(1)", "stopped the program"),
    "Curious": ("def bot(game): return input()", "EOFError"),
}


def first_move(game):
    print("thinking aloud")
    return game.legal_moves()[0]


@pytest.mark.slow
def test_faulty_bots_are_named_and_the_others_ranked(kit, tmp_path):
    for name, (source, _) in FAULTY.items():
        entry = {"format": 1, "name": name, "function": "bot", "source": source}
        (tmp_path / f"{name}.json").write_text(json.dumps(entry))
    (tmp_path / "odd.json").write_text('{"format": 1, "name": "Odd", "weights": {"luck": 1}}')
    (tmp_path / "torn.json").write_text("{")
    kit.enter("Anna’s bot", first_move, tmp_path)
    activity = Tournament(game="trekking", deals=2, seconds=3)
    panel = widgets.show(activity, "en", Folder(tmp_path, functions=True))
    panel.handle({"type": "play"})
    ranked = [row["label"] for row in panel.view["chart"]]
    assert ranked == ["Standard bot", "Anna’s bot"], " ".join(panel.view["out"])
    reasons = dict(line.split(" is out. ") for line in panel.view["out"])
    expected = {name: reason for name, (_, reason) in FAULTY.items()}
    expected |= {"Odd": "luck", "torn.json": "no entry"}
    assert reasons.keys() == expected.keys()
    assert all(expected[name] in reason for name, reason in reasons.items()), reasons


def test_a_pupil_replaces_their_own_entry_and_code_runs_only_on_request(kit, tmp_path, monkeypatch):
    def new_kernel(file, pupil):
        monkeypatch.setattr(Folder, "_own_file", file)
        monkeypatch.setenv(VISITOR, pupil)

    new_kernel("1.json", "ada")
    folder = Folder(tmp_path)
    folder.enter(Entry("Ada", {"treks": 2.0}))
    folder.enter(Entry("Ada  II", {"treks": 2.5}))
    new_kernel("2.json", "ada")
    folder.enter(Entry("Ada II", {"treks": 3.0}))
    new_kernel("3.json", "zoe")
    for name in ("", "ada ii", "standard bot", "Standard-Bot", "x" * 25):
        with pytest.raises(timesim.InputError):
            kit.enter(name, first_move, tmp_path)
    kit.enter("Zoë", first_move, tmp_path)
    assert folder.all() == [Entry("Ada II", {"treks": 3.0})]
    assert Folder(tmp_path, functions=True).all()[1].function == "first_move"


def test_two_bots_that_win_alike_are_level():
    ranking = [("Red", (0.5, 0.4, 0.6)), ("Blue", (0.5, 0.4, 0.6))]
    assert _verdict(ranking, clear=False).startswith("Red and Blue are level: each wins 50")
