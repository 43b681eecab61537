"""From a history to a script, or to Python."""

from collections.abc import Iterator
from pprint import pformat
from typing import Any

from timesim.engine.contract import Json
from timesim.language.english import player_names
from timesim.play.history import History, Start
from timesim.play.script import Branch, Script
from timesim.play.session import Session


def saved(own: Session) -> Script:
    """The script of a game's history, with who sits where."""
    seats = player_names(own.engine.players)
    seating = {
        "bots": {seat: bot for seat, bot in own.bots.items() if seat in seats},
        "names": {seat: name for seat, name in own.names.items() if seat in seats},
        "shared_screen": own.shared_screen,
    }
    return script(own.history).model_copy(update=seating)


def script(history: History) -> Script:
    """All branches. The present one stands at the top, so that it replays to this position."""
    path, branches = history.path, []
    # By node: the branch that has written it, and the number of its move.
    written = {number: (history.branch, depth) for depth, number in enumerate(path)}
    for name, tip in history.tips.items():
        own, fork = [], None
        for number in history.ancestors(tip):
            if fork := written.get(number):
                break
            own.append(number)
        if own:
            first = fork[1] + 1 if fork else 0
            written |= {number: (name, depth) for depth, number in enumerate(own[::-1], first)}
            origin = (
                {"parent": fork[0], "after": fork[1]} if fork else _origin(history.starts[own[-1]])
            )
            branches.append(Branch(name=name, **origin, **_moves(history, own[::-1], first)))
    line = _moves(history, path, 0)
    return Script.model_construct(
        game=history.now.engine.name,
        branch=history.branch,
        moves=line["moves"][: history.cursor],
        undone=line["moves"][history.cursor :],
        captions=line["captions"],
        branches=tuple(branches),
        **_origin(history.start),
    )


def _moves(history: History, numbers: list[int], first: int) -> Json:
    nodes = [history.nodes[number] for number in numbers]
    return {
        "moves": tuple(node.moment.move for node in nodes if node.parent is not None),
        "captions": {str(n): node.caption for n, node in enumerate(nodes, first) if node.caption},
    }


def _origin(start: Start) -> Json:
    variant = {key: value for key, value in start.variant.written().items() if key != "game"}
    about = {"title": start.title, "seed": start.seed, "deal": start.deal, "puzzle": start.puzzle}
    return variant | about


def changed_rules(start: Start) -> Json:
    """The parameters that differ from the defaults."""
    rules = start.variant.rules
    usual = type(rules)().written()
    return {key: value for key, value in rules.written().items() if value != usual.get(key)}


def python(history: History, language: str) -> str:
    """A program that plays the present branch up to now."""
    start = history.start
    arguments: Json = {"players": start.engine.players, "seed": start.seed}
    if start.deal:
        arguments["deal"] = start.deal
    if language != "en":
        arguments["language"] = language
    arguments |= changed_rules(start)
    if setup := start.engine.setup.written():
        arguments["setup"] = setup
    return "\n".join(
        [
            "import timesim\n",
            f"game = timesim.new(\n    {start.engine.name!r},",
            *(f"    {name}={_literal(value, len(name) + 5)}," for name, value in arguments.items()),
            ")",
            *([f"game.title = {start.title!r}"] if start.title else []),
            *_statements(history),
            "game\n",
        ]
    )


def _statements(history: History) -> Iterator[str]:
    for number in history.path[: history.cursor + 1]:
        node = history.nodes[number]
        if node.parent is not None:
            yield f"game.play({node.moment.move!r})"
        if node.caption:
            yield f"game.caption = {node.caption!r}"


def _literal(value: Any, indent: int) -> str:
    return pformat(value, width=95 - indent, sort_dicts=False, compact=True).replace(
        "\n", "\n" + " " * indent
    )
