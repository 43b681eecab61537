"""Reading a map as people type it."""

import os
import re
from collections import Counter

from timesim.errors import InputError, abridged, located, shown
from timesim.formats.decoding import plain_lines, unfenced
from timesim.formats.files import read_text
from timesim.games.khronos.terms import SPAN, column_name
from timesim.language import say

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
        raise InputError(say("must be text, not {it}.", it=shown(source)))
    if re.fullmatch(r".*\.txt", source[-300:], re.IGNORECASE):
        raise InputError(
            say(
                "must be the map itself. Give a file as {keyword}.",
                keyword=f"map_file={shown(source)}",
            )
        )
    return _tidy(source)


def _tidy(text: str) -> str:
    lines = unfenced(plain_lines(text)).lower().translate(_RETYPED).splitlines()
    rows = ["".join(line.split()) for line in filter(str.strip, lines)]
    width = max(map(len, rows), default=0)
    if not (MIN_SIDE <= len(rows) <= SPAN and MIN_SIDE <= width <= SPAN):
        sides = {"width": width, "height": len(rows), "least": MIN_SIDE, "most": SPAN}
        raise InputError(
            say(
                "is {width} wide and {height} high, but each side must be {least} to {most}.",
                **sides,
            )
        )
    lengths = [len(row) for row in rows]
    usual = Counter(lengths).most_common(1)[0][0]
    model = lengths.index(usual) + 1
    legend = say("'.' plain, 'f' forest, 'm' mountain, '~' river, 'h' printed hamlet")
    problems = [
        say(
            "is ragged: row {row} has {n} cells, but row {model} has {usual}.",
            row=y + 1,
            n=length,
            model=model,
            usual=usual,
        )
        for y, length in enumerate(lengths)
        if length != usual
    ] + [
        say(
            "{sign} at {cell} is no terrain ({legend}).",
            sign=repr(sign),
            cell=f"{column_name(x)}{y + 1}",
            legend=legend,
        )
        for y, row in enumerate(rows)
        for x, sign in enumerate(row)
        if sign not in TERRAIN
    ]
    if problems:
        raise InputError(*abridged(problems))
    return "\n".join(rows) + "\n"
