"""Each metric equals a count made by hand from the replayed game."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import timesim


def steps(game, kind):
    return [step.facts for account in game.log for step in account if step.kind == kind]


def common(game, score, period):
    history = game.history()
    marks = [now[score] for before, now in pairwise(history) if now[period] > before[period]]
    final, won = history[-1][score], [int(name[1:]) - 1 for name in history[-1]["winners"]]
    leaders = [np.argmax(s) for s in [*marks, final] if s.count(max(s)) == 1]
    options = []
    while game.undo():
        options.append(len(game.legal_moves()))
    while game.redo():
        pass
    return {
        "win_rate_p1": (0 in won) / len(won),
        "mean_score_p2": final[1],
        "margin": sorted(final)[-1] - sorted(final)[-2],
        "shared_win_rate": len(won) > 1,
        "length": len(game.moves),
        "branching": np.mean(options),
        "lead_changes": sum(a != b for a, b in pairwise(leaders)),
        "comeback": max(max(s) - s[p] for s in marks for p in won),
        "comeback_rate": any(marks[-1][p] < max(marks[-1]) for p in won),
    }


def check(results, number, expected):
    row = results.per_game().loc[number, list(expected)]
    assert row.astype(float).to_dict() == pytest.approx({k: float(v) for k, v in expected.items()})


@pytest.mark.slow
def test_khronos():
    rules = {"map": "h....h\n..h...\n.....h\n.h....\n...h..", "start_coins": 9}
    results = timesim.simulate("khronos", 2, 4, seed=3, rounds=4, income_rounds=[2, 4], **rules)
    sites, wins = Counter(), {}
    for number in range(4):
        game = results.replay(number)
        verbs = Counter(move.split()[0] for move in game.moves)
        paid = steps(game, "income")
        expected = {
            **common(game, "coins", "round"),
            **{f"actions_{verb}": verbs[verb] for verb in ("build", "travel", "populate")},
            **{f"income_{era}": sum(p[era] for p in paid) / 2 for era in ("might", "faith")},
            "shadows": len(steps(game, "shadow")),
            "blocked_shadows": len(steps(game, "blocked")),
            "shrinks": sum(not facts["twin"] for facts in steps(game, "shrunk")),
        }
        check(results, number, expected)
        builders, winners = {}, game.snapshot()["winners"]
        for account in game.log:
            verb, *words = account.move.split()
            if verb in ("build", "upgrade"):
                era, tile, (column, *row) = words
                side = 1 + (tile in ("keep", "monastery", "town"))
                side += 2 * (tile in ("castle", "abbey", "city"))
                for x, y in np.ndindex(side, side):
                    site = era, f"{chr(ord(column) + x)}{int(''.join(row)) + y}"
                    builders.setdefault(site, set()).add(account.player)
        sites.update(site for site, players in builders.items() if players & set(winners))
        for site, players in builders.items():
            share = len(players & set(winners)) / len(players) / len(winners)
            wins.setdefault(site, []).append(share)
    found = results.details("sites").xs("win_rate", level="metric")["estimate"].dropna()
    assert found.to_dict() == pytest.approx({site: np.mean(own) for site, own in wins.items()})
    rates = results.details("sites").xs("winner_build_rate", level="metric")["estimate"]
    assert (rates[rates > 0] * 4).to_dict() == dict(sites)


@pytest.mark.slow
def test_trekking():
    results = timesim.simulate("trekking", 3, 4, "greedy", seed=2)
    lengths, leads = Counter(), {}
    for number in range(4):
        game = results.replay(number)
        end = game.snapshot()
        treks = [len(trek) for own in end["treks"] for trek in own]
        lengths.update(treks)
        for own, score in zip(end["treks"], end["score"], strict=True):
            for card in {card for trek in own for card in trek} - {"ancestor"}:
                leads.setdefault(card, []).append(score - (sum(end["score"]) - score) / 2)
        expected = {
            **common(game, "score", "day"),
            "trek_length": np.mean(treks),
            "longest_trek": np.mean([max(map(len, own)) for own in end["treks"]]),
            "points_crystals": np.mean(end["crystals"]),
            "actions_take_ancestor": sum("take ancestor" in move for move in game.moves),
        }
        check(results, number, expected)
    means = results.summary()["estimate"]
    assert means.filter(like="points_").sum() == pytest.approx(means["mean_score"])
    treks = results.details("treks").xs("per_game", level="metric")["estimate"]
    assert (treks[treks > 0] * 4).to_dict() == dict(lengths)
    cards = results.details("cards").xs("lead", level="metric")["estimate"].dropna()
    assert cards.to_dict() == pytest.approx({card: np.mean(v) for card, v in leads.items()})
    plans = results.details("itineraries").xs("points", level="metric").dropna()
    assert plans["games"].sum() == 4 * 3 * 3
    assert plans["estimate"] @ plans["games"] == pytest.approx(12 * means["points_itineraries"])


def test_a_users_own_metrics():
    metrics = {
        "crystals": lambda game: sum(game.snapshot()["crystals"]),
        "logged": lambda game: len(game.log),
        "long": lambda game: len(game.moves) > 14,
        "sometimes": lambda game: 7 if len(game.moves) % 2 else None,
    }
    results = timesim.simulate("trekking", games=12, seed=1, days=1, metrics=metrics)
    games, summary = results.per_game(), results.summary()
    assert list(games["crystals"]) == list(2 * games["points_crystals"])
    assert list(games["logged"]) == list(results.decisions)
    assert 0 <= summary.loc["long", "low"] < summary.loc["long", "high"] <= 1
    assert summary.loc["sometimes", "estimate"] == 7


@pytest.mark.parametrize(
    ("metrics", "text"),
    [
        ({"margin": len}, "built-in"),
        ({"m": lambda game: 1 / 0}, "'m' failed in game 0: ZeroDivisionError"),
        ({"m": lambda game: "many"}, "must give a number"),
        ([len], "dict of functions"),
    ],
)
def test_a_faulty_metric_is_named(metrics, text):
    with pytest.raises(timesim.InputError, match=text):
        timesim.simulate("trekking", games=2, days=1, metrics=metrics)


def test_a_metric_that_steps_back_sees_that_position_and_changes_no_other():
    def half_time(game):
        game.go_to(len(game.moves) // 2)
        return game.snapshot()["score"][0]

    metrics = {"half": half_time, "over": lambda game: game.over}
    results = timesim.simulate("trekking", games=3, seed=1, metrics=metrics, days=1)
    assert results.per_game()["half"].tolist() == [half_time(results.replay(i)) for i in range(3)]
    assert results.per_game()["over"].all()


def test_a_metric_without_values_is_no_evidence():
    variants, metrics = {"printed": {}, "other": {"punctuality": 0}}, {"never": lambda game: None}
    study = timesim.compare("trekking", variants, games=4, bots="random", metrics=metrics, days=1)
    study.focus = "never"
    assert study.verdict == "No game gave a value for never."
