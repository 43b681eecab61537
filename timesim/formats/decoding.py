"""Bytes as text, in the encodings that editors and spreadsheets save."""

import re

from timesim.errors import InputError
from timesim.language import say

#: Unicode, and Excel's CSV for Western and Central European Windows, Macintosh and MS-DOS.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "mac_roman", "cp850"),
)
#: A few accents tell little, and then the encoding that most files are in is the best guess.
_ODDS: dict[str | None, float] = {"cp1252": 1.5}
#: chardet knows prose. Lines without an accent, digits and separators only mislead it.
_PLAIN_LINES = re.compile(rb"(?<![^\r\n])(?:[\t -~]*+[\r\n])++")
_NO_PROSE = bytes.maketrans(b'0123456789,;|"\t\r\n', b" " * 17)
_FENCE = re.compile(r"(\s*)```[\w-]*[ \t]*(\n.*\n)[ \t]*```\s*", re.DOTALL)


def decode(data: bytes) -> str:
    """The text, without a byte-order mark and with its line ends made plain."""
    import chardet  # slow to import

    if data.startswith((b"{\\rtf", b"PK\x03\x04", b"%PDF")):
        raise InputError(say("is a formatted document, not a text file. Save it as plain text."))
    prose = _PLAIN_LINES.sub(b" ", data.rstrip(b"\x1a")).translate(_NO_PROSE)
    guesses = chardet.detect_all(
        prose, True, include_encodings=_ENCODINGS, compat_names=False, max_bytes=len(data) + 1
    )
    encoding = max(guesses, key=lambda g: g["confidence"] * _ODDS.get(g["encoding"], 1))["encoding"]
    try:
        text = plain_lines(data.decode(encoding or "utf-8").rstrip("\x1a"))  # as MS-DOS ends a file
    except UnicodeDecodeError:
        raise InputError(say("is not a text file in a known encoding. Save it as UTF-8.")) from None
    if (place := text.find("\0")) >= 0:
        line = text.count("\n", 0, place) + 1
        raise InputError(
            say("is not a text file: line {line} has a NUL character. Save it as UTF-8.", line=line)
        )
    return text


def plain_lines(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def unfenced(text: str) -> str:
    """The text without the ``` lines that come along from a chat. Line numbers stay."""
    match = _FENCE.fullmatch(text) if text.rstrip().endswith("```") else None
    return match[1] + match[2] if match else text
