"""The columns of a table of cards: known by their headings, or else by what they hold."""

import re
from collections.abc import Callable
from contextlib import suppress
from statistics import fmean

from timesim.formats.headers import Column, Header, key, readable
from timesim.formats.numbers import whole_number
from timesim.games.trekking.decks import dates, spelling, years
from timesim.games.trekking.terms import MAX_HOURS
from timesim.language import sayable

MAX_DAYS = 100
LAST_LIKELY_YEAR = 2200

REWARD_HEADINGS = (
    *("rewards", "reward", "belohnungen", "belohnung"),
    *("ricompense", "ricompensa", "premi", "premio"),
)
_DAY = re.compile(r"(?:day|tag|giorno) ?(\d+)|(\d+)\.(?: tag)?", re.IGNORECASE)
_DATE = re.compile(r"\d\d?[./-]\d*[1-9]0?[./-]?\d*$|-?\d{1,4}([./-]) ?\d\d?\1 ?\d")
_HOURS = re.compile(r"(.*\d) ?(?:h|hrs?|hours?|std|stunden?|or[ae])\.?", re.IGNORECASE)

# These are searched for in a heading's words.
_MONTH = re.compile(r"^(?:start ?)?(?:months?|mo|mon|monate?|mes[ei])(?: name| number)?$")
_END = re.compile(r"\b(?:end|(?:to|until|stop|finish|bis|fine|finale|al)\b)")
_TIME = re.compile(r"year|date|jahr|datum|zeit|\b(?:ann[oi]|data|time|start|begin|from|von|inizio)")
_TITLE = re.compile(
    r"tit(?:le|el|ol)|head(?:line|ing)|event|name|label|what|happen|incident|milestone|topic"
    r"|achievement|development|errungenschaft|entwicklung|conquista"
    r"|invention|discovery|battle|ereignis|schlagzeile|überschrift|bezeichnung|gesch[ae]h|thema"
    r"|meilenstein|erfindung|entdeckung|schlacht|\b(?:was|nome|cosa|fatt[oi])\b|avveniment"
    r"|accad|argomento|invenzione|scoperta|battaglia"
)
_NO_TITLE = re.compile(
    r"typ|[ck]ategor|group|grupp|countr|place|location|region|source|link|media|image|author|pupil"
    r"|student|month|credit|caption|quelle|bild|schüler|monat|epoc|luog|paese|fonte|immagin|alunn"
    r"|\b(?:id|url|tags?|era|city|file|orte?|land|stadt|autore?|tipo|mese|città|day|giorno)\b"
)
_LONG_TITLE = 60  # characters, on average


def day(cell: str) -> int:
    match = _DAY.fullmatch(cell[:100])
    return whole_number(match[1] or match[2] if match else cell, 1, MAX_DAYS)


def hours(cell: str) -> int:
    match = _HOURS.fullmatch(cell[:100])
    return whole_number(match[1] if match else cell, 1, MAX_HOURS)


def _is_dated(cell: str) -> bool:
    """Whether a cell tells a time in history, be it one that makes no card."""
    try:
        years.year(cell)
    except ValueError as error:
        return isinstance(error, years.NoCentury) or bool(getattr(error, "first", None))
    return True


def _is_surely_dated(cell: str) -> bool:
    """The same, but for a bare number that might as well count something."""
    with suppress(ValueError):
        if cell[0].isdigit():
            return 100 <= whole_number(cell, 0, 10**15, thousands=True) <= LAST_LIKELY_YEAR
    return _is_dated(cell)


CARD_COLUMNS = (
    Column("id", ("card id", "karten-id", "kennung", "codice"), required=False),
    Column(
        "day",
        ("tag", "spieltag", "giorno", "game day", "giorno di gioco"),
        required=False,
        stand_ins=("days", "tage", "giorni"),
        spans=True,
        fits=readable(day),
    ),
    Column(
        sayable("year"),
        ("jahr", "jahreszahl", "anno", "year bc", "year bce", "jahr v. chr.", "anno a.c."),
        stand_ins=("years", "jahre", "anni", "date", "datum", "data", "when", "wann", "quando"),
        spans=True,
        takes_dates=True,
        fits=_is_surely_dated,
    ),
    Column(
        sayable("title"),
        ("titel", "titolo"),
        stand_ins=(
            *("titles", "titoli", "event", "events", "ereignis", "ereignisse", "evento", "eventi"),
            *("avvenimento", "headline", "event name", "event title", "historical event"),
            *("schlagzeile", "überschrift", "historisches ereignis", "evento storico"),
            *("name", "nome", "what", "was", "cosa"),
        ),
    ),
    Column("hours", ("hour", "stunden", "stunde", "ore"), False, spans=True, fits=readable(hours)),
    Column("rewards", REWARD_HEADINGS[1:], False, spans=True, fits=readable(spelling.rewards)),
    Column(
        "approximate",
        ("circa", "ungefähr", "approssimativo"),
        required=False,
        spans=True,
        fits=readable(spelling.yes_or_no),
    ),
    Column(
        "note",
        ("notes", "notiz", "anmerkung", "hinweis", "nota"),
        required=False,
        stand_ins=("notizen", "description", "beschreibung", "descrizione", "text", "testo"),
        prose=True,
        spans=True,
    ),
)


def recognise(header: Header) -> None:
    """Correct and complete what the headings say, by the first rows below them."""
    table = _Table(header)
    _drop_calendar(table)
    _drop_namesakes(table)
    _find_years(table)
    _find_titles(table)


class _Table:
    """A header, with each column's filled cells and its heading in plain words, by place."""

    def __init__(self, header: Header) -> None:
        self.header, self.height = header, len(header.sample)
        self.cells = [header.filled(place) for place in range(len(header.words))]
        spaced = (re.sub(r"(?<=[a-z])(?=[A-Z])", " ", word[:200]) for word in header.words)
        self.words = [" ".join(re.findall(r"[^\W_]+", word.lower())) for word in spaced]

    def named(self, name: str) -> list[int]:
        return [i for i, other in enumerate(self.header.names) if other == name]

    def mostly(self, place: int, test: Callable[[str], object]) -> bool:
        cells = self.cells[place]
        return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)

    def is_full(self, place: int) -> bool:
        return 2 * len(self.cells[place]) >= self.height > 0

    def length(self, place: int) -> float:
        return fmean(map(len, self.cells[place] or [""]))

    def choose(self, name: str, places: list[int]) -> None:
        """Give the name to the only one of these columns, or note them for the refusal."""
        if len(places) > 1:
            self.header.rivals[name] = [self.header.words[i] for i in places]
        elif places:
            for place in self.named(name):
                self.header.names[place] = ""
            self.header.names[places[0]] = name
            self.header.guessed.add(name)


def _drop_calendar(table: _Table) -> None:
    """A Day or an Hour may be the calendar's."""
    header = table.header
    months = [i for i in table.named("") if _MONTH.search(table.words[i])]
    for place in table.named("day"):
        word = key(header.words[place])
        # A table with hours or rewards was made for the game, and may have a month besides.
        apart = all(abs(place - month) > 1 for month in months)
        for_game = word in ("spieltag", "gameday", "giornodigioco") or (
            apart and (table.named("rewards") or "hours" in table.words)
        )
        if not for_game and (
            months
            or table.mostly(place, lambda cell: dates.names_month(cell) or dates.is_weekday(cell))
            or table.mostly(place, _DATE.match)
        ):
            header.names[place] = ""
    for place in table.named("hours"):
        by_clock = table.mostly(place, lambda cell: re.match(r"\d\d?:\d\d", cell))
        in_words = not any(map(readable(hours), table.cells[place]))
        if by_clock or ((months or in_words) and table.words[place] in ("hour", "stunde")):
            header.names[place] = ""


def _drop_namesakes(table: _Table) -> None:
    """An English Tag is no day, and a Premio may be the Nobel Prize."""
    for place, name in enumerate(table.header.names):
        if name and table.words[place] in ("tag", "ore", "premio", "premi"):
            fits = table.header.columns[name].fits
            if table.mostly(place, _is_text) and not any(map(fits or bool, table.cells[place])):
                table.header.names[place] = ""


def _find_years(table: _Table) -> None:
    header, named = table.header, table.named("year")
    if starts := [i for i in named if not _END.search(table.words[i])]:
        for place in set(named) - set(starts):  # Year (start) and Year (end)
            header.names[place] = ""
    if named and (not header.stands_in("year") or any(map(_is_dated, table.cells[named[0]]))):
        return
    free = [i for i in table.named("") if table.is_full(i) and not _END.search(table.words[i])]
    likely = [i for i in free if _TIME.search(table.words[i]) and table.mostly(i, _is_dated)]
    ages = [i for i in free if years.unit(header.words[i]) and not table.mostly(i, _is_text)]
    sure = [i for i in free if table.mostly(i, _is_surely_dated)]
    both = [i for i in likely if i in sure]
    bare = [i for i in both if table.mostly(i, lambda cell: cell.lstrip("-").isdecimal())]
    table.choose("year", bare or both or ages or sure or likely)


def _find_titles(table: _Table) -> None:
    header, named = table.header, table.named("title")
    if named and not header.stands_in("title"):
        return
    texts = [
        i
        for i in (*table.named(""), *table.named("note"))
        if table.is_full(i) and table.mostly(i, _is_text) and not _NO_TITLE.search(table.words[i])
    ]
    free = [i for i in texts if not header.names[i]]
    likely = [i for i in free if _TITLE.search(table.words[i])]
    short = [i for i in free if _holds_titles(table, i)]
    both = [i for i in likely if i in short]
    if not named:
        phrases = [i for i in short if table.mostly(i, lambda cell: " " in cell)]
        described = [i for i in texts if i not in free]
        table.choose("title", both[:1] or likely[:1] or phrases or short or described[:1] or free)
    elif not _holds_titles(table, place := named[0]):
        # Beside a Name, an Event may be its description, or just its kind.
        if is_prose := _is_prose(table, place):
            both = [i for i in both if 3 * table.length(i) < 2 * table.length(place)]
        table.choose("title", both[:1])
        if both and is_prose and not table.named("note"):
            header.names[place] = "note"


def _is_text(cell: str) -> bool:
    is_link = re.match(r"https?://|www\.", cell)
    return not is_link and bool(re.search(r"[^\W\d]{2}", cell[:200])) and not _is_dated(cell)


def _is_prose(table: _Table, place: int) -> bool:
    length, longest = table.length(place), max(map(len, table.cells[place]), default=0)
    in_sentences = table.mostly(place, lambda cell: cell.endswith("."))
    return length > _LONG_TITLE * (2 / 3 if in_sentences else 1) or longest > 4 * _LONG_TITLE


def _holds_titles(table: _Table, place: int) -> bool:
    """Whether a column is of short texts that tell the rows apart."""
    varied = 2 * len(set(table.cells[place])) > len(table.cells[place])
    is_text = table.is_full(place) and table.mostly(place, _is_text)
    return is_text and varied and not _is_prose(table, place)
