"""A kit game's sentences, with their fields filled in."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from string import Formatter
from typing import Any

import numpy as np

from timesim.engine.events import Step
from timesim.engine.formulas.house import HOUSE_EVENTS, House
from timesim.errors import InputError, suggest
from timesim.kit.declarations import PLAYER, Labels
from timesim.kit.plan import Plan, verb_of
from timesim.language import say
from timesim.language.english import player_name
from timesim.language.phrases import amount, game_over


class _Words(Formatter):
    """Knows {fact:axis}."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels

    def format_field(self, value: Any, format_spec: str) -> Any:
        if format_spec not in self._labels:
            return format(value, format_spec)
        return value if isinstance(value, str) else (*self._labels[format_spec], "–")[value]


def filled(plan: Plan, sentence: str, facts: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The sentence, and the facts with the player and the choices by their names."""
    axes = {"who": PLAYER, **plan.options}
    named = {k: plan.labels[axes[k]][v] if k in axes else v for k, v in facts.items()}
    titles = {k: plan.titles[axes[k]][v] if k in axes else v for k, v in facts.items()}
    try:
        return _Words(plan.titles).format(sentence, **titles), named
    except KeyError as error:
        hint = suggest(error.args[0], named)
        raise InputError(f"the sentence {sentence!r} has no field {error}. {hint}") from None


def narrate(plan: Plan, house: House, kind: str, facts: Mapping[str, Any]) -> Step:
    score = partial(amount, plan.game.score_unit)
    if kind == "played":
        return _played(plan, facts)
    if kind in ("chose", "lapsed"):
        return _sealed(plan, kind, facts)
    if kind == "told":
        return Step(
            kind,
            *filled(plan, facts["sentence"], {k: v for k, v in facts.items() if k != "sentence"}),
        )
    if kind in HOUSE_EVENTS:
        step = house.narrate(kind, facts, score)
    else:
        winners = [player_name(seat) for seat, won in enumerate(facts["winners"]) if won]
        about = {"winners": winners, "score": facts["score"]}
        step = Step(kind, game_over(winners, score(facts["score"])), about)
    return replace(step, facts={**step.facts, "by_chance": facts["by_chance"]})


def _sealed(plan: Plan, kind: str, facts: Mapping[str, Any]) -> Step:
    about = {"who": player_name(facts["who"])}
    if kind == "chose":
        return Step(kind, say("{who} chooses in secret.", **about), about)
    about["move"] = plan.texts[plan.moves.searchsorted(facts["move"])]
    return Step(kind, say("{who} chose “{move}”, which is no longer possible.", **about), about)


def _played(plan: Plan, facts: Mapping[str, Any]) -> Step:
    about = {"who": facts["who"], "chance": facts["chance"]}
    if (number := verb_of(facts["move"])) == len(plan.verbs):
        text = say("{who} has no move, and skips the turn.", who=player_name(facts["who"]))
        return Step("played", text, {**about, "who": player_name(facts["who"])})
    choices = plan.decoded(number, np.array([facts["move"]])).options
    about |= {name: choice.item() for name, choice in choices.items()}
    return Step("played", *filled(plan, plan.verbs[number].sentence, about))
