"""Bots: what they may see, how well they play, and how they fail."""

import json
import pickle
import random
from zlib import crc32

import numpy as np
import pytest
from support import ROOT, random_rules

import timesim
from timesim import bots, catalog
from timesim.bots import bot
from timesim.bots.tactics import tactics
from timesim.engine import chance
from timesim.engine.batch import ONLY, where
from timesim.engine.events import Recorder
from timesim.games.khronos.rules.moves import verb_of
from timesim.games.khronos.terms import ERAS, Verb
from timesim.games.trekking.rules.scoring import by_source
from timesim.lab.run.match import Match
from timesim.play.session import session

both_games = pytest.mark.parametrize("name", catalog.BUILT_IN)


def table(name, seated, players=2, setup=None, seed=1, **rules):
    engine = catalog.configure(name, players, rules, setup)
    return Match(engine, bots.seat(seated, engine), seed)


def positions(match, games, every=1):
    """The games that are still running, as a batch of their own, at every so many moves."""
    engine, number = match.engine, 0
    state = engine.start(chance.keys(match.seed, np.arange(games)))
    while (running := where(~engine.over(state))).size:
        if number % every == 0:
            yield state.select(running)
        engine.step(
            state,
            running,
            match.bots[0].choose(engine, state, running, np.full(len(running), number)),
        )
        number += 1


def differing(one, other):
    return {
        key
        for key, value in vars(one).items()
        if isinstance(value, np.ndarray) and not np.array_equal(value, getattr(other, key))
    }


def win_rate(name, challenger, other, games, **rules):
    """Over two-player games, with the seats swapped for half of them."""
    shares = []
    for place, seated in enumerate([(challenger, other), (other, challenger)]):
        winners = table(name, seated, **rules).play(range(games // 2)).winners
        shares.append(winners[:, place] / winners.sum(axis=1))
    return np.mean(shares)


@pytest.mark.slow
@both_games
@pytest.mark.parametrize("seed", range(3))
def test_greedy_plays_only_legal_moves_under_any_rules(name, seed):
    rules = random_rules(name, seed)
    match = table(name, bots.names(name)[3 + seed], rules.pop("players"), **rules)
    engine = match.engine
    for state in positions(match, 12, every=3):
        rated = match.bots[0].by_tactics(engine, state, np.arange(len(state)))
        assert set(rated.rows.tolist()) == set(range(len(state)))
        for row, move in zip(rated.rows[::5], rated.moves[::5].tolist(), strict=True):
            assert engine.read(state.select(np.array([row])), engine.write(move)) == move


@pytest.mark.slow
@both_games
def test_greedy_beats_random(name):
    assert win_rate(name, "greedy", "random", 100) >= 0.95


@pytest.mark.slow
def test_greedy_uses_every_action_of_khronos():
    moves = table("khronos", "greedy", 3).play(range(150), keep_moves=True).moves
    assert set(verb_of(moves).tolist()) >= set(range(Verb.END + 1))


@pytest.mark.slow
def test_each_style_of_khronos_leans_most_on_its_era():
    match, log = table("khronos", ["warlord", "bishop", "restorer"], 3), Recorder()
    state = match.engine.start(chance.keys(1, np.arange(60)))
    match.finish(state, range(60), step=lambda *play: match.engine.step(state, *play, log))
    paid = [event.facts for event in log.events if event.kind == "income"]
    coins = np.array([sum(np.bincount(f["player"], f[era], 3) for f in paid) for era in ERAS])
    assert (coins / coins.sum(axis=0)).argmax(axis=1).tolist() == [0, 1, 2]


def test_each_style_of_trekking_scores_most_from_its_source():
    match = table("trekking", ["itinerary filler", "punctual", "long treks", "greedy"], 4)
    state = match.engine.start(chance.keys(1, np.arange(200)))
    match.finish(state, range(200))
    assert by_source(state, np.arange(200)).sum(axis=2).argmax(axis=1)[:3].tolist() == [0, 1, 2]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "games", "rules"),
    [("khronos", 24, {"rounds": 3, "income_rounds": [3]}), ("trekking", 24, {"days": 2})],
)
def test_search_beats_greedy(name, games, rules):
    assert win_rate(name, bot("search", budget=24), "greedy", games, **rules) >= 0.6


HIDDEN = {"khronos": {"hands", "pile"}, "trekking": {"hand", "deck"}}


def stacked(name):
    return {"draws": ["civil", "military"] * 6} if name == "khronos" else None


def public(engine, state, seat):
    snapshot = engine.snapshot(state)
    if "hands" in snapshot:
        hands = snapshot["hands"]
        snapshot["hands"] = [hand if p == seat else len(hand) for p, hand in enumerate(hands)]
    if engine.name == "trekking" and engine.decider(state, ONLY).item() != seat:
        snapshot["pending"].pop("options", None)
    return snapshot


@pytest.mark.slow
@both_games
def test_resampling_keeps_what_a_seat_sees_and_forgets_the_rest(name):
    match, changed = table(name, "random", 3, stacked(name)), set()
    engine = match.engine
    for state in positions(match, 30, every=5):
        seats = np.arange(len(state)) % 3
        one, two = (chance.keys(seed, np.arange(len(state))) for seed in (7, 8))
        guessed = engine.resample(state.copy(), seats, one)
        twice = engine.resample(engine.resample(state.copy(), seats, two), seats, one)
        assert not differing(guessed, twice)
        assert np.array_equal(guessed.key, one)
        changed |= differing(state, guessed)
        for i in range(min(len(state), 3)):
            seen = [public(engine, s.select(ONLY + i), seats[i]) for s in (state, guessed)]
            assert seen[0] == seen[1]
        if name == "khronos":
            assert (guessed.hands.sum(axis=1) + guessed.pile + guessed.discards == 11).all()
        else:
            assert np.array_equal(np.sort(guessed.deck, axis=0), np.sort(state.deck, axis=0))
            plans = np.sort(np.concatenate([guessed.hand, guessed.planned]).reshape(21, -1), 0)
            assert (np.diff(plans[-12:], axis=0) > 0).all()
            assert (plans[:-12] == -1).all()
    assert HIDDEN[name] <= changed <= HIDDEN[name] | {"key", "drawn", "stacked"}


def peeker(game):
    moves = game.legal_moves()
    hidden = str([getattr(session(game).state, key).tolist() for key in sorted(HIDDEN[game.name])])
    return moves[crc32(hidden.encode()) % len(moves)]


@pytest.mark.slow
@both_games
@pytest.mark.parametrize("player", ["greedy", bot("search", budget=9), peeker])
def test_shuffling_the_hidden_cards_changes_no_choice(name, player):
    match = table(name, "random", 3, stacked(name))
    engine, chooser = match.engine, bots.seat(player, match.engine)[0]
    for state in positions(match, 8, every=17):
        games = np.arange(len(state))
        shuffled = engine.resample(state.copy(), engine.decider(state, games), state.key[::-1] + 1)
        shuffled.key, before = state.key, state.copy()
        one, other = (chooser.choose(engine, each, games, games) for each in (state, shuffled))
        assert np.array_equal(one, other)
        assert not differing(state, before)


SHORT = {"khronos": {"rounds": 2, "income_rounds": [1, 2]}, "trekking": {"days": 1}}


@pytest.mark.slow
@both_games
def test_a_game_is_the_same_alone_and_in_a_batch(name):
    match = table(name, ["greedy", bot("search", budget=6), bots.names(name)[-3]], 3, **SHORT[name])
    batch, alone = match.play(range(3, 12), True), match.play(range(7, 8), True)
    assert batch.script.by_game()[4].tolist() == alone.moves.tolist()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("khronos", {"travel_cost": 0, "exchange_cost": 0, "demolish_cost": 0}),
        ("khronos", {"travel_cost": 0, "hand_size": 0}),
        ("khronos", {"travel_cost": 0, "cards_per_pawn": 0, "income_rounds": []}),
        ("khronos", {"cubes": 0, "start_coins": 0, "keep_cards": False}),
        ("trekking", {"slot_rewards": [], "ancestors": 0, "trek_points": [0]}),
        ("trekking", {"day_hours": 1, "ancestor_reward": "wild wild crystal"}),
    ],
)
def test_bots_end_their_games_under_odd_rules(name, rules):
    eager = bot("greedy", thrift=-5) if name == "khronos" else bot("greedy", hour=-5)
    match = table(name, [eager, bot("search", budget=4)], **{**SHORT[name], **rules})
    assert match.play(range(3)).decisions.max() < 200


def test_a_bot_that_never_ends_its_turn_is_stopped():
    def tourist(game):
        return "travel faith might" if session(game).state.pawns[1, 0, 0] else "travel might faith"

    with pytest.raises(timesim.InputError, match=r"in game 0, tourist never ends its turn.*travel"):
        timesim.simulate("khronos", games=1, bots=tourist, travel_cost=0)


@pytest.mark.slow
def test_a_function_plays_on_two_workers_and_can_be_replayed():
    # Like a notebook's, this function cannot be imported by a worker.
    cell = {"random": random}
    exec("def mine(game): return random.choice(game.legal_moves())", cell)
    before = random.getstate()
    one, two = (
        timesim.simulate("trekking", 2, 4, [cell["mine"], "greedy"], seed=3, workers=n, days=1)
        for n in (1, 2)
    )
    assert np.array_equal(one.scores, two.scores)
    assert two.replay(3).snapshot()["score"] == two.scores[3].tolist()
    assert random.getstate() == before


def test_a_function_cannot_change_the_real_game():
    def meddler(game):
        move = game.legal_moves()[0]
        game.play(move)
        game.undo()
        session(game).state.crystals[:] = 99
        return move

    meddled, plain = (
        table("trekking", player, days=1).play(range(2)).scores
        for player in (meddler, lambda game: game.legal_moves()[0])
    )
    assert np.array_equal(meddled, plain)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda game: "take 1", r"played 'take 1', which is refused \(pending\)"),
        (lambda game: None, "returned None, but a move is text"),
        (lambda game: 1 / 0, "raised ZeroDivisionError"),
    ],
)
def test_a_function_s_fault_names_the_bot_the_game_and_the_move(function, words):
    with pytest.raises(timesim.InputError, match=f"in game 40, at move 2, lambda {words}"):
        table("trekking", ["greedy", function]).play(range(40, 43))


def test_functions_are_told_apart_by_their_code_and_values():
    def nth(n):
        return lambda game: game.legal_moves()[n]

    engine = catalog.configure("trekking", 4, {}, None)
    seated = bots.seat([nth(0), nth(0), nth(1), lambda game: "take 1"], engine)
    first, again, *others = (each.describe() for each in seated)
    assert first == again
    assert first not in others


@both_games
def test_built_in_bots_can_be_described_and_remade(name):
    weight = next(iter(bot("greedy").weights(name)))
    made = [*map(bot, bots.names(name)), bot("search", budget=7, **{weight: np.int64(2)})]
    assert len({each.name for each in made}) == 9
    for each in made:
        assert bot(**json.loads(json.dumps(each.describe()))) == each
        assert pickle.loads(pickle.dumps(each)) == each
    assert made[-1].name == f"search({weight}=2.0, budget=7)"
    assert made[-1].weights() == {**bot("greedy").weights(name), weight: 2}


def test_names_are_read_loosely():
    assert bot("Long Treks") == bot("long-treks") == bot("long_treks")
    assert bot("long treks").weights()["treks"] > bot("greedy").weights("trekking")["treks"]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: bot("gredy"), "Did you mean 'greedy'"),
        (lambda: bot("greedy", incom=2), "greedy.incom: unknown name. Did you mean 'income'"),
        (lambda: bot("search", budgit=2), "search.budgit: unknown name. Did you mean 'budget'"),
        (lambda: bot("greedy", income="2"), "greedy.income: must be a number"),
        (lambda: bot("greedy", income=float("nan")), "greedy.income: must be a number"),
        (lambda: bot("greedy", income=2, treks=2), "different games"),
        (lambda: bot("search", budget=0), "search.budget: must be a whole number"),
        (lambda: bot("random", income=2), "no settings"),
        (lambda: bot("greedy").weights(), "differ by game"),
        (lambda: table("trekking", "warlord"), "does not play Trekking"),
        (lambda: table("trekking", bot("greedy", income=2)), "greedy.income: unknown name"),
        (lambda: table("khronos", [3, 4]), "3 is no bot"),
    ],
)
def test_a_bad_bot_is_refused(make, words):
    with pytest.raises(timesim.InputError, match=words):
        make()


@both_games
def test_a_suggestion_is_legal_and_changes_nothing(name):
    game = timesim.new(name, seed=2)
    for number, player in enumerate(bots.names(name)):
        before = session(game).state.copy()
        move = session(game).engine.write(
            bots.suggest(session(game).engine, session(game).state, player, number)
        )
        assert not differing(before, session(game).state)
        assert move in game.legal_moves()
        game.play(move)


@both_games
def test_the_manual_lists_every_weight_and_style(name):
    page, part = (ROOT / "docs/bots.md").read_text(encoding="utf-8"), tactics(name)
    for weight, field in part.Weights.model_fields.items():
        assert f"| `{weight}` | {field.default:g} | {field.description} |" in page
    for style, (_, _, changes) in part.STYLES.items():
        assert f"| `{style}` | {', '.join(f'`{k}` {v:g}' for k, v in changes.items())} |" in page
