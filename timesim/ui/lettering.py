"""Breaking a user's text into the lines of a figure."""

import re
import unicodedata


def line_height(size: float) -> float:
    """In inches, at a line spacing of 1.3."""
    return size * 1.45 / 72


def lines_of(text: str, size: float, inches: float) -> list[str]:
    """Its own line breaks stay. A word that is wider than a line is broken."""
    room, lines = inches * 72 / size, []
    for paragraph in text.strip().expandtabs(4).splitlines():
        line, used = "", 0.0
        for word in re.findall(r"\s*\S+", paragraph):
            if line and used + sum(map(_width, word)) > room:
                lines.append(line)
                line, used, word = "", 0.0, word.lstrip()
            for letter in word:
                if used + _width(letter) > room:
                    lines.append(line)
                    line, used = "", 0.0
                line, used = line + letter, used + _width(letter)
        lines.append(line)
    return lines


def _width(letter: str) -> float:
    """In ems, and rather too much: the font that will have the letter is not known yet."""
    if letter in "mwMW@%—…" or unicodedata.east_asian_width(letter) in "WF":
        return 1.05
    return 0.4 if letter in " .,:;!'ijltfr" else 0.8 if letter.isupper() else 0.64
