"""Text for players, in the language that is being spoken.

English stands in the code. `locale/` holds the other languages as gettext catalogues.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "de": "Deutsch", "it": "Italiano"}
_SPOKEN = ContextVar("language", default="en")


def choose_language(language: object) -> str:
    """A user's value as a code. `None` is the language that is being spoken."""
    if language is None:
        return spoken()
    code = language.strip().lower() if isinstance(language, str) else ""
    if code not in LANGUAGES:
        from timesim.errors import InputError, shown, suggest  # which speak through this module

        raise InputError(f"language: {shown(language)} is not known. {suggest(code, LANGUAGES)}")
    return code


def spoken() -> str:
    return _SPOKEN.get()


@contextmanager
def speaking(language: str | None) -> Iterator[None]:
    token = _SPOKEN.set(choose_language(language))
    try:
        yield
    finally:
        _SPOKEN.reset(token)


@cache
def catalogue(language: str, domain: str = "messages") -> dict[str, str]:
    """Translations by English text. A singular and its plural are an entry each."""
    if language == "en":
        return {}
    from babel.messages.pofile import read_po

    with (Path(__file__).parent / f"locale/{language}/{domain}.po").open("rb") as file:
        messages = [message for message in read_po(file) if message.id]
    entries: dict[str, str] = {}
    for message in messages:
        if isinstance(message.id, str):
            entries[message.id] = str(message.string or "")
        else:
            entries.update(zip(message.id, message.string or (), strict=False))
    return {english: text for english, text in entries.items() if text}


def translated(text: str, domain: str = "messages") -> str:
    """A text that was marked with `sayable` elsewhere. An unknown one stays as it is."""
    return catalogue(spoken(), domain).get(text, text)


def say(text: str, /, **fields: object) -> str:
    """A literal text in the spoken language, with its {fields} filled in."""
    return translated(text).format(**fields)


def say_number(one: str, many: str, n: int, /, **fields: object) -> str:
    """Like `say`, with the form that suits {n}. All three languages share one plural rule."""
    return translated(one if abs(n) == 1 else many).format(n=n, **fields)


def sayable(text: str) -> str:
    """Mark a literal for the catalogues, where it is `translated` only later."""
    return text


def numeral(value: float, form: str = ",") -> str:
    """A formatted number. German and Italian swap the roles of comma and point."""
    text = format(value, form)
    return text if spoken() == "en" else text.translate(str.maketrans(",.", ".,"))
