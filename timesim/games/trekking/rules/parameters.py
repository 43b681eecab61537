"""Every parameter of Trekking Through History, with its meaning and the source of its default."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BeforeValidator, Field, PrivateAttr, ValidationInfo

from timesim.engine.formulas.house import RESERVED
from timesim.engine.formulas.names import Sight, declared
from timesim.engine.formulas.parsing import OF_OTHERS
from timesim.engine.formulas.settings import MAX_GAIN, HouseRules, Setting, Takes
from timesim.engine.parameters import EXACT, between, parameter
from timesim.games.trekking.decks import content, spelling
from timesim.games.trekking.decks.columns import MAX_DAYS
from timesim.games.trekking.decks.content import MAX_ITINERARIES, MAX_POINTS
from timesim.games.trekking.decks.remarks import Filled
from timesim.games.trekking.rules import entries
from timesim.games.trekking.rules.names import Names
from timesim.games.trekking.rules.shelf import SHELF
from timesim.games.trekking.terms import MAX_HOURS
from timesim.language import numeral, say, sayable

MAX_SLOTS = 20
MAX_AMOUNT = 10_000
MAX_TREK_POINTS = 1000
MAX_GAME_HOURS = 1200  # a game's history grows with their square
_TREK_OUTCOMES = sayable("the trek ends here"), sayable("the trek goes on all the same")


def _data(name: str) -> str:
    return (Path(__file__).parents[1] / f"data/{name}.csv").read_text(encoding="utf-8")


def _cards(table: object, info: ValidationInfo) -> str:
    names = "days", "day_hours", "skip_bad_rows", "first_year_of_spans"
    options = {name: info.data[name] for name in names if info.data.get(name)}
    wanted = _columns((info.context or {}).get("mentioned", ()), info.data)
    cards, filled = content.read_deck(table, wanted=frozenset(wanted), **options)
    if info.context is not None:
        info.context["filled"] = filled
    return content.write_cards(cards)


def _columns(mentioned: Iterable[str], rules: Mapping[str, Any]) -> set[str]:
    """Of the words in formulas, those that can only mean a column of the deck."""
    taken = {
        *RESERVED,
        *OF_OTHERS,
        "card",
        "action",
        *declared(Names),
        *rules.get("constants", ()),
        *rules.get("counters", ()),
    }
    return {word.lower() for word in mentioned if word not in taken} - taken


def _short_enough(hours: int, info: ValidationInfo) -> int:
    if (days := info.data.get("days", 1)) * hours > MAX_GAME_HOURS:
        raise ValueError(
            say(
                "{days} days of {hours} hours are more than the limit of {most} hours.",
                days=days,
                hours=hours,
                most=numeral(MAX_GAME_HOURS),
            )
        )
    return hours


Points = Annotated[int, between(-MAX_POINTS, MAX_POINTS)]
Amount = Annotated[int, between(0, MAX_AMOUNT)]
Hours = Annotated[int, between(1, MAX_HOURS)]
Rewards = Annotated[str, AfterValidator(lambda text: " ".join(spelling.rewards(text)))]
# A table is kept as plain CSV text wherever it came from, so that a saved game holds it.
Cards = Annotated[str, BeforeValidator(_cards)]
Itineraries = Annotated[
    str, BeforeValidator(lambda t: content.write_itineraries(content.read_itineraries(t)))
]


class Rules(HouseRules):
    """The parameters of one game of Trekking Through History."""

    SHELF: ClassVar = SHELF
    TABLES: ClassVar = ("cards", "itineraries")
    EARLIER_DEFAULTS: ClassVar = {"ancestors": 12}

    # These four come first, since a deck is read and completed to suit them.
    days: Annotated[int, between(1, MAX_DAYS)] = parameter(3, "stated", "Days in a game.", "Days")
    day_hours: Annotated[Hours, AfterValidator(_short_enough)] = parameter(
        12, "stated", "Hours in a day.", "Hours in a day"
    )
    skip_bad_rows: Annotated[bool, EXACT] | None = parameter(
        None,
        "stated",
        "Leave out the rows of `cards` that cannot be used, instead of refusing it.",
        "Leave out unusable rows",
    )
    first_year_of_spans: Annotated[bool, EXACT] | None = parameter(
        None,
        "stated",
        "Read a span in `cards`, such as 1914–18, as its first year.",
        "Take a span's first year",
    )
    cards: Cards = parameter(
        _data("cards"), "published", "The cards, as CSV text. Their number is published.", "Cards"
    )
    cards_file: None = parameter(
        None, "stated", "A CSV, XLSX or ODS file to read `cards` from.", "File of cards"
    )
    itineraries: Itineraries = parameter(
        _data("itineraries"),
        "published",
        "The itineraries, as CSV text. Their number is published.",
        "Itineraries",
    )
    itineraries_file: None = parameter(
        None, "stated", "A CSV, XLSX or ODS file to read `itineraries` from.", "File of itineraries"
    )
    plans_dealt: Annotated[int, between(1, MAX_ITINERARIES)] = parameter(
        4, "published", "Itineraries dealt to each player; at least `days`.", "Itineraries a player"
    )
    slot_rewards: Annotated[tuple[Rewards, ...], Field(max_length=MAX_SLOTS)] = parameter(
        ("person", "event", "innovation", "progress", "crystal"),
        "assumed",
        "What each display slot adds, from the left. It also sets the number of slots.",
        "Rewards of the slots",
    )
    deck_reward: Rewards = parameter(
        "", "assumed", "What taking the top of the deck adds.", "Reward of the deck"
    )
    start_crystals: Annotated[Setting, Takes(0, MAX_AMOUNT, Sight.START)] = parameter(
        1, "published", "Crystals that each player starts with.", "Starting crystals"
    )
    start_points: Annotated[Setting, Takes(-MAX_GAIN, MAX_GAIN, Sight.START)] = parameter(
        0, "house", "Points that each player starts with.", "Starting points"
    )
    ancestors: Annotated[Setting, Takes(0, MAX_AMOUNT, Sight.START, without=("seat",))] = parameter(
        "3 * players", "published", "Ancestors, for all players and the whole game.", "Ancestors"
    )
    hours: Annotated[Setting, Takes(1, MAX_HOURS, without=("spent",))] = parameter(
        "usual",
        "stated",
        "What a card costs, before crystals. Usually, the hours that it shows.",
        "Hours for a card",
    )
    continues: Annotated[Setting, Takes(0, 1, truth=True, outcomes=_TREK_OUTCOMES)] = parameter(
        "usual",
        "stated",
        "Whether a history card continues the open trek. Usually, if it is in year order.",
        "The trek goes on",
    )
    ancestor_hours: Hours = parameter(
        3, "assumed", "What an ancestor costs.", "Hours for an ancestor"
    )
    ancestor_reward: Rewards = parameter(
        "wild", "assumed", "What an ancestor gives.", "Reward of an ancestor"
    )
    punctuality: Annotated[Setting, Takes(-MAX_POINTS, MAX_POINTS)] = parameter(
        3, "stated", "Points for landing exactly on the day's end.", "Points for punctuality"
    )
    crystal_points: Points = parameter(
        1, "stated", "Points for each crystal left at the end.", "Points for a crystal"
    )
    trek_points: Annotated[tuple[Points, ...], Field(min_length=1, max_length=MAX_TREK_POINTS)] = (
        parameter(
            (-3, 0, 2, 4, 7, 10, 15, 18, 21, 30),
            "stated",
            "Points for a trek of 1, 2, 3… cards.",
            "Points for treks",
        )
    )
    trek_extra: Points = parameter(
        3, "stated", "Points for each card beyond that table.", "Points beyond the table"
    )
    equal_years_continue: Annotated[bool, EXACT] = parameter(
        True,
        "ruling",
        "A card of the same year as the last one continues the trek.",
        "Equal years continue",
    )

    _filled: Filled = PrivateAttr(default_factory=Filled)

    def model_post_init(self, context: Any) -> None:
        if context and "filled" in context:
            self._filled = context["filled"]

    def remarks(self) -> list[str]:
        return [*self._filled.remarks(_columns(self.mentioned(), vars(self))), *super().remarks()]

    def with_entry(self, name: str, path: Sequence[str | int], value: object) -> str:
        return entries.with_entry(name, getattr(self, name), path, value)
