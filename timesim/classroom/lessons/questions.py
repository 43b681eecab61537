"""Activities that ask: a choice among options, and open questions."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, Self

from pydantic import model_validator

from timesim.classroom import messages
from timesim.classroom.lessons.activity import Activity, Desk, Result, content
from timesim.classroom.names import visible
from timesim.engine.contract import Json
from timesim.language import say

LONGEST_ANSWER = 2000


class Choice(Activity):
    """The first choice counts. Without an `answer` it is a guess, which nothing marks."""

    question: str
    options: tuple[str, ...]
    answer: str | None = None
    why: str = ""

    @model_validator(mode="after")
    def _answer_is_an_option(self) -> Self:
        if self.answer is not None and self.answer not in self.options:
            raise ValueError(f"the answer {self.answer!r} is not among the options.")
        return self

    def chosen(self, answer: Json) -> str | None:
        """It is stored as its English text, so options can be added and moved."""
        return answer["choice"] if answer.get("choice") in self.options else None

    def view(self, desk: Desk) -> Json:
        chosen = self.chosen(desk.answer)
        return {
            "question": content(self.question),
            "options": [content(option) for option in self.options],
            "chosen": None if chosen is None else self.options.index(chosen),
            "status": self.status(desk),
        }

    def status(self, desk: Desk) -> list[str]:
        """The line under the options: its opening in bold, and the rest."""
        chosen = self.chosen(desk.answer)
        if chosen is None or self.answer is None:
            return ["", ""]
        answer = content(self.answer)
        if chosen == self.answer:
            return ["✔ " + say("As you predicted: {answer}.", answer=answer), content(self.why)]
        return [say("Surprise: {answer}.", answer=answer), content(self.why)]

    async def act(self, desk: Desk, request: Json) -> None:
        if self.chosen(desk.answer) is None:
            desk.keep(choice=self.options[messages.index(request, "option", len(self.options))])

    def results(self, answer: Json) -> list[Result]:
        if (chosen := self.chosen(answer)) is None:
            return []
        right = None if self.answer is None else chosen == self.answer
        return [Result(content(self.question), content(chosen), right)]

    def tally(self, answers: Sequence[Json]) -> list[Json]:
        counts = Counter(map(self.chosen, answers))
        bars = [
            {"label": content(option), "count": counts[option], "right": option == self.answer}
            for option in self.options
        ]
        return [{"question": content(self.question), "bars": bars}]


class Quiz(Choice):
    """A question that needs no board."""

    kind: Literal["quiz"] = "quiz"


class Questions(Activity):
    """Answered in the pupil's own words."""

    kind: Literal["questions"] = "questions"
    questions: tuple[str, ...]

    def _texts(self, answer: Json) -> list[str]:
        """For others to read. The pupil's page gets them as typed, and so knows they are kept."""
        return [visible(text) for text in self._typed(answer)]

    def _typed(self, answer: Json) -> list[str]:
        return [answer.get(str(number), "") for number in range(len(self.questions))]

    def view(self, desk: Desk) -> Json:
        questions = [content(question) for question in self.questions]
        return {"questions": questions, "texts": self._typed(desk.answer), "most": LONGEST_ANSWER}

    async def act(self, desk: Desk, request: Json) -> None:
        number = messages.index(request, "question", len(self.questions))
        desk.keep(**{str(number): messages.field(request, "text", str)[:LONGEST_ANSWER]})

    def finished(self, answer: Json) -> bool:
        return all(text.strip() for text in self._texts(answer))

    def results(self, answer: Json) -> list[Result]:
        pairs = zip(self.questions, self._texts(answer), strict=True)
        return [Result(content(question), text) for question, text in pairs if text.strip()]

    def tally(self, answers: Sequence[Json]) -> list[Json]:
        # Sorted, so that an answer's place in the list does not tell whose it is.
        given = [self._texts(answer) for answer in answers]
        return [
            {"question": content(question), "texts": sorted(g[n] for g in given if g[n].strip())}
            for n, question in enumerate(self.questions)
        ]
