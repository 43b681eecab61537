"""How a score adds up, and what decided a tie."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from timesim.engine.batch import ONLY
from timesim.engine.contract import Json
from timesim.engine.events import Step
from timesim.engine.formulas.actions import USED
from timesim.engine.formulas.house import House
from timesim.engine.moment import Moment
from timesim.errors import InputError
from timesim.games.trekking.rules import scoring
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.text import words
from timesim.language import say, say_number
from timesim.language.english import player_name, player_names
from timesim.language.phrases import Listing, cards
from timesim.play import ledger


def explain(past: Sequence[Moment], subject: list[str]) -> list[Step]:
    """The total, and then lines that add up to it."""
    names = player_names(past[-1].engine.players)
    if len(subject) != 2 or subject[0] != "score" or subject[1] not in names:
        cause = say("name a player's score, like {example}.", example="'score p1'")
        raise InputError(f"subject: {cause}")
    view, seat, who = past[-1].view(), names.index(subject[1]), subject[1]
    by = {source: points[seat] for source, points in view["bySource"].items()}
    said = {source: words.points(points) for source, points in by.items()}
    house, own = past[-1].state.tables.house, ledger.steps_of(who, past)
    treks = [
        say("{points} for {cards}", points=trek["points"], cards=cards(len(trek["cards"])))
        for trek in view["journeys"][seat]
    ]
    told = {
        "itineraries": say("Itineraries have paid {points}.", points=said["itineraries"]),
        "punctuality": say("Punctual days have paid {points}.", points=said["punctuality"]),
        "treks": say("There is no trek yet."),
        "crystals": say_number(
            "{n} crystal scores {points}.",
            "{n} crystals score {points}.",
            view["crystals"][seat],
            points=said["crystals"],
        ),
    }
    told["punctuality"] = ledger.after(
        told["punctuality"], house, ledger.rules_on("punctuality", own)
    )
    if treks:
        text = say("Treks score {points}: {parts}.", points=said["treks"], parts=Listing(treks))
        told["treks"] = ledger.after(text, house, ledger.rules_on("continues", own))
    if by["handicap"]:
        began = say("{who} began with {points}.", who=who, points=said["handicap"])
        told["handicap"] = ledger.after(began, house, house["start_points"].labels())
    score = view["score"][seat]
    if view["over"]:
        total = say("{who} ends with {points}.", who=who, points=words.points(score))
    else:
        total = say(
            "If the game ended now, {who} would have {points}.", who=who, points=words.points(score)
        )
    tie = tie_break(past[-1].state)
    return [
        Step("total", total, {"points": score}),
        *(Step(source, text, {"points": by[source]}) for source, text in told.items()),
        *_bonuses(house, who, by["house_rules"], own),
        *([tie] if tie and who in tie.facts["players"] else []),
    ]


def _bonuses(house: House, who: str, total: int, own: list[Step]) -> list[Step]:
    """A line for each house rule that has paid, and one for what a setup brought along."""
    actions_last = sorted(own, key=lambda step: step.kind == USED)
    steps = ledger.bonuses("house_rules", "points", house, who, actions_last)
    if earlier := total - sum(step.facts["points"] for step in steps):
        text = say("House rules had paid {points} before this start.", points=words.points(earlier))
        steps.append(Step("house_rules", text, {"points": earlier, "rule": ""}))
    return steps


def tie_break(state: State) -> Step | None:
    """How the treks decided a finished game in which several have most points."""
    scores = scoring.score(state, ONLY)[:, 0]
    leaders = state.tables.house.endings.leaders(state, ONLY, scores[:, None])
    level = np.flatnonzero(leaders).tolist()
    if not state.over[0] or len(level) < 2:
        return None
    won = scoring.winners(state, ONLY)[:, 0]
    reaching = scoring.treks_reaching(state, ONLY)[1:, :, 0]  # [length, player]
    lengths = {
        seat: [
            int((reaching[:, seat] > rank).sum())
            for rank in range(reaching[:, seat].max(initial=0))
        ]
        for seat in level
    }
    winners, losers = ([seat for seat in level if won[seat] == wins] for wins in (True, False))
    names = Listing(map(player_name, level))
    told = [say("{who} are level on {points}.", who=names, points=words.points(int(scores.max())))]
    told += [_beats(winners, seat, lengths) for seat in losers]
    if len(winners) > 1:
        sharing = Listing(map(player_name, winners))
        told.append(say("The treks of {who} are equally long, so they share the win.", who=sharing))
    facts = {
        "points": 0,
        "players": list(map(player_name, level)),
        "winners": list(map(player_name, winners)),
        "lengths": list(lengths.values()),
    }
    return Step("tie-break", " ".join(told), facts)


def _beats(winners: list[int], loser: int, lengths: dict[int, list[int]]) -> str:
    pairs = enumerate(zip_longest(lengths[winners[0]], lengths[loser], fillvalue=0))
    rank, (longer, shorter) = next((rank, pair) for rank, pair in pairs if pair[0] != pair[1])
    about: Json = {"who": Listing(map(player_name, winners)), "loser": player_name(loser)}
    about |= {"cards": cards(longer), "shorter": shorter}
    if not rank:
        return say(
            "The longest trek decides: {cards} for {who}, against {shorter} for {loser}.", **about
        )
    return say_number(
        "Their longest treks are equal, so the next decides: "
        "{cards} for {who}, against {shorter} for {loser}.",
        "Their {n} longest treks are equal, so the next decides: "
        "{cards} for {who}, against {shorter} for {loser}.",
        rank,
        **about,
    )
