"""The two errors that users meet."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches

from timesim.language import numeral, say

MAX_PROBLEMS = 50  # that one error spells out
MAX_CHOICES = 60  # that one hint lists


class IllegalMove(ValueError):
    """A refused move. `rule` names the rule that it breaks; the message says what and where."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(rule, message)
        self.rule = rule
        self.message = message

    def __str__(self) -> str:
        return self.message


class Problem(str):
    """A line of an `InputError` that also tells a program where it lies, and of what kind it is."""

    place = kind = ""

    @classmethod
    def at(cls, place: str, cause: str, kind: str = "") -> "Problem":
        problem = cls(f"{place}: {cause}" if place else cause)
        problem.place, problem.kind = place, kind
        return problem


class Offer(str):
    """A line of an `InputError` with an option that would let the input load. Pages show a button.

    `label` is the button's text, and `rules` are the rule parameters to try again with.
    """

    label: str
    rules: dict[str, object]

    def __new__(cls, text: str, label: str = "", **rules: object) -> "Offer":
        offer = super().__new__(cls, text)
        offer.label, offer.rules = label, rules
        return offer


class InputError(ValueError):
    """An unusable file or parameter. `problems` holds one line per fault."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)

    @property
    def offers(self) -> list[Offer]:
        """The options that would let the input load."""
        return [line for line in self.problems if isinstance(line, Offer)]


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` in front of every problem that is raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(*placed(place, error.problems)) from None


def placed(place: str, problems: Iterable[str]) -> list[str]:
    return [line if isinstance(line, Offer) else place + line for line in problems]


def abridged(problems: Sequence[str], total: int = 0) -> list[str]:
    """The first of `total` problems, and a line that counts the rest."""
    rest = max(total, len(problems)) - MAX_PROBLEMS
    return [
        *problems[:MAX_PROBLEMS],
        *[say("and {n} more problems.", n=numeral(rest))] * (rest > 0),
    ]


def shown(value: object) -> str:
    """A user's value, short enough for a message."""
    try:
        text = repr(value[:100] if isinstance(value, str | list) else value)
    except (ValueError, RecursionError):  # thousands of digits, or of brackets
        return say("a huge value")
    return text if len(text) <= 60 else text[:57] + "..."


def nearest(word: object, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known name that the word is most like, in any letter case."""
    names = {name.lower(): name for name in known}
    text = word[:50] if isinstance(word, str) else shown(word)
    near = get_close_matches(text.lower(), names, n=1, cutoff=likeness)
    return names[near[0]] if near else None


def suggest(word: object, known: Iterable[str]) -> str:
    """A sentence with the nearest of the known names, or with all of them."""
    names = list(known)
    if near := nearest(word, names):
        return say("Did you mean {name}?", name=repr(near))
    listed = ", ".join([*names[:MAX_CHOICES], *["…"] * (len(names) > MAX_CHOICES)])
    return say("Choose from: {names}.", names=listed)


def not_known(value: object, known: Iterable[str]) -> str:
    """Two sentences: that a user's value is none of the known names, and which would do."""
    return f"{say('{value} is not known.', value=shown(value))} {suggest(value, known)}"


def choose(place: str, name: object, known: Collection[str]) -> str:
    """A user's choice among the known names. `place` is the argument's name in an error."""
    if not isinstance(name, str) or name not in known:
        raise InputError(f"{place}: {not_known(name, known)}")
    return name
