"""One position of a kit game as plain data: its snapshot, and what the plain board draws."""

import inspect
from itertools import compress

from timesim.engine.batch import ONLY
from timesim.engine.contract import Json
from timesim.kit import legal, names, setup
from timesim.kit.declarations import NONE, Part
from timesim.kit.game import Game
from timesim.kit.plain import cards
from timesim.kit.plan import SEALED, Plan
from timesim.language import translated
from timesim.language.english import player_name
from timesim.language.phrases import amount, sentence


def visible(plan: Plan) -> dict[str, Part]:
    return {name: part for name, part in plan.parts.items() if part.seen_by != "nobody"}


def source_name(source: str) -> str:
    return (
        translated(names.SOURCES[source]) if source in names.SOURCES else source.replace("_", " ")
    )


def snapshot(plan: Plan, state: Game) -> Json:
    over, scores = bool(state.over[0]), names.total(state)[:, 0].tolist()
    won = state.context.house.endings.leaders(state, ONLY, names.total(state)) if over else ()
    return {
        "game": state.name,
        "over": over,
        "winners": [player_name(p) for p, wins in enumerate(won) if wins[0]],
        "turn": "" if over else player_name(int(state.turn[0])),
        "pending": {},
        "round": int(state.round[0]),
        "score": scores,
        **{name: setup.written(state, name, part) for name, part in visible(plan).items()},
    }


def view(plan: Plan, state: Game) -> Json:
    """The snapshot, and under "plain" how to lay it out."""
    seen, points = snapshot(plan, state), names.by_source(state)
    verbs = [
        {
            "title": sentence(verb.name.replace("_", " ")),
            "help": (inspect.getdoc(verb.play) or "").partition("\n")[0],
            "axes": list(verb.options.values()),
            "moves": plan.texts_of(verb),
        }
        for verb in plan.verbs
    ]
    house, open_moves = state.context.house, legal.mask(plan, state, ONLY)[0]
    free = bool(open_moves[: plan.skip].any())
    return seen | {
        "extraActions": house.actions.offers(house.scope(state, ONLY, state.turn), free),
        "plain": {
            "labels": {axis: list(entries) for axis, entries in plan.labels.items()},
            "table": _groups(plan, by_player=False),
            "seats": _groups(plan, by_player=True),
            "faces": cards.faces(plan),
            "piles": cards.piles(plan, state),
            "chosen": (vars(state)[SEALED][:, 0] != NONE).tolist() if plan.simultaneous else [],
            "verbs": verbs,
            "skip": plan.texts[plan.skip],
            "legal": list(compress(plan.texts, open_moves)),
            "scores": [amount(state.score_unit, score) for score in seen["score"]],
            "sources": {source_name(s): p[:, 0].astype(int).tolist() for s, p in points.items()},
        },
    }


def _groups(plan: Plan, by_player: bool) -> list[Json]:
    """Parts with the same axes are shown together: on one row of cards, or on one grid."""
    groups: dict[tuple[str, ...], list[Json]] = {}
    for name, part in visible(plan).items():
        if part.by_player == by_player and name not in plan.piles:
            groups.setdefault(part.axes, []).append(
                {
                    "name": name,
                    "title": part.title,
                    "words": part.words,
                    "limits": list(part.limits),
                    "secret": part.seen_by == "owner",
                    "isCards": cards.is_cards(plan, name, part),
                }
            )
    ordered = sorted(groups, key=len)
    return [{"axes": list(axes), "parts": groups[axes]} for axes in ordered]
