"""The two errors that users meet."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches

MAX_PROBLEMS = 50  # that one error spells out


class IllegalMove(ValueError):
    """A refused move. `rule` names the rule that it breaks; the message says what and where."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(rule, message)
        self.rule = rule
        self.message = message

    def __str__(self) -> str:
        return self.message


class InputError(ValueError):
    """An unusable file or parameter. `problems` holds one line per fault."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` in front of every problem that is raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(*(f"{place}{problem}" for problem in error.problems)) from None


def abridged(problems: Sequence[str], total: int = 0) -> list[str]:
    """The first of `total` problems, and a line that counts the rest."""
    rest = max(total, len(problems)) - MAX_PROBLEMS
    return [*problems[:MAX_PROBLEMS], *[f"and {rest:,} more problems."] * (rest > 0)]


def shown(value: object) -> str:
    """A user's value, short enough for a message."""
    try:
        text = repr(value[:100] if isinstance(value, str | list) else value)
    except (ValueError, RecursionError):  # thousands of digits, or of brackets
        return "a huge value"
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
        return f"Did you mean {near!r}?"
    return f"Choose from: {', '.join(names)}."
