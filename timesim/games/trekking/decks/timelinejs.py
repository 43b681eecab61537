"""Sheets for TimelineJS, whose texts are HTML and not all of whose rows are events."""

from dataclasses import replace
from html.parser import HTMLParser
from textwrap import shorten

from timesim.formats.cells import tidy
from timesim.formats.headers import Header, key
from timesim.formats.sheets import Row

_TITLE_LENGTH = 80  # of a slide that has only a text
_INLINE = {"a", "b", "i", "u", "em", "strong", "span", "sub", "sup", "small", "font"}


def is_sheet(header: Header) -> bool:
    keys = set(map(key, header.words))
    return "headline" in keys and bool(keys & {"text", "media", "type", "displaydate"})


def events(rows: list[Row]) -> list[Row]:
    """The rows in plain text, without the title slide, the eras, and slides with no words."""
    found = []
    for row in rows:
        others = {key(heading): cell for heading, cell in row.others}
        is_title = row is rows[0] and not row.cells.get("year")
        title, note = (_plain(row.cells.get(name, "")) for name in ("title", "note"))
        text = note or _plain(others.get("mediacaption", ""))
        title = title or shorten(text[:1000], _TITLE_LENGTH, placeholder="…")
        if title and not is_title and others.get("type", "").lower() not in ("title", "era"):
            found.append(replace(row, cells={**row.cells, "title": title, "note": note}))
    return found


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def handle_data(self, data: str) -> None:
        if not self.cdata_elem:  # a script or a style
            self.parts.append(data)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        self.parts.append("" if tag in _INLINE else " ")


def _plain(cell: str) -> str:
    if "<" not in cell and "&" not in cell:
        return cell
    parser = _Text()
    parser.feed(cell[:10_000].replace("<![", "&lt;!["))  # that parser trips over marked sections
    parser.close()
    return tidy("".join(parser.parts))
