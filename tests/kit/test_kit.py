"""What the kit makes of a game's class."""

import pytest
from example import lowtide  # noqa: F401
from toys import Quilt, Race

import timesim
from timesim import kit
from timesim.play import whatif
from timesim.play.session import session
from timesim.ui.table import secrets


@pytest.fixture(autouse=True)
def toys(lowtide):  # noqa: F811
    kit.add(Quilt)


def changed(base, **members):
    return type("Changed", (base,), members)


def refusal(game, move):
    with pytest.raises(timesim.IllegalMove) as raised:
        game.play(move)
    return raised.value.rule, str(raised.value)


@pytest.mark.slow
def test_a_game_with_secrets_and_a_grid_keeps_the_contract():
    kit.check(Quilt, games=10)


def test_moves_are_read_refused_and_told_in_the_games_words():
    game = timesim.new("quilt", seed=1, side=2, setup={"hand": [[0, 0, 2], [0, 0, 0]]})
    assert game.legal_moves()[3:] == ["sew B 2", "offer 1", "offer 3", "pass"]
    assert [str(step) for step in game.play(" SEW b  1")] == [
        "p1 sews at B1.",
        "It is of raw linen.",
    ]
    assert game.snapshot()["sewn"] == [["", ""], ["raw linen", ""]]
    assert "pile" not in game.snapshot()
    assert refusal(game, "sew B 1") == ("taken", "B1 has a patch.")
    assert refusal(game, "pas") == ("notation", "'pas' is no move. Did you mean 'pass'?")
    assert refusal(game, "skip turn")[0] == "skip"


def test_a_player_may_keep_the_turn():
    game = timesim.new("quilt", seed=1, setup={"thimble": "p1"})
    turns = [game.play(move).player for move in ("sew A 1", "sew A 2", "pass")]
    assert (turns, game.snapshot()["round"]) == (["p1", "p1", "p2"], 2)


def test_formulas_read_parts_and_choices_as_they_were_before_the_move():
    game = timesim.new(
        "quilt",
        seed=1,
        setup={"hand": [[2, 0, 0], [0, 2, 0]]},
        worth=[2, 5],
        forbid={"no corner": "row == 'A' and column == 1", "thrift": "bid > 1"},
        bonus="10 * hand('silk') + sewings + 100 * (thimble == '')",
        counters={"sewings": "sewings + (action == 'sew')"},
    )
    assert refusal(game, "sew A 1") == ("house-rule", "House rule 'no corner' forbids that.")
    assert [m for m in game.legal_moves() if "offer" in m] == ["offer 1"]
    assert "House rule “Bonus for a move”: p1 gains 120 stitches." in map(str, game.play("sew A 2"))
    game.play("sew A 3")
    assert game.snapshot()["score"] == [122, 105]
    assert [step.facts["points"] for step in game.explain("score p2")] == [105, 5, 100]


def test_a_part_of_the_score_cannot_read_the_score():
    with pytest.raises(timesim.InputError, match=r"rules\.worth: is a part of the score"):
        timesim.new("quilt", worth="rank")


def test_no_house_rule_leaves_a_player_without_a_move():
    game = timesim.new("quilt", seed=1, forbid={"all": "seat == 1"})
    assert game.legal_moves() == ["skip turn"]
    assert str(game.play("skip turn")) == "p1 has no move, and skips the turn."
    assert timesim.simulate("quilt", 2, 3, forbid={"all": "True"}).decisions.tolist() == [16] * 3


def test_a_game_that_never_ends_is_cut_off():
    kit.add(changed(Race, after_move=lambda self: None, most_moves=50))
    assert timesim.simulate("race", 2, 2).decisions.tolist() == [50, 50]


def test_a_setup_is_checked_part_by_part():
    setup = {"hand": [[0, 0, 7], [0, 0, 0]], "thimble": "p3", "patchs": 1, "paid": [1], "turn": ""}
    with pytest.raises(timesim.InputError) as raised:
        timesim.new("quilt", setup=setup)
    assert raised.value.problems == (
        "setup.hand, p1, raw linen: must be a whole number from 0 to 6, not 7.",
        "setup.thimble: 'p3' is not known. Choose from: p1, p2.",
        "setup.patchs: unknown name. Did you mean 'patches'?",
        "setup.paid: must be a list of 2, one for each 'player', not [1].",
        "setup.turn: must not be empty.",
    )


@pytest.mark.parametrize(
    "rules",
    [
        {"rounds": 0},
        {"rounds": "3"},
        {"waves": [1, 2]},
        {"waves": [0, 0, 0, 7]},
        {"boots_cost": -1},
    ],
)
def test_parameters_are_checked(rules):
    with pytest.raises(timesim.InputError, match=rf"rules\.{next(iter(rules))}: must be"):
        timesim.new("lowtide", **rules)


def test_the_sandbox_changes_any_part_and_plays_on(tmp_path):
    game = timesim.new("quilt", seed=1, counters={"moves": "moves + 1"}, bonus=1)
    game.play("sew A 1")
    before, sandbox = game.snapshot(), game.sandbox()
    sandbox.set(patches={"p2": 3})
    with pytest.raises(timesim.InputError, match="from 0 to 36"):
        sandbox.set(patches=[0, 99])
    sandbox.play_on()
    assert game.snapshot() == before | {"patches": [1, 3], "score": [3, 6]}
    game.save(tmp_path / "game.toml")
    assert timesim.load(tmp_path / "game.toml").snapshot() == game.snapshot()
    game.sandbox().set(players=3)
    assert len(game.sandbox().setup["hand"]) == 3


def test_a_seat_is_shown_no_secret_and_no_luck():
    now = session(timesim.new("quilt", seed=1)).history.now
    view = secrets.seen(now, [1]).view()
    assert (view["hand"], view["plain"]["legal"]) == ([None, now.snapshot()["hand"][1]], [])
    now = session(timesim.new("lowtide", seed=1)).history.now
    assert [str(step) for step in whatif.foresight(now, "comb reef").account] == [
        "p1 combs the reef.",
        "A wave comes on 2 of 6 throws.",
        "Then chance has its say.",
    ]


def test_its_figures_show_the_position_and_the_scores():
    game = timesim.new("quilt", 3, seed=1, setup={"patches": [0, 17, 0]})
    texts = [text.get_text() for text in game.plot().axes[0].texts]
    assert {"p2: 34 stitches", "Thimble", "raw linen"} <= set(texts)
    game.play("sew A 1")
    assert list(game.plot("scores").axes[0].lines[0].get_ydata()) == [0, 2]


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"name": "My Race"}, "one word in lower case"),
        ({"name": "khronos"}, "is taken"),
        ({"player_range": range(1, 3)}, "within 2 to 5"),
        ({"score": kit.part("Score")}, "score: that name is taken"),
        ({"random": Race.run}, "Call the method random_"),
        ({"may_rum": lambda self: ()}, "Did you mean 'may_run'"),
        ({"bag": kit.part("Bag", "colour")}, "'colour' is not among the axes"),
        ({"bag": kit.part("Bag", seen_by="nobody")}, "guess: is missing"),
        ({"scoring": lambda self: {"squares": self.place / 2}}, "must be whole numbers"),
        ({"may_run": lambda self: [True]}, "must yield a rule's name"),
    ],
)
def test_a_faulty_class_is_told_what_is_wrong(members, cause):
    with pytest.raises(timesim.InputError, match=cause):
        timesim.new(kit.add(changed(Race, **members)).name).legal_moves()


def test_nothing_is_kept_outside_the_parts():
    kit.add(changed(Race, begin=lambda self: setattr(self, "plase", 1)))
    with pytest.raises(AttributeError, match="Did you mean 'place'"):
        timesim.new("race")
