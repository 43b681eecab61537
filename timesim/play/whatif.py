"""Other courses of a game: a move that is not yet made, other rules, another branch."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from timesim import catalog
from timesim.engine.events import Account, Step
from timesim.engine.moment import Moment
from timesim.engine.workshop import workshop
from timesim.errors import IllegalMove
from timesim.language import say, translated
from timesim.language.english import player_name
from timesim.language.phrases import Listing, sentence
from timesim.play.history import History, Start
from timesim.play.reading import answer_by_default, merged


def foresee(now: Moment, move: str) -> tuple[Account, Moment]:
    """The whole course of a move, with the first option at each question, and where it ends."""
    shop, moment = workshop(now.engine), now.after(move)
    account, steps = moment.account, list(moment.account)
    while shop.midway(moment):
        moment = moment.after(moment.legal_moves()[0])
        supposed = say("Suppose that the answer is {move}.", move=repr(moment.move))
        steps += [Step("supposed", supposed, {"move": moment.move}), *moment.account]
    stakes = zip(now.snapshot()[shop.STAKE], moment.snapshot()[shop.STAKE], strict=True)
    for seat, (before, after) in enumerate(stakes):
        if before != after:
            facts = {"player": player_name(seat), "before": before, "after": after}
            what = translated(shop.LABELS[shop.STAKE])
            text = say("{what} of {player}: {before} → {after}.", what=what, **facts)
            steps.append(Step("change", text, facts))
    return replace(account, steps=tuple(steps)), moment


def differences(one: Moment, other: Moment, names: tuple[str, str]) -> list[str]:
    """A sentence for each way in which two positions differ."""
    snapshots, found = (one.snapshot(), other.snapshot()), []
    for key, label in workshop(one.engine).LABELS.items():
        first, second = (snapshot[key] for snapshot in snapshots)
        what = translated(label)
        if key in one.engine.unordered:
            for name, own, others in ((names[0], first, second), (names[1], second, first)):
                if extra := list((Counter(own) - Counter(others)).elements()):
                    about = {"what": what, "name": name, "items": Listing(extra)}
                    found.append(say("{what} only in “{name}”: {items}.", **about))
        elif first != second:
            about = {"what": what, "one": names[0], "other": names[1]}
            about |= {"first": _written(first), "second": _written(second)}
            found.append(say("{what}: {first} in “{one}”, {second} in “{other}”.", **about))
    return [sentence(text) for text in found]


def _written(value: Any) -> str:
    if not isinstance(value, list):
        return str(value) if value != "" else "–"
    nested = any(isinstance(item, list) for item in value)
    return ", ".join(f"({_written(v)})" if nested else _written(v) for v in value) or "–"


@dataclass(frozen=True, repr=False)
class Divergence:
    """How a game's moves fare under other rules."""

    #: The first move that goes differently or is refused; 0 if the start differs already.
    move: int | None
    #: The move at which the new branch has to stop, if it does, and why.
    refused: int | None
    refusal: IllegalMove | None
    sentences: tuple[str, ...]

    def __repr__(self) -> str:
        return "\n".join(self.sentences)


def change_rules(history: History, changes: Mapping[str, Any]) -> Divergence:
    """Replay the present branch on a new one, and stand at the first move that differs."""
    old, cursor, names = history.start, history.cursor, (history.branch, _name(changes))
    line = [history.nodes[number] for number in history.path]
    rules, setup = merged(old.engine.rules.written(), changes), old.engine.setup.written()
    engine = catalog.configure(old.engine.name, old.engine.players, rules, setup)
    history.plant(Start(engine, old.seed, old.deal, old.title), names[1])
    history.set_caption(line[0].caption)

    opening = differences(line[0].moment, history.now, names)
    told = [say("The start is different."), *opening] if opening else []
    first, refused, refusal, stand = None, None, None, 0
    _carry_puzzle(history, old, 0)
    for number, node in enumerate(line[1:], 1):
        was = node.moment
        answer_by_default(history, was.move)
        if was.answers and not history.now.prompt:
            continue  # its question no longer comes up
        try:
            history.extend(history.now.after(was.move))
        except IllegalMove as error:
            refused, refusal = number, error
            break
        history.set_caption(node.caption)
        _carry_puzzle(history, old, number)
        if first is None and (news := _news(was, history.now, names, bool(opening))):
            first, stand = number, history.cursor
            told += [
                say("Move {n}, {move}, goes differently.", n=number, move=repr(was.move)),
                *news,
            ]
        elif first is None and number <= cursor:
            stand = history.cursor

    if refused:
        about = {"n": refused, "move": repr(line[refused].moment.move), "why": refusal}
        told.append(say("Move {n}, {move}, is no longer legal: {why}", **about))
    if first or not refused:
        history.cursor = max(stand, history.floor)
    if not told:
        told.append(say("Every move goes as before."))
        if setup:
            told.append(say("This branch has a start position of its own, which no rule changes."))
    move = 0 if opening else first or refused
    return Divergence(move, refused, refusal, tuple(told))


def _carry_puzzle(history: History, old: Start, replayed: int) -> None:
    if old.puzzle and old.puzzle.begins == replayed:
        history.amend_start(puzzle=old.puzzle.model_copy(update={"begins": history.cursor}))


def _news(was: Moment, now: Moment, names: tuple[str, str], differed: bool) -> list[str]:
    """`differed`: the positions were unequal from the start, so only the move's account tells."""
    before, after = (" ".join(map(str, moment.account)) for moment in (was, now))
    if before != after:
        return [say("Before: {account}", account=before), say("Now: {account}", account=after)]
    return [] if differed or workshop(now.engine).midway(now) else differences(was, now, names)


def _name(changes: Mapping[str, Any]) -> str:
    def written(key: str, value: Any) -> str:
        if isinstance(value, Mapping):
            return ", ".join(written(f"{key}.{name}", item) for name, item in value.items())
        text = json.dumps(value, default=str).strip('"')
        return f"{key} = {text}" if len(text) <= 30 else f"{key} = …"

    return ", ".join(written(key, value) for key, value in changes.items()) or "replay"
