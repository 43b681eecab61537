"""The lessons' activities, and parts for a lesson of your own. Keep this file beside them."""

import csv
import inspect
import io
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ipywidgets import DOMWidget

import timesim
from timesim.classroom.lessons import sliders, widgets
from timesim.classroom.lessons.activity import Activity
from timesim.classroom.lessons.boards import WITHOUT, Predict
from timesim.classroom.lessons.entries import Entry, Folder
from timesim.classroom.lessons.experiments import Coins, Experiments, Variant
from timesim.classroom.lessons.questions import Quiz
from timesim.classroom.lessons.rates import Rate
from timesim.classroom.lessons.tournament import Tournament
from timesim.classroom.names import checked_name
from timesim.play.puzzle import Goal

_VALLEY = "mf...~..fm\nf....~...f\n.....~....\n.....~~...\nf.....~..f\nmff...~fmm\n"
_answers: dict[str, object] = {}
_language = "en"


def lesson(name: str, language: str = "en", entries: str = "entries") -> widgets.NotebookLesson:
    """One of Timesim's lessons. The parts below speak its language from now on."""
    global _language
    opened = widgets.NotebookLesson(name, language, entries)
    _language = language.strip().lower()
    return opened


def _show(activity: Activity, folder: str = "entries", functions: bool = False) -> DOMWidget:
    return widgets.show(activity, _language, Folder(folder, functions))


# Positions and questions.


def valley(hand: str, *buildings: str, language: str, **setup: Any) -> timesim.Game:
    """Khronos on a small map, with these cards in p1's hand."""
    setup = {"hands": [hand.split(), []], "buildings": buildings, **setup}
    return timesim.new("khronos", seed=1, map=_VALLEY, setup=setup, language=language)


def day(hours: Mapping[str, int], clock: Sequence[int], language: str) -> timesim.Game:
    """A day of Trekking with just these cards, by id, at these hours, and without rewards."""
    deck = csv.DictReader(io.StringIO(timesim.new("trekking").rules["cards"]))
    known, table = {card["id"]: card for card in deck}, io.StringIO()
    writer = csv.DictWriter(table, list(deck.fieldnames or ()))
    writer.writeheader()
    writer.writerows({**known[id], "day": 1, "hours": hours[id], "rewards": ""} for id in hours)
    return timesim.new(
        "trekking",
        seed=1,
        setup={"shuffle": False, "clock": clock, "crystals": [0, 0]},
        language=language,
        cards=table.getvalue(),
        itineraries="plan,person,event,innovation,progress,bonus\nscholar,o,,,,\npilgrim,o,,,,",
        days=1,
        plans_dealt=1,
        ancestors=0,
        slot_rewards=[""] * 5,
    )


def board(game: timesim.Game, **options: Any) -> DOMWidget:
    """A board on which the lesson's position cannot be lost."""
    return game.board(**{"tools": False, "without": WITHOUT, **options})


def _choice(question: str, options: Sequence[object], answer: object, why: str) -> dict[str, Any]:
    if answer not in options:
        raise timesim.InputError(f"The answer, {answer!r}, is not among the options.")
    _answers[question] = answer
    return {
        "question": question,
        "options": [*map(str, options)],
        "answer": str(answer),
        "why": why,
    }


def quiz(question: str, options: Sequence[object], answer: object, why: str) -> DOMWidget:
    """A question that needs no board."""
    return _show(Quiz(**_choice(question, options, answer, why)))


def predict(
    question: str,
    options: Sequence[object],
    game: timesim.Game,
    task: str,
    moves: Sequence[str],
    outcome: Callable[[dict[str, Any]], object],
    why: str,
) -> DOMWidget:
    """The board waits for a prediction. After `moves`, `outcome` reads the true option off it."""
    rehearsal = game.copy()
    for move in moves:
        rehearsal.play(move)
    end = rehearsal.snapshot()
    pieces = {key: end[key] for key in ("buildings", "treks") if key in end}
    trial = {"task": task, "moves": moves, "shows": Goal(equals=pieces), "same": ()}
    activity = Predict(**_choice(question, options, outcome(end), why), **trial)
    return widgets.show(activity, game.language, Folder("entries"), game)


def key() -> None:
    """Print the answer to each `quiz` and `predict` so far."""
    for question, answer in _answers.items():
        print(f"{question}\n    {answer}")


# Chance.


def win_rate(games: int, **options: Any) -> Rate:
    """p1's in so many games of Trekking. The options are those of `timesim.simulate`."""
    options = {"bots": "greedy", "progress": False, **options}
    rate, low, high = timesim.simulate("trekking", games=games, **options).table.loc["win_rate_p1"]
    return rate, low, high


def experiments(
    sizes: Sequence[int],
    variants: Mapping[str, Mapping[str, Any]] | None = None,
    intervals: bool = True,
) -> DOMWidget:
    """A button for each size and variant. Each press adds a row to the chart."""
    listed = [Variant(label=name, options=each) for name, each in (variants or {"": {}}).items()]
    return _show(Experiments(game="trekking", sizes=sizes, variants=listed, intervals=intervals))


def twenty_experiments(games: int) -> DOMWidget:
    """Twenty classes test a game that is fair for certain: tossing a coin."""
    return _show(Coins(tosses=games))


# The class tournament. Each entry is a small file in one folder.


def workshop(folder: str) -> DOMWidget:
    """Sliders that make a bot, a test against the standard one, and the way to enter it."""
    return widgets.NotebookLesson("04-write-a-bot", _language, folder).show("sliders")


def against_standard(bot: Any, seed: int | None = None) -> Rate:
    """Its win rate. Each deal is played in both seats, so that going first cannot flatter it."""
    return sliders.against_standard("trekking", bot, seed)


def enter(name: str, bot: Callable[..., str] | dict[str, float], folder: str) -> str:
    """Enter a function, or the sliders' weights. Returns a sentence that says so."""
    if callable(bot):
        source = textwrap.dedent(inspect.getsource(bot))
        Folder(folder).enter(Entry(name, function=bot.__name__, source=source))
    else:
        Folder(folder).enter(Entry(name, bot))
    return sliders.entered(checked_name(name))


def entries_in(folder: str, functions: bool = False) -> dict[str, Any]:
    """The entered bots by name. With `functions`, this runs the pupils' code in your kernel."""
    bots: dict[str, Any] = {}
    for entry in Folder(folder, functions).all():
        if entry.source:
            exec(entry.source, scope := {})
            bots[entry.name] = scope[entry.function]
        elif not entry.damaged:
            bots[entry.name] = timesim.bot("greedy", **entry.weights)
    return bots


def tournament(folder: str, functions: bool = False, deals: int = 10) -> DOMWidget:
    """Let each entry meet each. With `functions`, the pupils' code plays too, against a clock."""
    return _show(Tournament(game="trekking", deals=deals), folder, functions)
