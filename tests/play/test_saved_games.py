"""Saved games with many starts."""

from dataclasses import replace

import pytest

import timesim
from timesim.play.session import session


def test_hundreds_of_games_are_saved_without_repeating_their_deck(tmp_path):
    game = timesim.new("trekking", seed=0)
    history = session(game).history
    other = session(timesim.new("trekking", days=2)).history.start
    for seed in range(1, 300):
        history.plant(replace(other if seed % 100 else history.starts[0], seed=seed), f"#{seed}")
    game.save(path := tmp_path / "many.toml")
    assert path.read_text(encoding="utf-8").count("cards = ") == 2
    loaded = timesim.load(path)
    for seed, days in ((99, 2), (100, 3), (101, 2)):
        loaded.switch(f"#{seed}")
        assert (loaded.seed, loaded.rules["days"]) == (seed, days)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('rules_from = "nowhere"', "rules_from: no earlier branch"),
        ('parent = "main"\nnames = {p1 = "Red"}', "has a parent, and so no names"),
        ('bots = {p3 = "greedy"}', "'p3' is no seat"),
        ('bots = {p2 = "gredy"}', "'gredy' is not known"),
    ],
)
def test_a_start_with_a_fault_is_refused(tmp_path, lines, cause):
    path = tmp_path / "s.toml"
    path.write_text(f'format = 2\ngame = "khronos"\n[[branches]]\nname = "b"\n{lines}')
    with pytest.raises(timesim.InputError, match=cause):
        timesim.load(path)
