"""From a history to a script, or to Python."""

from collections.abc import Iterator
from pprint import pformat
from typing import Any

from timesim.engine.contract import Json
from timesim.play.history import History, Start
from timesim.play.script import FORMAT, Branch, Script


def script(history: History) -> Script:
    """All branches. The present one stands at the top, so that it replays to this position."""
    path, branches = history.path, []
    # By node: the branch that has written it, and the number of its move.
    written = {number: (history.branch, depth) for depth, number in enumerate(path)}
    last: tuple[str, Json] = "", {}  # the latest other start, and its rules
    for name, tip in history.tips.items():
        own, fork = [], None
        for number in history.ancestors(tip):
            if fork := written.get(number):
                break
            own.append(number)
        if own:
            first = fork[1] + 1 if fork else 0
            written |= {number: (name, depth) for depth, number in enumerate(own[::-1], first)}
            if fork:
                origin: Json = {"parent": fork[0], "after": fork[1]}
            else:
                origin = _origin(history, own[-1])
                origin, last = origin | _as_changes(origin["rules"], *last), (name, origin["rules"])
            branches.append(Branch(name=name, **origin, **_moves(history, own[::-1], first)))
    line = _moves(history, path, 0)
    return Script.model_construct(
        format=FORMAT,
        game=history.now.engine.name,
        branch=history.branch,
        moves=line["moves"][: history.cursor],
        undone=line["moves"][history.cursor :],
        captions=line["captions"],
        branches=tuple(branches),
        **_origin(history, path[0]),
    )


def _moves(history: History, numbers: list[int], first: int) -> Json:
    nodes = [history.nodes[number] for number in numbers]
    return {
        "moves": tuple(node.moment.move for node in nodes if node.parent is not None),
        "captions": {str(n): node.caption for n, node in enumerate(nodes, first) if node.caption},
    }


def _origin(history: History, root: int) -> Json:
    start = history.starts[root]
    variant = {key: value for key, value in start.variant.written().items() if key != "game"}
    about = {"title": start.title, "seed": start.seed, "deal": start.deal, "puzzle": start.puzzle}
    return variant | about | history.seats_by_root[root].written(start.variant.players)


def _as_changes(rules: Json, branch: str, theirs: Json) -> Json:
    """The rules as changes to a branch's, so that a hundred games do not repeat one deck."""
    if not branch or not theirs.keys() <= rules.keys():
        return {}
    changes = {key: value for key, value in rules.items() if repr(theirs.get(key)) != repr(value)}
    return {"rules_from": branch, "rules": changes}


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
