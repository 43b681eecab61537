"""The learned bots: what they may see, what they consider, and their files."""

import io
import json
import pickle
import zipfile
from itertools import pairwise

import numpy as np
import pytest
from support import open_field, random_rules

import timesim
from timesim import bots, catalog
from timesim.bots import bot, network, stored
from timesim.bots.features import NOTHING, features_of, lead
from timesim.bots.weights import Weights, pack, unpack
from timesim.engine import chance
from timesim.engine.batch import ONLY, where
from timesim.engine.contract import listed
from timesim.games.khronos.rules.moves import verb_of
from timesim.games.khronos.terms import Verb
from timesim.lab.run.match import Match
from timesim.play.session import session

both_games = pytest.mark.parametrize("name", catalog.BUILT_IN)
HOUSE_RULES = {
    "khronos": {
        "travel_cost": "0 if trailing else usual",
        "first_player": "-score",
        "income": "min(usual, 3) + built",
        "counters": {"built": "built + (action == 'build')"},
        "forbid": {"tired": "action == 'build' and built > 2 and era == 'faith'"},
        "final_bonus": "owns('reason', 'town')",
    },
    "trekking": {
        "hours": "usual + jumps",
        "continues": "in_order or jumps == 0",
        "counters": {"jumps": "jumps + (not in_order)"},
        "forbid": {"no deck": "source == 'deck'"},
        "final_bonus": "2 * treks",
    },
}


def sample(engine, games=6, every=5):
    """Positions from all stages of random games, as one batch."""
    state, chooser = engine.start(chance.keys(1, np.arange(games * every))), bot("random")
    stop = np.linspace(0, 30, len(state)).astype(int)
    for number in range(30):
        going = where(~engine.over(state) & (stop > number))
        engine.step(state, going, chooser.choose(engine, state, going, going * 0 + number))
    return state.select(where(~engine.over(state)))


def shipped_bot():
    """It plays by the weights of the printed rules, and never trains."""
    return timesim.load_bot(stored.shipped_file(catalog.find("khronos"), 2))


def odd_engine(name, seed, **more):
    rules = random_rules(name, seed)
    return catalog.configure(name, rules.pop("players"), rules | more, None)


@both_games
def test_weights_ship_for_every_number_of_players_and_fit_the_features(name):
    game, size = catalog.find(name), 0
    for players in game.engine.player_range:
        weights = Weights.load(path := stored.shipped_file(game, players))
        judge = bot("learned").judge(catalog.configure(name, players, {}, None))
        assert (weights.record.players, weights.record.rules) == (players, {})
        assert [each.names for each in judge.networks] == [
            weights.judge.names,
            weights.proposer.names,
        ]
        assert weights.record.curve[-1].low > 1 / players
        size += path.stat().st_size
    assert size < 1_000_000


@pytest.mark.slow
@both_games
@pytest.mark.parametrize("seed", range(3))
def test_every_offer_is_legal_under_any_rules(name, seed):
    engine = odd_engine(name, seed, **(HOUSE_RULES[name] if seed else {}))
    state = sample(engine)
    games = np.arange(len(state))
    offers = features_of(engine).offers(state, games, state.key)
    assert set(offers.rows.tolist()) == set(games.tolist())
    assert engine.is_legal(state, offers.rows, offers.moves).all()
    assert np.isfinite(bot("learned").judge(engine).leads(state)).all()


def test_the_offers_cover_every_kind_of_legal_move():
    engine = odd_engine("khronos", 1)
    state = sample(engine, 40)
    games = np.arange(len(state))
    offers = features_of(engine).offers(state, games, state.key)
    # A journey must be offered for its own sake too, and not only for an action.
    direct = (offers.sequels == NOTHING) | (verb_of(offers.sequels) == Verb.END)

    def kinds(rows, moves):
        return set(zip(rows.tolist(), verb_of(moves).tolist(), strict=True))

    legal = kinds(*listed(engine.choices(state, games)))
    assert len({verb for _, verb in legal}) >= 9
    tired = {(row, 1) for row in where(state.journeys >= 5).tolist()}  # of travelling
    assert legal - tired == kinds(offers.rows[direct], offers.moves[direct])


@both_games
@pytest.mark.parametrize("player", ["learned", bot("expert", budget=3)], ids=str)
def test_a_choice_depends_neither_on_hidden_cards_nor_on_the_batch(name, player):
    engine = catalog.configure(name, 3, {}, None)
    state, chooser = sample(engine, 2), bots.seat(player, engine)[0]
    games, before = np.arange(len(state)), state.copy()
    shuffled = engine.resample(state.copy(), engine.decider(state, games), state.key[::-1] + 1)
    shuffled.key = state.key
    moves = chooser.choose(engine, state, games, games)
    assert np.array_equal(chooser.choose(engine, shuffled, games[::-2], games[::-2]), moves[::-2])
    assert pickle.dumps(vars(state) | {"tables": 0}) == pickle.dumps(vars(before) | {"tables": 0})


@both_games
def test_a_seat_judges_without_the_hidden_cards(name):
    engine = catalog.configure(name, 4, {}, None)
    state, judge = sample(engine), bot("learned").judge(engine)
    seats = np.arange(len(state)) % 4
    shuffled = engine.resample(state.copy(), seats, state.key + 1)
    assert np.array_equal(judge.outlook(state, seats), judge.outlook(shuffled, seats))


def test_the_network_is_exact():
    judge = stored.shipped(catalog.find("khronos"), 2).judge
    table = np.random.default_rng(1).integers(-(2**15) + 1, 2**15, (len(judge.names), 700))
    signal = table
    for layer in judge.layers:
        total = layer[:, :-1].astype(np.int64) @ signal + layer[:, -1:].astype(np.int64) * 2**14
        signal = np.clip(total >> 14, 0, network.MOST_SIGNAL)
    exact = (total + judge.shortcut.astype(np.int64) @ table) >> 14
    assert np.array_equal(judge(table.astype(np.int16)) * network.SIGNAL_STEPS, exact)


def test_a_lead_is_half_over_the_best_and_half_over_the_mean():
    scores = np.array([[10, 10], [20, 20], [4, 4]])
    assert lead(scores, np.array([0, 1])).tolist() == [-6, 11.5]


@pytest.mark.slow
def test_it_does_not_travel_to_and_fro_under_rules_that_it_has_never_met():
    results = timesim.simulate(
        "khronos", 2, 8, [shipped_bot(), "greedy"], 1, income="min(usual, 8)"
    )
    for number in range(8):
        moves = results.replay(number).moves
        journeys = [move.split()[1:] if move.startswith("travel") else None for move in moves]
        assert not [there for there, back in pairwise(journeys) if there and back == there[::-1]]


def test_it_sees_domains_at_what_a_house_rule_pays_for_them():
    def seen(**rules):
        standing = "might keep A1 p1", "might town C1", "might town A3"
        now = session(open_field(*standing, rounds=1, income_rounds=[1], **rules)).history.now
        named = features_of(now.engine).position(now.state, ONLY)
        return [named[f"own might {name}"][0] for name in ("richest domain", "towns", "domains")]

    assert seen() == seen(income="usual + 0") == [4, 2, 1]
    assert seen(income="3 * usual") == [12, 6, 1]
    assert seen(income="min(usual, 3)") == [3, 0, 1]  # an upgrade would bring nothing more


def test_it_finds_a_planted_bonus_that_greedy_cannot_see():
    rules = {"final_bonus": "20 * owns('reason', 'city')", "rounds": 1, "income_rounds": []}
    game = open_field("reason city B2", hand="civil civil military religious", **rules)
    while game.snapshot()["turn"] == "p1":
        game.play(game.suggest("learned"))
    assert any(each.startswith("reason city B2 p1") for each in game.snapshot()["buildings"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("khronos", {"travel_cost": 0, "hand_size": 0, "rounds": 1, "income_rounds": []}),
        ("khronos", {"cubes": 0, "keep_cards": False, "rounds": 1, "income_rounds": [1]}),
        ("trekking", {"slot_rewards": [], "ancestors": 0, "trek_points": [0], "days": 1}),
        ("trekking", {"day_hours": 1, "ancestor_reward": "wild wild crystal"}),
    ],
)
def test_they_end_their_games_under_odd_rules(name, rules):
    engine = catalog.configure(name, 2, rules, None)
    match = Match(engine, bots.seat(["learned", bot("expert", budget=2)], engine), 1)
    assert match.play(range(2)).decisions.max() < 60


@both_games
def test_boards_get_opponents_hints_and_chances_without_training(name, monkeypatch):
    monkeypatch.setattr("timesim.learn.course.Course.run", None)
    short = {"khronos": {"rounds": 1, "income_rounds": [1]}, "trekking": {"days": 1}}
    game = timesim.new(name, players=3, seed=1, **HOUSE_RULES[name], **short[name])
    for player in (*bots.LEVELS, "expert"):
        game.play(game.suggest(player))
    chances = bots.chances(session(game).engine, session(game).state)
    assert sum(chances) == pytest.approx(1)
    assert min(chances) > 0


def test_chances_follow_the_score_and_are_certain_at_the_end():
    game = timesim.new("khronos", seed=1, setup={"round": 7, "coins": [5, 60]})
    assert bots.chances(session(game).engine, session(game).state)[1] > 0.95
    game.play("end"), game.play("end")
    engine, state = session(game).engine, session(game).state
    assert bots.chances(engine, state) == [0, 1]
    assert bot("learned").judge(engine).outlook(state, ONLY)[0] == -55


@pytest.fixture
def saved(tmp_path):
    stored.shipped(catalog.find("trekking"), 2).save(tmp_path / "bot.npz")
    return tmp_path / "bot.npz"


def test_a_saved_bot_is_plain_data_and_plays_as_before(saved):
    loaded = timesim.load_bot(saved)
    with np.load(saved, allow_pickle=False) as arrays:
        assert all(arrays[key].dtype.kind in "iu" for key in arrays)
    loaded.save(again := saved.with_name("again.npz"))
    assert again.read_bytes() == saved.read_bytes()
    assert bot("expert", weights=saved) == bot("expert", weights=loaded) != bot("expert")
    one, other = (timesim.simulate("trekking", 2, 5, each, 1) for each in (loaded, "learned"))
    assert np.array_equal(one.scores, other.scores)
    with pytest.raises(timesim.InputError, match="has learned 'trekking', and does not play Khr"):
        timesim.simulate("khronos", bots=loaded)


def _pickled(data):
    buffer = io.BytesIO()
    np.savez(buffer, **unpack(data, 2**30) | {"record": np.array([print], object)})
    return buffer.getvalue()


def _with(**arrays):
    return lambda data: pack(unpack(data, 2**30) | arrays)


def _swollen(data):
    buffer = io.BytesIO(data)
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("more.npy", bytes(40_000_000))
    return buffer.getvalue()


def _record(**entries):
    return np.frombuffer(json.dumps(entries).encode(), np.uint8)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "not a saved bot"),
        (lambda data: data[: len(data) // 2], "not a saved bot"),
        (_pickled, "not a saved bot"),
        (_swollen, "not a saved bot"),
        (_with(judge_layer_1=np.zeros((3, 3), np.int32)), "not a saved bot"),
        (_with(judge_shortcut=np.zeros((), np.int32)), "not a saved bot"),
        (_with(record=_record(format=99)), "Upgrade Timesim"),
        (_with(record=_record(format=1, game="trekking", players=2, unit=0)), "unit"),
    ],
)
def test_a_damaged_file_is_refused_by_name(saved, spoil, cause):
    saved.write_bytes(spoil(saved.read_bytes()))
    with pytest.raises(timesim.InputError, match=rf"bot\.npz: .*{cause}"):
        timesim.load_bot(saved)


def test_weights_follow_their_inputs_by_name():
    judge = stored.shipped(catalog.find("trekking"), 2).judge
    table = np.random.default_rng(1).integers(-99, 99, (len(judge.names) + 1, 5), np.int16)
    other = judge.reading(["new", *judge.names[::-1]])
    assert np.array_equal(other(table), judge(table[:0:-1]))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"name": "expert", "budgit": 3}, "expert.budgit: unknown name.*budget"),
        ({"name": "expert", "budget": 0}, "expert.budget"),
        ({"name": "learned", "weights": "nowhere.npz"}, "learned.weights: nowhere.npz: cannot"),
        ({"name": "easy", "budget": 3}, "no settings"),
        ({"name": "lerned"}, "learned"),
    ],
)
def test_faulty_settings_are_explained(settings, message):
    with pytest.raises(timesim.InputError, match=message):
        bot(**settings)
