"""The game's words as players read them."""

from timesim.games.trekking.decks.content import Card
from timesim.games.trekking.terms import ANCESTOR
from timesim.language import numeral, say, say_number, sayable, translated

#: The rewards and the sources of points, by their names in moves and files.
_NAMES = (
    *(sayable("person"), sayable("event"), sayable("innovation"), sayable("progress")),
    *(sayable("wild"), sayable("crystal")),
    *(sayable("itineraries"), sayable("punctuality"), sayable("treks"), sayable("crystals")),
)
_SOURCES = {"house_rules": sayable("house rules"), "handicap": sayable("handicap")}
_GROUPED, _MILLION = 100_000, 1_000_000  # years whose digits nobody could count


def names() -> dict[str, str]:
    return {name: translated(name) for name in _NAMES} | {
        key: translated(name) for key, name in _SOURCES.items()
    }


def content(text: str) -> str:
    """A title, a note or an itinerary's name. Only our own have translations."""
    return translated(text, "content")


def title(card: Card) -> str:
    return say("An ancestor") if card.id == ANCESTOR else content(card.title)


def card(taken: Card) -> str:
    """As the object of a sentence."""
    if taken.id == ANCESTOR:
        return say("an ancestor")
    date = year(taken.year, taken.approximate)
    return say("“{title}” ({date})", title=title(taken) or taken.id, date=date)


def year(number: int, approximate: bool = False) -> str:
    digits = numeral(abs(number)) if abs(number) >= _GROUPED else str(abs(number))
    if number and number % _MILLION == 0:
        digits = say("{n} million", n=numeral(abs(number) // _MILLION))
    text = say("{year} BCE", year=digits) if number < 0 else digits
    if 0 < number < 1000:  # which nobody would take for a year as it stands
        text = say("{year} CE", year=number)
    return say("c. {year}", year=text) if approximate else text


def points(n: int) -> str:
    return say_number("{n} point", "{n} points", n)


def crystals(n: int) -> str:
    return say_number("{n} crystal", "{n} crystals", n)


def hours(n: int) -> str:
    return say_number("{n} hour", "{n} hours", n)
