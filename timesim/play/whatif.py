"""Other courses of a game: a move that is not yet made, other rules, another branch."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import Any

from timesim.engine.contract import Json
from timesim.engine.events import Account, Step
from timesim.engine.moment import Moment
from timesim.engine.workshop import Course, Previews, PreviewsChance, workshop
from timesim.errors import IllegalMove
from timesim.language import say, translated
from timesim.language.english import player_name
from timesim.language.phrases import Listing, cards, sentence
from timesim.play.history import History, Start, branch_title
from timesim.play.reading import answer_by_default

#: The most ways of answering a move's questions that a preview tries.
MOST_COURSES = 24


@dataclass(frozen=True)
class Foresight:
    """A move that is not yet made."""

    #: Its whole course, with the first option at each question, and where that ends.
    account: Account
    end: Moment
    #: What holds whatever is answered, as short lines for a board.
    summary: list[Json]


def foresight(now: Moment, move: str) -> Foresight:
    """Try a move on a copy, with every answer to its questions. Raises `IllegalMove`."""
    shop, first = workshop(now.engine), now.after(move)
    courses = list(islice(_courses((first,)), MOST_COURSES + 1))
    complete = len(courses) <= MOST_COURSES
    steps = list(first.account)
    for asked, answered in pairwise(courses[0]):
        about = {"who": answered.player, "answer": in_words(asked, answered.move)}
        supposed = say("Suppose that {who} answers: {answer}", **about)
        facts = {"move": answered.move, "player": answered.player}
        steps += [Step("supposed", supposed, facts), *answered.account]
    changes = _changes(now, [course[-1] for course in courses], complete)
    steps, summary = steps + changes, []
    if isinstance(shop, PreviewsChance):
        steps = shop.foreseeable(steps)
    if isinstance(shop, Previews):
        # With courses left untried, only what comes before the first question is sure.
        summary = shop.summary(now, courses if complete else [*courses, (first,)])
        summary += [{"text": " ".join(map(str, changes))}] * bool(changes)
    return Foresight(replace(first.account, steps=tuple(steps)), courses[0][-1], summary)


def in_words(now: Moment, move: str) -> str:
    """A legal move as a short sentence in the spoken language, or else as its own text."""
    shop = workshop(now.engine)
    return shop.in_words(now, move) if isinstance(shop, Previews) else say("“{text}”", text=move)


def _courses(begun: Course) -> Iterator[Course]:
    last = begun[-1]
    if not workshop(last.engine).midway(last):
        yield begun
        return
    for answer in last.legal_moves():
        yield from _courses((*begun, last.after(answer)))


def _changes(now: Moment, ends: list[Moment], complete: bool) -> list[Step]:
    """A step for each player whose stake is, or may be, another at these ends."""
    shop, steps = workshop(now.engine), []
    stakes = zip(*(moment.snapshot()[shop.STAKE] for moment in (now, *ends)), strict=True)
    for seat, (before, *outcomes) in enumerate(stakes):
        low, high = min(outcomes), max(outcomes)
        if low == high == before:
            continue
        facts = {"player": player_name(seat), "before": before, "after": outcomes[0]}
        about = {"what": translated(shop.LABELS[shop.STAKE]), "low": low, "high": high, **facts}
        if low != high:
            text = say("{what} of {player}: {before} → {low} to {high}, by the answers.", **about)
        elif complete:
            text = say("{what} of {player}: {before} → {after}.", **about)
        else:
            text = say("{what} of {player}: {before} → perhaps {after}.", **about)
        steps.append(Step("change", text, {**facts, "low": low, "high": high}))
    return steps


def differences(one: Moment, other: Moment, names: tuple[str, str]) -> list[str]:
    """A sentence for each way in which the positions of two branches differ."""
    snapshots, found = (one.snapshot(), other.snapshot()), []
    names = branch_title(names[0]), branch_title(names[1])
    for key, label in workshop(one.engine).LABELS.items():
        first, second = (snapshot.get(key, "") for snapshot in snapshots)
        what = translated(label)
        if key in one.engine.unordered:
            sides = (names[0], one, first, second), (names[1], other, second, first)
            for name, moment, own, others in sides:
                if extra := list((Counter(own) - Counter(others)).elements()):
                    items = Listing(_written(moment, item) for item in extra)
                    about = {"what": what, "name": name, "items": items}
                    found.append(say("{what} only in “{name}”: {items}.", **about))
        elif first != second:
            about = {"what": what, "one": names[0], "other": names[1]}
            about |= {"first": _written(one, first), "second": _written(other, second)}
            found.append(say("{what}: {first} in “{one}”, {second} in “{other}”.", **about))
    return [sentence(text) for text in found]


def _written(moment: Moment, value: Any) -> str:
    if value in ("", None):
        return "–"
    if isinstance(value, str) and isinstance(shop := workshop(moment.engine), Previews):
        return shop.entry_in_words(moment, value)
    if not isinstance(value, list):
        return str(value)
    if value and all(item == "hidden" for item in value):
        return cards(len(value))
    form = "({})" if any(isinstance(item, list) for item in value) else "{}"
    return ", ".join(form.format(_written(moment, item)) for item in value) or "–"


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


def change_rules(
    history: History, changes: Mapping[str, Any], seen: Callable[[Moment], Moment], name: str
) -> Divergence:
    """Replay the present branch on a new one, and stand at the first move that differs.

    `seen` covers what the reader of the sentences may not see. `name` is the new branch's.
    """
    old, cursor = history.start, history.cursor
    names = history.branch, history.fresh_name(name or _name(changes))
    line = [history.nodes[number] for number in history.path]
    engine = old.engine.variant.changed(changes).engine()
    history.plant(Start(engine, old.seed, old.deal, old.title), names[1])
    history.set_caption(line[0].caption)

    opening = differences(seen(line[0].moment), seen(history.now), names)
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
        if first is None and (news := _news(seen(was), seen(history.now), names, bool(opening))):
            first, stand = number, history.cursor
            told += [
                say("Move {n}, {move}, goes differently.", n=number, move=_called(seen(was))),
                *news,
            ]
        elif first is None and number <= cursor:
            stand = history.cursor

    if refused:
        stopped = seen(line[refused].moment)
        about = {"n": refused, "move": _called(stopped)}
        if stopped.move:
            told.append(say("Move {n}, {move}, is no longer legal: {why}", why=refusal, **about))
        else:  # the reason may tell what the player holds
            told.append(say("Move {n}, {move}, is no longer legal.", **about))
    if first or not refused:
        history.cursor = max(stand, history.floor)
    if not told:
        told.append(say("Every move goes as before."))
        if old.engine.setup.written():
            told.append(say("This branch has a start position of its own, which no rule changes."))
    move = 0 if opening else first or refused
    return Divergence(move, refused, refusal, tuple(told))


def _called(moment: Moment) -> str:
    """A move, by the first sentence of its account."""
    action = moment.account[0].text.rstrip(".") if moment.account else moment.move or moment.player
    return say("“{text}”", text=action)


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
