"""The machine's fonts as fallbacks, for letters that a figure's own font lacks."""

import logging
import re
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

#: It has every letter, each as a box.
_PLACEHOLDERS = re.compile(r"last ?resort", re.IGNORECASE)
_MOST_NAMED = 12  # letters in the warning
#: The letters that the user has been told of.
_told: set[str] = set()


@contextmanager
def fallbacks(figure: Figure) -> Iterator[None]:
    """Draw inside this block. Each text gets the fonts it needs, and what none has is said once."""
    missing = set()
    for text in figure.findobj(Text):
        if not text.get_text().isascii():
            missing |= _equip(text)
    if new := sorted(missing - _told):
        _told.update(new)
        letters = " ".join(new[:_MOST_NAMED] + ["…"] * (len(new) > _MOST_NAMED))
        warnings.warn(
            f"No font on this computer has {letters}, so figures show boxes in their place. "
            "Install one that does, such as Noto Sans CJK or Noto Emoji, and start Python again.",
            stacklevel=4,
        )
    with warnings.catch_warnings(), _any_weight():
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from|Matplotlib currently does not")
        yield


@contextmanager
def _any_weight() -> Iterator[None]:
    """Few fallbacks have a bold face, and their regular one will do without a word."""

    def matters(record: logging.LogRecord) -> bool:
        return "font weight" not in record.getMessage()

    log = logging.getLogger(font_manager.__name__)
    log.addFilter(matters)
    try:
        yield
    finally:
        log.removeFilter(matters)


def _equip(text: Text) -> set[str]:
    """Add to a text's fonts. Returns the letters that it still lacks."""
    own = _letters(font_manager.findfont(text.get_fontproperties()))
    families, missing = list(text.get_fontfamily()), set()
    for letter in dict.fromkeys(text.get_text()):
        if ord(letter) in own or _is_invisible(letter):
            continue
        if (family := _family_with(letter)) is None:
            missing.add(letter)
        elif family not in families:
            families.append(family)
    text.set_fontfamily(families)
    return missing


def _is_invisible(letter: str) -> bool:
    """A line break, or what joins or styles an emoji."""
    selects = unicodedata.name(letter, "").startswith("VARIATION SELECTOR")
    return selects or unicodedata.category(letter) in ("Cc", "Cf")


@cache
def _letters(file: str) -> frozenset[int]:
    try:
        font = FT2Font(file)
    except (OSError, RuntimeError):
        return frozenset()
    # Colour emoji are bitmaps of one size, which matplotlib cannot draw.
    return frozenset(font.get_charmap() if font.scalable else ())


@cache
def _family_with(letter: str) -> str | None:
    return next((name for name, file in _families().items() if ord(letter) in _letters(file)), None)


@cache
def _families() -> dict[str, str]:
    """A file of each family, plain sans-serif ones first."""
    manager = font_manager.fontManager
    # matplotlib keeps its list from the first run, so a font that came later is not on it.
    for file in set(font_manager.findSystemFonts()) - {entry.fname for entry in manager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):
            manager.addfont(file)
    usable = [entry for entry in manager.ttflist if not _PLACEHOLDERS.search(entry.name)]
    families: dict[str, str] = {}
    for entry in sorted(
        usable, key=lambda e: ("Sans" not in e.name, e.name, e.style != "normal", e.weight != 400)
    ):
        families.setdefault(entry.name, entry.fname)
    return families
