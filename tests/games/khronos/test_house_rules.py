"""Random house rules, followed move by move from snapshots and Python's own arithmetic."""

import random
from dataclasses import replace

import numpy as np
import pytest
from formula_oracle import EVERYWHERE, compiled, random_formula, standing
from support import KINDS, khronos_rules, open_field, pick_move

import timesim
from timesim import catalog
from timesim.engine.batch import ONLY
from timesim.engine.contract import listed
from timesim.games.khronos.rules import legal, scoring
from timesim.games.khronos.terms import ERAS, TILE_BY_NAME
from timesim.games.khronos.text import reasons
from timesim.play.session import session

SIGNS = {".": "plain", "f": "forest", "m": "mountain", "~": "river", "h": "hamlet"}
POSITION = [
    *EVERYWHERE,
    "round",
    "coins",
    "cards",
    "owns('might', 'watchtower')",
    "owns('reason', 'hamlet')",
]
MOVE = [
    *POSITION,
    "size",
    "size",
    "era == 'faith'",
    "kind == 'civil'",
    "tile in ['town', 'keep']",
    "owns(era, tile)",
]
MOVE += [
    "action == 'travel'",
    "on('forest')",
    "beside('river')",
    "beside('hamlet')",
    "on('plain')",
] * 2


def random_house(rng):
    def some(form, atoms):
        return form.format(random_formula(rng, atoms))

    return {
        "constants": {"cap": rng.randint(1, 4)},
        "counters": {"tally": some("(tally + ({})) % 7", MOVE)},
        "forbid": {
            "this": some("({}) % 4 == 3", MOVE),
            "that": "action == 'populate' and size == 2",
        },
        "bonus": some("({}) % 5 - 2", MOVE),
        "card_cost": some("usual - ({}) % 3 + 1", MOVE),
        **{
            f"{verb}_cost": some("({}) % 4 - 1", MOVE)
            for verb in ("travel", "exchange", "demolish")
        },
        "income": some("usual * 2 + ({}) % 5 - 2", [*POSITION, "era == 'might'"]),
        "hand_size": some("usual + ({}) % 3", POSITION),
        "first_player": some("{}", POSITION),
        "final_bonus": some("({}) % 9 - 4", POSITION),
    }


def cells(anchor, side):
    x, y = ord(anchor[0]) - 65, int(anchor[1:]) - 1
    return {(x + i, y + j) for i in range(side) for j in range(side)}


class Referee:
    def __init__(self, rules):
        self.rules, self.tally = rules, [0] * rules["players"]
        self.grid = {
            (x, y): SIGNS[sign]
            for y, row in enumerate(rules["map"].split())
            for x, sign in enumerate(row)
        }
        keys = "bonus card_cost travel_cost exchange_cost demolish_cost income hand_size"
        texts = {key: rules[key] for key in (*keys.split(), "first_player", "final_bonus")}
        texts |= rules["forbid"] | rules["counters"]
        self.formulas = {key: compiled(text) for key, text in texts.items()}

    def names(self, now, seat):
        def owns(era, tile):
            parts = map(str.split, now["buildings"])
            return sum(p[:2] == [era, tile] and f"p{seat + 1}" in p for p in parts)

        own = {"coins": now["coins"][seat], "cards": len(now["hands"][seat]), "owns": owns}
        extra = {"tally": self.tally[seat], "round": now["round"], **self.rules["constants"]}
        return standing(now["coins"], seat) | own | extra

    def tile_on(self, now, era, footprint):
        for where, tile, anchor, *_ in map(str.split, now["buildings"]):
            if where == era and cells(anchor, TILE_BY_NAME[tile][1] + 1) & footprint:
                return tile
        return "hamlet"

    def move_names(self, now, move):
        verb, *words = move.split()
        era, tile, under, around = "", "", set(), set()
        if verb == "travel":
            era = words[1]
        elif verb in ("build", "upgrade"):
            era, tile = words[:2]
            under = cells(words[2], TILE_BY_NAME[tile][1] + 1)
            steps = ((1, 0), (-1, 0), (0, 1), (0, -1))
            around = {(x + i, y + j) for x, y in under for i, j in steps} - under
        elif verb in ("demolish", "populate", "restore"):
            era = words[0] if verb == "demolish" else "reason"
            tile = self.tile_on(now, era, cells(words[-1], 1))
        kind, size = TILE_BY_NAME.get(tile, (-1, -1))
        return self.names(now, int(now["turn"][1]) - 1) | {
            "action": verb,
            "era": era,
            "tile": tile,
            "kind": (*KINDS, "")[kind],
            "size": size + 1,
            "on": lambda terrain: terrain in map(self.grid.get, under),
            "beside": lambda terrain: terrain in map(self.grid.get, around),
            "under": under,
        }

    def value(self, key, names, usual=0, least=-(10**9)):
        return max(self.formulas[key](names | {"usual": usual}), least)

    def price(self, now, names, surcharges):
        """Coins, cards of the tile's kind, and further cards."""
        verb = names["action"]
        usual = {"travel": 1, "exchange": 2, "demolish": 1}.get(verb)
        coins = self.value(f"{verb}_cost", names, usual, 0) if usual else 0
        if verb not in ("build", "upgrade"):
            return coins, int(bool(names["tile"])), 0
        values = self.rules["values"][names["kind"]]
        usual = values[names["size"] - 1]
        if verb == "upgrade":
            usual -= values[TILE_BY_NAME[self.tile_on(now, names["era"], names["under"])][1]]
        extra = max(surcharges.get(self.grid[cell][0], 0) for cell in names["under"])
        return 0, self.value("card_cost", names, usual, 1), extra

    def income(self, now, seat, held):
        names = self.names(now, seat)
        return sum(
            self.value("income", names | {"era": era}, int(held[seat][ERAS.index(era)]), 0)
            for era in set(now["pawns"][seat])
        )

    def for_all(self, key, now):
        return [
            self.value(key, self.names(now, seat), 0, -(10**18)) for seat in range(len(self.tally))
        ]


def unpriced_moves(game, engine):
    """What an engine without house rules allows a mover with cards and coins to spare."""
    state = replace(session(game).state.copy(), tables=engine.start(np.zeros(1, np.uint64)).tables)
    state.coins[:], state.hands[:] = 99, 6
    moves = map(engine.write, listed(engine.choices(state, ONLY))[1].tolist())
    return [move for move in moves if not move.startswith(("end", "exchange"))]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_random_house_rules_are_followed_move_by_move(seed):
    rng = random.Random(seed)
    plain = khronos_rules(rng)
    rules = plain | random_house(rng) | {"rounds": 3, "income_rounds": [2, 3]}
    game, referee = timesim.new("khronos", seed=seed, **rules), Referee(rules)
    printed = catalog.configure(
        "khronos", plain.pop("players"), plain | {"cards_per_pawn": 15}, None
    )
    surcharges = session(game).engine.rules.surcharges(game.players)
    starts = referee.for_all("first_player", game.snapshot())
    first = starts.index(max(starts))
    assert game.snapshot()["turn"] == f"p{first + 1}"
    while not game.over:
        now, state = game.snapshot(), session(game).state
        seat, seats = int(now["turn"][1]) - 1, np.arange(game.players)
        held = scoring.controlled(state, seats * 0, seats).T
        assert now["income"] == [referee.income(now, each, held) for each in seats]

        allowed, allowance = set(game.legal_moves()), legal.Mover.of(state, ONLY).allowance[:, 0]
        for move in unpriced_moves(game, printed)[seed % 7 :: 7]:
            names = referee.move_names(now, move)
            coins, cards, extra = referee.price(now, names, surcharges)
            expected = not (referee.value("this", names) or referee.value("that", names))
            expected &= coins <= names["coins"] and cards <= now["hands"][seat].count(names["kind"])
            expected &= cards + extra <= min(names["cards"], allowance[ERAS.index(names["era"])])
            assert (move in allowed) == expected, move

        names = referee.move_names(now, move := pick_move(game, rng))
        coins, cards, extra = referee.price(now, names, surcharges)
        if names["action"] in ("build", "upgrade") and names["size"] > 1:
            coins -= 1 + ERAS.index(names["era"])
        now["coins"][seat] = max(now["coins"][seat] - coins + referee.value("bonus", names), 0)
        referee.tally[seat] = referee.value("tally", names)
        game.play(move)
        while game.snapshot()["pending"]:
            game.play(rng.choice(game.legal_moves()))
        after = game.snapshot()
        if names["action"] == "end":
            first = follow_end(referee, now, after, move, held, first)
        else:
            assert len(after["hands"][seat]) == names["cards"] - cards - extra
        assert (after["coins"], game.counters["tally"]) == (now["coins"], referee.tally), move


def follow_end(referee, now, after, move, held, first):
    rules, seat, players = referee.rules, int(now["turn"][1]) - 1, len(now["coins"])
    due, last = now["round"] in rules["income_rounds"], (seat + 1) % players == first
    if due and rules["income_timing"] == "own_turn":
        now["coins"][seat] += referee.income(now, seat, held)
    now["hands"][seat] = now["hands"][seat][len(move.split()[2:]) :] * rules["keep_cards"]
    size = referee.value("hand_size", referee.names(now, seat), 4)
    assert len(after["hands"][seat]) == max(size, len(now["hands"][seat]))
    now["hands"] = after["hands"]
    if due and last and rules["income_timing"] == "round_end":
        now["coins"] = [n + referee.income(now, each, held) for each, n in enumerate(now["coins"])]
    if after["over"]:
        bonuses = referee.for_all("final_bonus", now)
        now["coins"] = [max(sum(pair), 0) for pair in zip(now["coins"], bonuses, strict=True)]
    elif last:
        starts = referee.for_all("first_player", after)
        first = starts.index(max(starts))
    assert after["turn"] == (
        "" if after["over"] else f"p{(first if last else (seat + 1) % players) + 1}"
    )
    return first


def test_a_refusal_names_the_house_rule():
    rules = {"forbid": {"no keeps": "tile == 'keep'"}, "card_cost": "usual + 1", "travel_cost": "9"}
    game = open_field(**rules)
    for move, rule, told in (
        ("build might keep C4", "house-rule", "House rule 'no keeps' forbids that."),
        ("build might town C4", "cards", "House rule “Cards for a building”: 2 becomes 3."),
        ("travel might faith", "coins", "House rule “Price of a journey”: 1 becomes 9."),
    ):
        with pytest.raises(timesim.IllegalMove, match=told) as refusal:
            game.play(move)
        assert refusal.value.rule == rule


def test_ending_a_turn_cannot_be_forbidden():
    assert open_field(forbid={"all": True}, keep_cards=False).legal_moves() == ["end"]


def test_a_setup_turn_skips_the_turns_before_it():
    game = timesim.new("khronos", 3, 1, first_player="seat == 2", setup={"turn": "p1"})
    game.play("end")
    assert (game.snapshot()["round"], game.snapshot()["turn"]) == (2, "p2")


def verbs(games=12, **rules):
    results = timesim.simulate("khronos", 2, games, "greedy", seed=1, rounds=4, **rules)
    return results.summary().estimate


@pytest.mark.slow
def test_greedy_follows_a_bonus_a_price_and_an_income():
    usual = verbs()
    assert verbs(bonus="10 * (action == 'demolish')").actions_demolish > usual.actions_demolish + 2
    assert verbs(travel_cost="9 * (round > 0)").actions_travel < usual.actions_travel / 2
    assert (
        verbs(income="usual * 9 * (era == 'reason')").actions_populate > usual.actions_populate + 1
    )


@pytest.mark.slow
def test_free_moves_that_pay_hang_no_bot():
    rules = {"travel_cost": 0, "bonus": "5 * (action == 'travel')", "rounds": 1}
    results = timesim.simulate("khronos", 3, 2, ["greedy", "search", "random"], seed=1, **rules)
    assert (results.scores[:, 0] > 20).all()


def test_greedy_asks_the_engine_for_its_income(monkeypatch):
    def moves():
        return timesim.simulate("khronos", 2, 1, "greedy", seed=1, rounds=4).replay(0).moves

    usual = moves()
    monkeypatch.setattr(scoring, "income", lambda state, games, *_: np.zeros((3, len(games)), int))
    assert moves() != usual


def test_a_new_condition_needs_its_mask_and_its_sentence_and_nothing_else(monkeypatch):
    printed = legal.travel_needs

    def travel_needs(mover, origin, destination):
        return printed(mover, origin, destination) | {"forward": destination > origin}

    monkeypatch.setattr(legal, "travel_needs", travel_needs)
    monkeypatch.setitem(reasons.SENTENCES, "forward", lambda case: f"{case.who} cannot go back.")
    game = open_field(pawns="might faith")
    assert [move for move in game.legal_moves() if move.startswith("travel")] == [
        *("travel might faith", "travel might reason", "travel faith reason")
    ]
    with pytest.raises(timesim.IllegalMove, match="p1 cannot go back") as refusal:
        game.play("travel faith might")
    assert refusal.value.rule == "forward"
    results = timesim.simulate("khronos", 2, 10, ["greedy", "random"], seed=1, rounds=4)
    assert "travel faith might" not in results.replay(0).moves
