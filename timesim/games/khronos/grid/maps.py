"""Reading a map as people type it."""

import os
import re
from collections import Counter

from timesim.errors import InputError, abridged, located, shown
from timesim.formats.decoding import plain_lines, unfenced
from timesim.formats.files import read_text
from timesim.games.khronos.terms import SPAN, column_name

TERRAIN = {".": "plain", "f": "forest", "m": "mountain", "~": "river", "h": "printed hamlet"}
MIN_SIDE = 4
#: What word processors and dead keys make of dots and tildes, and what cannot be seen.
_RETYPED = str.maketrans(
    {"…": "...", "\u02dc": "~", "\u223c": "~", "\uff5e": "~", "\u200b": "", "\ufeff": ""}
)


def read_map(source: object) -> str:
    """A map from text or a file's path, in its plain form: a letter a cell, a line a row."""
    if isinstance(source, os.PathLike):
        with located(f"{os.fspath(source)}: "):
            return _tidy(read_text(source))
    if not isinstance(source, str):
        raise InputError(f"must be text, not {shown(source)}.")
    if re.fullmatch(r".*\.txt", source[-300:], re.IGNORECASE):
        raise InputError(f"must be the map itself. Give a file as map_file={shown(source)}.")
    return _tidy(source)


def _tidy(text: str) -> str:
    lines = unfenced(plain_lines(text)).lower().translate(_RETYPED).splitlines()
    rows = ["".join(line.split()) for line in filter(str.strip, lines)]
    width = max(map(len, rows), default=0)
    if not (MIN_SIDE <= len(rows) <= SPAN and MIN_SIDE <= width <= SPAN):
        raise InputError(
            f"is {width} wide and {len(rows)} high, but each side must be {MIN_SIDE} to {SPAN}."
        )
    lengths = [len(row) for row in rows]
    usual = Counter(lengths).most_common(1)[0][0]
    model = lengths.index(usual) + 1
    legend = ", ".join(f"{sign!r} {name}" for sign, name in TERRAIN.items())
    problems = [
        f"is ragged: row {y + 1} has {length} cells, but row {model} has {usual}."
        for y, length in enumerate(lengths)
        if length != usual
    ] + [
        f"{sign!r} at {column_name(x)}{y + 1} is no terrain ({legend})."
        for y, row in enumerate(rows)
        for x, sign in enumerate(row)
        if sign not in TERRAIN
    ]
    if problems:
        raise InputError(*abridged(problems))
    return "\n".join(rows) + "\n"
