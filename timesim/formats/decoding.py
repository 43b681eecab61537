"""Bytes as text, in the encodings that editors and spreadsheets save."""

import codecs
import re

from timesim.errors import InputError
from timesim.language import say

_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8"),
)
#: Excel's CSV for Windows, for Macintosh and for MS-DOS. The first wins a tie.
_LEGACY = ("cp1252", "mac_roman", "cp850")
_SAMPLE = 200_000  # bytes that tell them apart
_LOWER, _UPPER = "a-zß-öø-ÿœšž", "A-ZÀ-ÖØ-ÞŒŠŽŸ"
_JOINING = "’‘`´–—…·\u00a0\u00ad×"  # noqa: RUF001
#: What text in the right encoding hardly ever holds.
_ODD = re.compile(
    rf"(?<=[{_LOWER}])[^\0-\x7f{_LOWER}{_JOINING}”“»«›°²³ºª®™€£†]"  # noqa: RUF001
    rf"|(?<=[{_LOWER}{_UPPER}])[^\0-\x7f{_LOWER}{_UPPER}{_JOINING}](?=[{_LOWER}])"
    r"|[ƒˆ˜\u2500-\u259f]"  # noqa: RUF001
)
_OTHER_ALPHABET = re.compile(r"[\xb2-\xba\xbf-\xff]{4}")
_UTF8_LETTER = re.compile(rb"\xc3[\x80-\xbf]|\xe2\x80[\x80-\xbf]")
_FENCE = re.compile(r"(\s*)```[\w-]*[ \t]*(\n.*\n)[ \t]*```\s*", re.DOTALL)


def decode(data: bytes) -> str:
    """The text, without a byte-order mark and with its line ends made plain."""
    if data.startswith((b"{\\rtf", b"PK\x03\x04", b"%PDF")):
        raise InputError(say("is a formatted document, not a text file. Save it as plain text."))
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        raise InputError(say("is not a text file in a known encoding. Save it as UTF-8.")) from None
    text = plain_lines(text.rstrip("\x1a"))  # that is how MS-DOS ends a file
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


def _encoding(data: bytes) -> str:
    for marks, encoding in _MARKS:
        if data.startswith(marks):
            return encoding
    for half, encoding in ((data[1:400:2], "utf-16-le"), (data[:400:2], "utf-16-be")):
        if half.count(0) > len(half) / 2:
            return encoding
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as error:
        if b"\0" in data:
            raise
        if _UTF8_LETTER.search(data):
            line = data.count(b"\n", 0, error.start) + 1
            raise InputError(
                say(
                    "line {line}: is in another encoding than the rest. Save the file as UTF-8.",
                    line=line,
                )
            ) from None
        return _legacy(data[max(0, error.start - 100) :][:_SAMPLE])
    return "utf-8"


def _legacy(sample: bytes) -> str:
    texts = {encoding: sample.decode(encoding, "replace") for encoding in _LEGACY}
    if _OTHER_ALPHABET.search(texts["cp1252"]):
        raise InputError(say("is in an old encoding for another alphabet. Save it as UTF-8."))
    return min(_LEGACY, key=lambda e: len(_ODD.findall(texts[e])) + texts[e].count("\ufffd"))
