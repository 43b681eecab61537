"""Random house rules, followed move by move from snapshots and Python's own arithmetic."""

import csv
import random

import pytest
from formula_oracle import EVERYWHERE, compiled, random_formula, standing
from support import trekking_rules

import timesim
from timesim.games.trekking.rules import legal
from timesim.games.trekking.text import refusals

POSITION = [*EVERYWHERE, "day", "clock", "crystals", "trek_length", "treks"]
CARD = [*POSITION, *["slot", "year", "in_order", "fame", "source == 'deck'", "card == 'd1c1'"] * 2]


def with_random_house(rng):
    def some(form, atoms):
        return form.format(random_formula(rng, atoms))

    rules, move = trekking_rules(rng), [*CARD, *["spent"] * 6]
    head, *rows = rules["cards"].split("\n")
    return rules | {
        "cards": "\n".join([f"{head},Fame", *(f"{row},{rng.choice(['', 1, -2])}" for row in rows)]),
        "constants": {"cap": rng.randint(1, 4)},
        "counters": {"tally": some("(tally + ({})) % 7", move)},
        "forbid": {"this": some("({}) % 3 == 2", rng.choice([move, CARD]))},
        "hours": some("usual + ({}) % 4 - 2", CARD),
        "continues": some("usual != (({}) % 3 == 1)", move),
        "punctuality": some("({}) % 7 - 1", move),
        "bonus": some("({}) % 5 - 2", move),
        "final_bonus": some("({}) % 9 - 4", POSITION),
        "start_points": "seat * cap",
    }


class Referee:
    def __init__(self, rules):
        self.rules, self.tally = rules, [0] * rules["players"]
        self.cards = {row["id"]: row for row in csv.DictReader(rules["cards"].split("\n"))}
        self.cards["ancestor"] = {"year": 0, "hours": 3, "Fame": 0}
        keys = ("hours", "continues", "punctuality", "bonus", "final_bonus")
        texts = {key: rules[key] for key in keys} | rules["forbid"] | rules["counters"]
        self.formulas = {key: compiled(text) for key, text in texts.items()}

    def value(self, key, names, usual=0):
        return self.formulas[key](names | {"usual": usual})

    def names(self, now, seat):
        treks = now["treks"][seat]
        own = {key: now[key][seat] for key in ("clock", "crystals")}
        own |= {"treks": len(treks), "trek_length": len(treks[-1]) if treks else 0}
        extra = {"tally": self.tally[seat], "day": now["day"], **self.rules["constants"]}
        return standing(now["score"], seat) | own | extra

    def takes(self, now, seat):
        """By legal move, its names and the hours that it takes."""
        offers = [*enumerate(now["display"], 1), ("deck", now["deck"])]
        offers += [("ancestor", "ancestor")] * bool(now["ancestors"])
        trek = [card for trek in now["treks"][seat][-1:] for card in trek if card != "ancestor"]
        found = {}
        for source, card in (offer for offer in offers if offer[1]):
            year, slot = int(self.cards[card]["year"]), source if isinstance(source, int) else 0
            after = year - int(self.cards[trek[-1]]["year"]) if trek and card != "ancestor" else 1
            names = self.names(now, seat) | {
                "card": card,
                "source": "display" if slot else source,
                "slot": slot,
                "year": year,
                "in_order": after >= (0 if self.rules["equal_years_continue"] else 1),
                "fame": int(self.cards[card]["Fame"] or 0),
            }
            hours = max(self.value("hours", names, int(self.cards[card]["hours"])), 1)
            for spent in range(min(hours - 1, names["crystals"]) + 1):
                if not self.value("this", names | {"spent": spent}):
                    move = f"take {source}" + f" crystals {spent}" * bool(spent)
                    found[move] = names | {"spent": spent}, hours - spent
        return found


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_random_house_rules_are_followed_move_by_move(seed):
    rng = random.Random(seed)
    rules = with_random_house(rng)
    game, referee = timesim.new("trekking", seed=seed, **rules), Referee(rules)
    points = [rules["constants"]["cap"] * (seat + 1) for seat in range(game.players)]
    while not game.over:
        now = game.snapshot()
        seat = int(now["turn"][1]) - 1
        if now["pending"]:
            game.play(rng.choice(game.legal_moves()))
            continue
        takes = referee.takes(now, seat)
        assert game.legal_moves() == list(takes) != []
        for move in (f"take {source} crystals {n}" for source in (1, "deck") for n in (0, 1, 2)):
            if move.removesuffix(" crystals 0") not in takes:
                with pytest.raises(timesim.IllegalMove):
                    game.play(move)
        names, hours = takes[move := rng.choice(list(takes))]
        steps = list(game.play(move))
        while game.legal_moves()[:1] and game.legal_moves()[0].startswith("wild"):
            steps += game.play(game.legal_moves()[0])
        after = game.snapshot()

        assert steps[0].facts["hour"] == min(names["clock"] + hours, rules["day_hours"])
        punctual = names["clock"] + hours == rules["day_hours"]
        points[seat] += referee.value("bonus", names) + punctual * referee.value(
            "punctuality", names, 3
        )
        points[seat] += sum(step.facts["points"] for step in steps if step.kind == "tokens")
        goes_on = names["card"] == "ancestor" or referee.value(
            "continues", names, names["in_order"]
        )
        assert len(after["treks"][seat][-1]) == 1 + names["trek_length"] * goes_on
        referee.tally[seat] = referee.value("tally", names)
        assert (after["points"], game.counters["tally"]) == (points, referee.tally)

    end = game.snapshot()
    table = [0, *rules["trek_points"], *(rules["trek_points"][-1] + 3 * n for n in range(1, 99))]
    treks = [sum(table[len(trek)] for trek in own) for own in end["treks"]]
    before = end | {"score": list(map(sum, zip(points, treks, end["crystals"], strict=True)))}
    bonuses = [referee.value("final_bonus", referee.names(before, s)) for s in range(game.players)]
    assert end["score"] == list(map(sum, zip(before["score"], bonuses, strict=True)))


def started(**rules):
    game = timesim.new("trekking", seed=1, **rules)
    while game.snapshot()["pending"]:
        game.play(game.legal_moves()[0])
    return game


def test_a_player_without_a_legal_take_goes_to_the_end_of_the_day_unpaid():
    now = started(forbid={"p1 rests": "seat == 1"}).snapshot()
    assert (now["turn"], now["clock"], now["points"]) == ("p2", [12, 0], [0, 0])
    results = timesim.simulate("trekking", 2, 3, "greedy", seed=1, forbid={"all": "spent >= 0"})
    assert results.scores.tolist() == [[1, 1]] * 3


def test_there_are_three_ancestors_for_each_player():
    assert [timesim.new("trekking", n).rules["ancestors"] for n in (2, 3, 4)] == [6, 9, 12]
    assert timesim.new("trekking", 3, ancestors="usual + 1").snapshot()["ancestors"] == 10
    with pytest.raises(timesim.InputError, match="cannot see 'seat'"):
        timesim.new("trekking", ancestors="seat")


@pytest.mark.parametrize("given", [{"start_points": [0, 8]}, {"setup": {"points": [0, 8]}}])
def test_a_handicap_and_a_bonus_are_sources_of_their_own(given):
    usual = timesim.simulate("trekking", 2, 20, seed=1).summary().estimate
    found = timesim.simulate("trekking", 2, 20, seed=1, final_bonus=5, **given).summary().estimate
    assert (found.points_handicap, found.points_house_rules) == (4, 5)
    assert found.points_itineraries == usual.points_itineraries


def test_greedy_follows_a_bonus_and_a_price():
    def from_deck(**rules):
        results = timesim.simulate("trekking", 2, 20, "greedy", seed=1, **rules)
        return results.summary().estimate.actions_take_deck

    assert from_deck(bonus="6 * (source == 'deck')") > 3 * from_deck()
    assert from_deck(hours="1 if source == 'deck' else usual") > 2 * from_deck()


def test_a_new_condition_needs_its_mask_and_its_sentence_and_nothing_else(monkeypatch):
    printed = legal.needs

    def needs(state, games):
        return printed(state, games) | {"ancient": state.tables.year[state.offer[:, games]] > 0}

    monkeypatch.setattr(legal, "needs", needs)
    monkeypatch.setitem(refusals.SENTENCES, "ancient", lambda state, take: "That is too long ago.")
    game = started()
    assert "take ancestor" not in game.legal_moves()
    with pytest.raises(timesim.IllegalMove, match="too long ago") as refusal:
        game.play("take ancestor")
    assert refusal.value.rule == "ancient"
    results = timesim.simulate("trekking", 2, 5, ["greedy", "random"], seed=1)
    assert results.summary().estimate.actions_take_ancestor == 0
