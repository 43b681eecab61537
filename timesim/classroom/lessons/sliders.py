"""Making a bot with sliders, testing it against the standard one, and entering it."""

from typing import Literal

from timesim import bots as bot_library
from timesim.classroom import messages
from timesim.classroom.lessons import rates
from timesim.classroom.lessons.activity import Activity, Desk, Result, content
from timesim.classroom.lessons.entries import Entry
from timesim.classroom.names import checked_name
from timesim.engine.chance import choose_seed
from timesim.engine.contract import Json
from timesim.engine.parameters import Model
from timesim.language import numeral, say, spoken

TEST_GAMES = 300
LEAST, MOST = -1, 4


class Weight(Model):
    name: str
    label: str


class Sliders(Activity):
    """One slider for each of these weights of `greedy`."""

    kind: Literal["sliders"] = "sliders"
    game: str
    weights: tuple[Weight, ...]

    def _values(self, answer: Json) -> dict[str, float]:
        values = bot_library.bot("greedy").weights(self.game) | answer.get("weights", {})
        return {weight.name: values[weight.name] for weight in self.weights}

    def view(self, desk: Desk) -> Json:
        values, tests = self._values(desk.answer), desk.answer.get("tests", [])
        name = desk.answer.get("name", "")
        told = say("How often your bot won, in {n} games against the standard bot.", n=TEST_GAMES)
        return {
            "sliders": [{"label": content(w.label), "value": values[w.name]} for w in self.weights],
            "range": [LEAST, MOST],
            "language": spoken(),
            "status": told if tests else "",
            "chart": [rates.chart_row(_listed(test["weights"]), test["rate"]) for test in tests],
            "name": name,
            "entered": name and entered(name),
        }

    async def act(self, desk: Desk, request: Json) -> None:
        # Each request says where all sliders stand, so what is shown is what is entered.
        values, slid = self._values(desk.answer), request.get("values")
        if slid is not None:
            if not isinstance(slid, list) or len(slid) != len(values) or not all(map(_fits, slid)):
                raise messages.nonsense()
            values = dict(zip(values, map(float, slid), strict=True))
            desk.keep(weights=values)
        match request.get("type"):
            case "slide":
                pass
            case "test":
                desk.report(0)
                bot = bot_library.bot("greedy", **values)
                rate = await desk.compute(against_standard, self.game, bot)
                tests = [*desk.answer.get("tests", []), {"weights": values, "rate": list(rate)}]
                desk.keep(tests=tests[-rates.MOST_ROWS :])
            case "enter":
                name = checked_name(request.get("name"))
                desk.entries.enter(Entry(name, values))
                desk.keep(name=name, entered=values)
            case _:
                raise messages.nonsense()

    def finished(self, answer: Json) -> bool:
        return "name" in answer

    def results(self, answer: Json) -> list[Result]:
        if not self.finished(answer):
            return []
        return [Result(say("The entered bot"), f"{answer['name']}: {_listed(answer['entered'])}")]


def _fits(value: object) -> bool:
    return isinstance(value, int | float) and LEAST <= value <= MOST


def entered(name: str) -> str:
    return say("{name} is in the tournament. Enter again to replace it.", name=name)


def against_standard(game: str, bot: bot_library.Player, seed: int | None = None) -> rates.Rate:
    """Its win rate. Each deal is played in both seats, so that going first cannot flatter it."""
    return rates.rate_of(rates.duel(game, bot, "greedy", choose_seed(seed), TEST_GAMES // 2))


def _listed(weights: dict[str, float]) -> str:
    return " · ".join(numeral(value, ".1f") for value in weights.values())
