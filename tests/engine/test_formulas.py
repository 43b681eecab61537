"""The language of house rules, against Python's own arithmetic."""

import contextlib
import pickle

import numpy as np
import pytest
from formula_oracle import compiled
from hypothesis import given, settings
from hypothesis import strategies as st

import timesim
from timesim import catalog
from timesim.engine.formulas.arithmetic import SAFE, whole
from timesim.engine.formulas.names import Name
from timesim.engine.formulas.parsing import parse

SEEDED = settings(max_examples=200, derandomize=True, deadline=None, database=None)
WORDS = ("red", "green", "")
NAMES = {"a": Name(int, ""), "b": Name(int, ""), "hue": Name(int, "", words=WORDS)}
ROWS = [(0, 0, 0), (7, -2, 1), (-7, 2, 2), (SAFE, SAFE, 0), (-SAFE, 3, 1), (1, 10**12, 2)]
COLUMNS = dict(zip(NAMES, np.array(ROWS).T, strict=True))

FORMS = [f"({{}} {sign} {{}})" for sign in "+ - * // % < <= == != > >= and or".split()]  # noqa: SIM905
FORMS += ["(not {})", "(-{})", "(+{})", "abs({})", "min({}, {})", "max({}, {}, {})"]
FORMS += ["({} if {} else {})", "({} < {} <= {})", "({} in [{}, {}])", "({} not in ({},))"]
FORMS += ["((hue if {} else 'blue') == 'red')"]
ATOMS = ["a", "b", "True", "False", "(hue == 'red')", "('' != hue)", "(hue in ['green', ''])"]
formulas = st.recursive(
    st.sampled_from(ATOMS) | st.integers(0, 3).map(str) | st.integers(0, 2**70).map(str),
    lambda parts: st.builds(str.format, st.sampled_from(FORMS), parts, parts, parts),
    max_leaves=15,
)


def worked_out(text):
    result = parse(text, NAMES, {})(lambda name: whole(COLUMNS[name]))
    return [int(value) for value in np.broadcast_to(result, len(ROWS))]


def by_python(text):
    return [compiled(text)({"a": a, "b": b, "hue": WORDS[hue]}) for a, b, hue in ROWS]


@pytest.mark.slow
@SEEDED
@given(formulas)
def test_a_formula_comes_to_what_python_makes_of_it(text):
    assert worked_out(text) == by_python(text)


@pytest.mark.slow
@SEEDED
@given(formulas, st.integers(0, 60), st.text("ab ()[]'\",.=+-*/%<>!#:{}é\n\0λ01_", max_size=4))
def test_a_damaged_formula_is_refused_or_still_right(text, place, damage):
    text = text[:place] + damage + text[place + 1 :]
    with contextlib.suppress(timesim.InputError):
        assert worked_out(text) == by_python(text.replace("\n", " ").strip())


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("-" * 998 + "b", 10**12),
        ("+".join("b" * 500), 500 * 10**12),
        ("*".join("b" * 300), 10**3600),
        ("(" * 150 + "b" + ")" * 150, 10**12),
    ],
    ids=["signs", "sum", "product", "brackets"],
)
def test_the_longest_formulas_are_exact(text, last):
    assert worked_out(text)[-1] == last


@pytest.mark.parametrize(
    ("rules", "told"),
    [
        (
            {"income": "min(usual, capp)", "constants": {"cap": 1}},
            "character 12: unknown name 'capp'. Did you mean 'cap'?",
        ),
        (
            {"income": "usual / 2"},
            "character 7: formulas use whole numbers only, so divide with //",
        ),
        ({"income": "  usual ** 2"}, "character 9: '**' has no place"),
        ({"bonus": "era = 'might'"}, "character 5: to compare, write == and not =."),
        ({"bonus": "era == 'mihgt'"}, "character 8: era is never 'mihgt'. Did you mean 'might'?"),
        ({"bonus": "kind == civil"}, "A word needs quotes: 'civil'."),
        ({"bonus": "kind"}, "kind is a word, which can only be compared."),
        ({"bonus": "kind < 'civil'"}, "is a word"),
        ({"bonus": "coins == 'civil'"}, "coins is a number, not a word."),
        ({"bonus": "on('rivr')"}, "Did you mean 'river'?"),
        ({"bonus": "owns('might')"}, "owns takes 2 values."),
        ({"bonus": "coins.real"}, "'coins.real' has no place"),
        ({"bonus": "print(1)"}, "unknown name 'print'"),
        ({"bonus": "__import__('os').getpid()"}, "has no place"),
        ({"bonus": "1 if leading"}, "each if needs an else"),
        ({"bonus": "1.5"}, "whole numbers only"),
        ({"bonus": "1 # one\n+ 2"}, "'#' has no place"),
        ({"bonus": "(" * 300 + "1" + ")" * 300}, "rules.bonus: in"),
        ({"bonus": "1+" * 500 + "1"}, "longer than the limit of 1,000 characters"),
        ({"bonus": " "}, "is empty"),
        ({"start_coins": "round"}, "this parameter cannot see 'round'."),
        ({"income": "action == 'end'"}, "cannot see 'action'"),
        ({"start_coins": [4, 5, 6]}, "needs one entry for each of the 2 players, not 3."),
        ({"start_coins": [4, -1]}, "must be at least 0, not -1."),
        ({"forbid": {"no forts": "kynd == 'civil'"}}, "rules.forbid.no forts: in"),
        ({"constants": {"coins": 1}}, "rules.constants.coins: that name is taken."),
        ({"constants": {"n": 1}, "counters": {"n": "1"}}, "rules.counters.n: that name is taken."),
        ({"counters": {"my count": "1"}}, "could not read the name 'my count'"),
        ({"house_rules": ["income_capp"]}, "Did you mean 'income_cap'?"),
        ({"setup": {"counters": {"n": [1, 2]}}}, "setup.counters: 'n' is not known."),
    ],
)
def test_a_fault_is_named_with_its_place(rules, told):
    with pytest.raises(timesim.InputError) as error:
        timesim.new("khronos", **rules)
    assert told in str(error.value)


def test_a_result_stays_in_its_range_and_a_counter_stops_growing():
    rules = {"counters": {"n": "n * n + 2"}, "bonus": "n * n * n", "travel_cost": "-5"}
    game = timesim.new("khronos", seed=1, **rules)
    for _ in range(10):
        game.play("travel might faith")
        game.play("travel faith might")
    assert game.counters == {"n": [10**12, 0]}
    assert game.snapshot()["coins"][0] == 10**12


@pytest.mark.slow
@pytest.mark.parametrize("name", catalog.BUILT_IN)
def test_the_whole_shelf_plays_together_and_survives_a_file(name, tmp_path):
    shelf = list(catalog.find(name).engine.rules_model.SHELF)
    game = timesim.simulate(name, 3, 2, "greedy", seed=1, house_rules=shelf).replay(1)
    assert any(step.kind == "house-rule" for account in game.log for step in account)
    game.save(tmp_path / "game.toml")
    assert timesim.load(tmp_path / "game.toml").snapshot() == game.snapshot()


def test_a_rule_from_the_shelf_comes_on_top_of_the_parameter():
    rules = {"travel_cost": 3, "house_rules": "trailing travels free", "start_coins": [5, 9]}
    game = timesim.new("khronos", seed=1, **rules)
    told = game.play("travel might faith")[-1]
    assert told.text == "House rule “The trailing player travels free”: 3 becomes 0."
    game.play("end")
    game.play("travel might faith")
    assert game.snapshot()["coins"] == [5, 6]


def test_a_path_reaches_into_any_table(tmp_path):
    def card(game):
        return next(row for row in game.rules["cards"].splitlines() if row.startswith("giza,"))

    assert ",1,crystal wild," in card(
        timesim.new("trekking", **{"cards.giza.hours": 1, "cards.giza.rewards": "crystal wild"})
    )
    (tmp_path / "a.toml").write_text('game = "trekking"\n[rules]\ncards.giza.hours = 9\n')
    assert ",9," in card(timesim.load(tmp_path / "a.toml"))
    variant = catalog.configure("trekking", 2, {"forbid": {"No Deck": "0"}}, None).variant
    changed = variant.changed({"trek_points[0]": -9, "forbid.v. late": "1", "players": 3})
    assert (changed.rules.trek_points[:2], changed.players) == ((-9, 0), 3)
    assert changed.rules.forbid == {"No Deck": "0", "v. late": "1"}
    assert changed.changed({"forbid": {"No Deck": None}}).rules.forbid == {"v. late": "1"}
    assert changed.changed({"forbid": {}}).rules.forbid == {}
    for path, hint in (("cards.gizza.hours", "'giza'"), ("cards.giza.hourz", "'hours'")):
        with pytest.raises(timesim.InputError, match=f"Did you mean {hint}") as error:
            variant.changed({path: 1})
        assert len(str(error.value)) < 100


def test_a_constant_that_nothing_reads_gets_a_remark():
    game = timesim.new("khronos", house_rules=["income_cap"], constants={"cap": 3, "capp": 8})
    assert game.remarks == ["No formula reads the constant 'capp'."]


def test_a_whole_float_is_a_whole_number():
    game = timesim.new("khronos", np.float64(3), 1.0, travel_cost=np.linspace(0, 4, 3)[1])
    assert (game.players, game.rules["travel_cost"]) == (3, 2)
    with pytest.raises(timesim.InputError, match=r"whole number, not 2\.5"):
        timesim.new("khronos", travel_cost=2.5)


@pytest.mark.parametrize("name", catalog.BUILT_IN)
def test_a_game_with_house_rules_can_be_pickled(name):
    game = timesim.new(name, seed=1, bonus="seat + score % 3")
    for _ in range(4):
        other = pickle.loads(pickle.dumps(game))
        assert other.play(move := game.legal_moves()[0]) == game.play(move)


def test_huge_results_still_compare_and_cost_as_they_should():
    rules = {"first_player": f"seat * {10**30}", "travel_cost": "5000000", "start_coins": 10**6}
    game = timesim.new("khronos", 3, seed=1, **rules)
    assert game.snapshot()["turn"] == "p3"
    assert not any(move.startswith("travel") for move in game.legal_moves())
