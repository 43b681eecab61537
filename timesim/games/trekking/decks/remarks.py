"""What was done to a table of cards, and the sentences that tell it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from timesim.errors import shown
from timesim.language import say, say_number

_ROWS_NAMED = 20


@dataclass(eq=False)
class Filled:
    """What was filled in, guessed or left out, in numbers of rows."""

    ids: int = 0
    days: int = 0
    carried_days: int = 0
    carried_years: int = 0
    hours: int = 0
    rewards: int = 0
    repeats: int = 0  # cards added
    unplayed: int = 0
    slides: int = 0  # of TimelineJS, that are no events
    spans: int = 0  # read as their first year
    no_rewards: bool = False
    short_days: list[int] = field(default_factory=list)
    skipped: list[int] = field(default_factory=list)  # rows, by their numbers
    #: Years of the common era that would be in order with their neighbours as BCE.
    stray_years: list[int] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)  # headings
    #: The headings of the further columns of whole numbers, by their names in formulas.
    extras: dict[str, str] = field(default_factory=dict)
    #: The headings that were taken for "year", "title" and "copies" by their cells.
    guessed: dict[str, str] = field(default_factory=dict)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Filled)  # rules that hold one are equal by their values alone

    def remarks(self, read_by_formulas: Collection[str] = ()) -> list[str]:
        """Nothing for a table that was complete, and whose every column is used."""
        if not (self.ids or self.days or self.carried_days or self.hours or self.rewards):
            return list(self._reading(read_by_formulas))
        return [*self.changes(), *self.warnings(read_by_formulas)]

    def changes(self) -> Iterator[str]:
        if n := self.days:
            yield say_number(
                "The day was filled in for {n} event.",
                "Days were filled in for {n} events, with the earlier ones mostly first.",
                n,
            )
        if n := self.carried_days:
            yield say_number(
                "{n} event without a day took the day of the row above.",
                "{n} events without a day took the day of the row above.",
                n,
            )
        if n := self.hours:
            yield say_number(
                "Hours were filled in for {n} event.", "Hours were filled in for {n} events.", n
            )
        if n := self.rewards:
            yield say_number(
                "Rewards were filled in for {n} event.", "Rewards were filled in for {n} events.", n
            )
        if n := self.ids:
            yield say_number(
                "An id was filled in for {n} event.", "Ids were filled in for {n} events.", n
            )
        if n := self.repeats:
            yield say_number(
                "{n} card repeats an event, so that no day runs out of cards.",
                "{n} cards repeat an event, so that no day runs out of cards.",
                n,
            )

    def warnings(self, read_by_formulas: Collection[str] = ()) -> Iterator[str]:
        if n := self.unplayed:
            yield say_number(
                "{n} card is not played, since its day comes after the last.",
                "{n} cards are not played, since their day comes after the last.",
                n,
            )
        if n := len(self.short_days):
            yield say_number(
                "Day {days} may run out of cards. With all days left empty, none will.",
                "Days {days} may run out of cards. With all days left empty, none will.",
                n,
                days=", ".join(map(str, self.short_days)),
            )
        if self.no_rewards:
            yield say("No card has a reward. To have them filled in, delete their column.")
        if years := ", ".join(map(str, self.stray_years[:10])):
            yield say("Read as CE, though between years BCE: {years}.", years=years)
        yield from self._reading(read_by_formulas)

    def _reading(self, read_by_formulas: Collection[str]) -> Iterator[str]:
        """What was guessed, and what was left out."""
        if heading := self.guessed.get("year"):
            yield say("The years are from the column {name}.", name=shown(heading))
        if heading := self.guessed.get("title"):
            yield say("The titles are from the column {name}.", name=shown(heading))
        if heading := self.guessed.get("copies"):
            yield say("The column {name} gives each card's copies.", name=shown(heading))
        if n := self.carried_years:
            yield say_number(
                "{n} event with a date but no year took the year of the row above.",
                "{n} events with a date but no year took the year of the row above.",
                n,
            )
        if n := self.spans:
            yield say_number(
                "{n} span was read as its first year.",
                "{n} spans were read as their first year.",
                n,
            )
        if n := len(self.skipped):
            yield say_number(
                "{n} row could not be used and was left out: {rows}.",
                "{n} rows could not be used and were left out: {rows}.",
                n,
                rows=", ".join(map(str, self.skipped[:_ROWS_NAMED])) + " …" * (n > _ROWS_NAMED),
            )
        if n := self.slides:
            yield say_number(
                "{n} slide is no event and was left out.",
                "{n} slides are no events and were left out.",
                n,
            )
        if unused := ", ".join(map(shown, self.unused)):
            yield say("These columns were not read: {names}.", names=unused)
        if idle := [shown(w) for name, w in self.extras.items() if name not in read_by_formulas]:
            yield say("No house rule uses these columns: {names}.", names=", ".join(idle))
