"""The cards that a user names in the sandbox: found by id, title or year, or typed in."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StringConstraints

from timesim.engine.parameters import Model
from timesim.errors import InputError, located, nearest, shown, suggest
from timesim.games.trekking.decks import spelling, years
from timesim.games.trekking.decks.card_rows import MAX_TEXT
from timesim.games.trekking.decks.content import Card
from timesim.games.trekking.rules.parameters import Hours
from timesim.games.trekking.terms import ANCESTOR
from timesim.games.trekking.text import words
from timesim.games.trekking.ui.emblems import plain_words
from timesim.language import say
from timesim.language.phrases import Listing

_MOST_LISTED = 5


def _rewards(given: object) -> tuple[str, ...]:
    return spelling.rewards(
        " ".join(map(str, given if isinstance(given, list | tuple) else [given]))
    )


class NewCard(Model):
    """A card that the deck lacks. Its year is written as in a table of cards."""

    title: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT)
    ]
    year: Annotated[tuple[int, bool], BeforeValidator(lambda year: tuple(years.year(str(year))))]
    hours: Hours = 3
    rewards: Annotated[tuple[str, ...], BeforeValidator(_rewards)] = ()
    note: Annotated[str, Field(max_length=MAX_TEXT)] = ""

    def of_a_card(self) -> dict[str, Any]:
        """Its values, as `Card` takes them."""
        return {**dict(self), "year": self.year[0], "approximate": self.year[1]}


class CardFinder:
    """Finds the cards for one change. Those that are typed in join its `cards`."""

    def __init__(self, cards: Iterable[Card], day: int) -> None:
        self.cards, self._day = list(cards), day
        #: The ids that it has given out, in lower case.
        self.found: set[str] = set()

    def find(self, wanted: object, place: str) -> str:
        """The id for a name, a year, or a new card's table. Raises `InputError` if unclear."""
        if isinstance(wanted, Mapping):
            card = self._add(NewCard.read(wanted, f"setup.{place}"))
        elif (text := " ".join(str(wanted).lower().split())) in ("", ANCESTOR):
            return text
        else:
            with located(f"setup.{place}: "):
                card = self._only(text, wanted)
        self.found.add(card.id.lower())
        return card.id.lower()

    def correct(self, wanted: object, values: object) -> None:
        """Give a card other values. It keeps its id, its day, and whatever is not named."""
        with located("setup.cards: "):
            old = self._only(" ".join(str(wanted).lower().split()), wanted)
        if isinstance(values, Mapping):
            kept = {name: getattr(old, name) for name in NewCard.model_fields}
            values = {**kept, "year": words.year(old.year, old.approximate), **values}
        new = NewCard.read(values, "setup.cards")
        self.cards[self.cards.index(old)] = replace(old, **new.of_a_card())

    def _only(self, text: str, wanted: object) -> Card:
        titles = [{plain_words(card.title), plain_words(words.title(card))} for card in self.cards]
        plain, year = plain_words(text), _year(text)
        for fits in (
            [card.id.lower() == text and isinstance(wanted, str) for card in self.cards],
            [plain in own for own in titles],
            [card.year == year for card in self.cards],
            [year is None and any(plain in title for title in own) for own in titles],
        ):
            matches = [card for card, fit in zip(self.cards, fits, strict=True) if fit]
            if len(distinct := {card.title: card for card in matches}) > 1:
                names = [f"{words.title(c)} ({c.id!r})" for c in distinct.values()][:_MOST_LISTED]
                about = {"text": shown(wanted), "cards": Listing(names, either=True)}
                raise InputError(say("{text} fits several cards, such as {cards}.", **about))
            if matches:  # a short deck repeats its cards
                return min(matches, key=lambda c: (c.id.lower() in self.found, c.day != self._day))
        known = [name for card in self.cards for name in (card.id, words.title(card))]
        example = "{'title': 'The fall of Rome', 'year': 476, 'hours': 3, 'rewards': 'person wild'}"
        advice = say("A card that the deck lacks is written like {example}.", example=example)
        near = [suggest(text, known)] if nearest(text, known) else []
        raise InputError(" ".join([say("{text} is no card.", text=shown(wanted)), *near, advice]))

    def _add(self, new: NewCard) -> Card:
        stem = (
            "-".join(re.findall("[a-z0-9]+", plain_words(new.title))[:4])[:30].strip("-") or "card"
        )
        taken = {ANCESTOR, *(card.id.lower() for card in self.cards)}
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        name = next(name for name in names if name not in taken)
        extras = tuple((column, 0) for card in self.cards[:1] for column, _ in card.extras)
        self.cards.append(Card(name, self._day, extras=extras, **new.of_a_card()))
        return self.cards[-1]


def _year(text: str) -> int | None:
    try:
        return years.year(text)[0]
    except ValueError:
        return None
