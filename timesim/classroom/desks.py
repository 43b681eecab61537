"""The class's work on its lessons: each pupil's answers and entered bot."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from timesim.classroom.lessons.activity import Activity, Compute, Desk
from timesim.classroom.lessons.entries import Entry, admitted
from timesim.classroom.records import Answer, EnteredBot
from timesim.classroom.store import Store
from timesim.classroom.terminal import log_error
from timesim.engine.contract import Json
from timesim.language import say


class Desks:
    def __init__(self, store: Store, compute: Compute) -> None:
        self._store, self._compute = store, compute
        self._answers = {(a.pupil, a.lesson, a.activity): a.value for a in store.all(Answer)}
        self._bots = {bot.pupil: bot for bot in store.all(EnteredBot)}
        self._desks: dict[tuple[int, str, str], Desk] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def answer(self, pupil: int, lesson: str, activity: Activity) -> Json:
        return self._answers.get(_key(pupil, lesson, activity), {})

    def has_answers(self, pupil: int) -> bool:
        return any(key[0] == pupil for key in self._answers)

    def desk(self, pupil: int, lesson: str, activity: Activity) -> Desk:
        """The same for all of a pupil's pages, so that long work goes on through a reload."""
        key = _key(pupil, lesson, activity)

        def save(answer: Json) -> None:
            self._store.put(Answer(*key, answer))
            self._answers[key] = answer

        if key not in self._desks:
            entries = _Entries(self._store, self._bots, key[0], self._show_the_classs_desks)
            answer = self._answers.get(key, {})
            self._desks[key] = Desk(activity, self._compute, entries, answer, save)
        return self._desks[key]

    def _show_the_classs_desks(self) -> None:
        for desk in self._desks.values():
            if desk.activity.of_the_class:
                desk.changed()

    def handle(self, desk: Desk, request: Json) -> None:
        """It goes on by itself, in the language that is being spoken."""

        async def handled() -> None:
            try:
                await desk.handle(request)
            except Exception as error:
                log_error(f"the activity {desk.activity.id}", error)
                desk.problem = say("That did not work. Try again, or tell your teacher.")
                desk.changed()

        self._tasks.add(task := asyncio.create_task(handled()))
        task.add_done_callback(self._tasks.discard)

    def close_unused(self) -> None:
        self._desks = {
            key: desk
            for key, desk in self._desks.items()
            if desk.listeners or desk.progress is not None or desk.activity.of_the_class
        }

    def cancel_work(self) -> None:
        for task in self._tasks:
            task.cancel()


def _key(pupil: int, lesson: str, activity: Activity) -> tuple[int, str, str]:
    return 0 if activity.of_the_class else pupil, lesson, activity.id


@dataclass
class _Entries:
    store: Store
    bots: dict[int, EnteredBot]
    pupil: int
    entered: Callable[[], None]

    def all(self) -> list[Entry]:
        return [Entry(bot.name, bot.weights, pupil=bot.pupil) for bot in self.bots.values()]

    def enter(self, entry: Entry) -> None:
        entry = admitted(entry, (bot.name for bot in self.bots.values() if bot.pupil != self.pupil))
        self.store.put(bot := EnteredBot(self.pupil, entry.name, entry.weights))
        self.bots[self.pupil] = bot
        self.entered()
