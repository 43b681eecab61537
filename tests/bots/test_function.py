"""A user's function plays the same games wherever it runs, and a changed one is told apart."""

import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import cloudpickle
import numpy as np
import pytest

import timesim
from timesim.bots.function import Function

# Each way to draw a number below `n`, with what a notebook would have run before.
DRAWS = {
    "random.randrange(n)": "import random",
    "choice(range(n))": "from random import choice",
    "int(random() * n)": "from random import random",
    "np.random.randint(n)": "import numpy as np",
    "randint(n)": "from numpy.random import randint",
    "own.randrange(n)": "import random; own = random.Random(1)",
    "own.integers(n)": "import numpy; own = numpy.random.default_rng(1)",
    "draw(n)": "import numpy; draw = numpy.random.RandomState(1).randint",
    "rng.integers(n)": "",
}
BOT = """
def mine(game, rng):
    n = len(moves := game.legal_moves())
    pause()
    return moves[{}]
"""


def cell(source, **given):
    """A function as a notebook defines it: no worker can import it."""
    names = {"__name__": "__main__", "pause": lambda: None, **given}
    exec(source, names)
    return names["mine"]


def scores(bot, seed=3, games=3, **more):
    return timesim.simulate("trekking", 2, games, bot, seed, days=1, **more).scores.tolist()


@pytest.mark.slow
@pytest.mark.parametrize(("draw", "before"), DRAWS.items())
def test_the_same_games_with_any_workers_and_any_number_of_games(draw, before):
    bot = cell(before + BOT.format(draw))
    alone = scores(bot)
    assert alone == scores(bot, workers=2)
    assert alone[:2] == scores(bot, games=2)
    assert len({tuple(game) for game in alone}) > 1


@pytest.mark.slow
@pytest.mark.parametrize("draw", list(DRAWS)[::2])
def test_the_same_games_side_by_side_in_threads(draw):
    bot = cell(DRAWS[draw] + BOT.format(draw), pause=lambda: threading.Event().wait(0.0005))
    with ThreadPoolExecutor(2) as pool:
        at_once = list(pool.map(scores, (bot, bot), (5, 6)))
    assert at_once == [scores(bot, 5), scores(bot, 6)]


def test_another_threads_draws_neither_disturb_a_bot_nor_are_disturbed():
    drawn, source = [], "import random" + BOT.format("random.randrange(n)")
    with ThreadPoolExecutor(1) as other:

        def meddle():
            drawn.append(other.submit(random.randrange, 1000).result())

        bot = cell(source, pause=lambda: meddle())
        random.seed(7)
        assert scores(bot) == scores(cell(source))
    expected = random.Random(7)
    assert drawn == [expected.randrange(1000) for _ in drawn]
    assert random.random() == expected.random()


def test_generators_are_left_as_they_were():
    own = np.random.default_rng(1)
    before = random.getstate(), own.bit_generator.state, str(np.random.get_state())  # noqa: NPY002
    scores(cell(BOT.format("own.integers(n)"), own=own))
    assert before == (random.getstate(), own.bit_generator.state, str(np.random.get_state()))  # noqa: NPY002


def test_the_seed_of_a_bots_own_generator_still_matters():
    one, two = (cell(BOT.format("own.randrange(n)"), own=random.Random(seed)) for seed in (1, 2))
    assert scores(one) != scores(two)


def test_a_bot_may_ask_another_and_keep_a_default_for_rng():
    def inner(game, rng="its own"):
        assert rng == "its own"
        return random.choice(game.legal_moves())

    def outer(game):
        return random.choice([game.suggest(inner), game.legal_moves()[0]])

    assert scores(outer) == scores(outer)


@pytest.mark.slow
def test_an_imported_bot_repeats_and_workers_notice_its_edit(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    for draw in ("own.randrange(n)", "0"):
        source = "import random; own = random.Random(); pause = int" + BOT.format(draw)
        (tmp_path / "my_bots.py").write_text(source)
        monkeypatch.delitem(sys.modules, "my_bots", raising=False)
        bot = __import__("my_bots").mine
        assert scores(bot) == scores(bot, workers=2)


@pytest.mark.slow
def test_a_metric_that_draws_repeats_too():
    metrics = {"luck": cell("from random import random\ndef mine(game): return random()")}
    one, two = (
        timesim.simulate("trekking", 2, 4, seed=1, workers=n, metrics=metrics, days=1).per_game()
        for n in (1, 2)
    )
    assert one["luck"].tolist() == two["luck"].tolist() and one["luck"].nunique() == 4


READS = "\ndef mine(game): return held"


@pytest.mark.parametrize(
    "source",
    [
        "held = VALUE" + READS,
        "held = 10 ** 5000 + VALUE" + READS,
        "held = {'a': [VALUE], 'b': {'x', (VALUE,)}}" + READS,
        "held = [VALUE]; held.append(held)" + READS,
        "import numpy; held = numpy.zeros(5000); held[2500] = VALUE" + READS,
        "import numpy; held = numpy.array([None, [VALUE]], object)" + READS,
        "import numpy; held = numpy.float32(VALUE)" + READS,
        "import pandas; held = pandas.DataFrame({'a': [VALUE]})" + READS,
        "import random; held = random.Random(VALUE)" + READS,
        "import types; held = types.SimpleNamespace(a=VALUE)" + READS,
        "import types; held = types.ModuleType('mine'); held.a = VALUE" + READS + ".a",
        "import enum; held = enum.Enum('E', 'a b')(VALUE)" + READS,
        "depth = VALUE\ndef held(): return [depth for _ in 'a']" + READS,
        "import functools\n@functools.cache\ndef held(): return VALUE" + READS,
        "class held:\n @staticmethod\n def f(): return VALUE" + READS,
        "class A:\n __slots__ = ['a']\nheld = A(); held.a = VALUE" + READS,
        "class A:\n def f(self, game): pass\nheld = A(); held.a = VALUE; mine = held.f",
        "class A:\n a = VALUE\n def __call__(self, game): pass\nmine = A()",
        "import numpy\ndef mine(game, weights=numpy.array([VALUE])): pass",
        "import functools, numpy; mine = functools.partial(max, numpy.array([VALUE]))",
    ],
)
def test_a_digest_changes_with_whatever_the_function_holds(source):
    first, again, other = (Function(cell(source.replace("VALUE", n))).describe() for n in "112")
    assert first == again != other


def test_a_digest_ignores_what_the_function_does_not_read():
    source = "from random import choice\ndef mine(game): return choice(game.moves)"
    first = Function(cell(source, moves=1, game=1))
    random.random()
    assert first.describe() == Function(cell(source, moves=2, game=2)).describe()
    assert first.describe() == cloudpickle.loads(cloudpickle.dumps(first)).describe()


def test_a_study_records_the_bot_as_it_played():
    weights = np.zeros(1, int)
    bot = cell(BOT.format("weights[0]"), weights=weights)
    results, described = timesim.simulate("trekking", 2, 1, bot, days=1), Function(bot).describe()
    weights[0] = -1
    assert results.provenance["bots"][0] == described != Function(bot).describe()
