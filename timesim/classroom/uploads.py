"""Checking a deck that a teacher has uploaded. A worker does it, since a workbook can be slow."""

import hashlib
import tempfile
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from timesim import catalog
from timesim.classroom.names import visible
from timesim.classroom.programme import game_with_cards, slug
from timesim.classroom.records import Deck
from timesim.engine.contract import Json
from timesim.engine.workshop import workshop
from timesim.errors import InputError
from timesim.language import say_number, speaking
from timesim.play.game import Game
from timesim.play.session import session


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes
    #: The rule switches of an option that was offered, and that the teacher has taken.
    ways: list[str]
    language: str


def check(upload: Upload) -> tuple[Json, Deck | None]:
    """A report for the page, and the deck if it can be played."""
    name = PureWindowsPath(visible(upload.name))  # which knows both kinds of slash
    title = " ".join(name.stem.split())[:60] or "?"
    with speaking(upload.language), tempfile.TemporaryDirectory(prefix="timesim-") as folder:
        path = Path(folder, f"deck.{slug(name.suffix)}")
        path.write_bytes(upload.data)
        try:
            rules = {**dict.fromkeys(upload.ways, True), "cards_file": path}
            game = Game(catalog.configure(game_with_cards(), 2, rules, None), 0, title=title)
            remarks = game.remarks
        except InputError as error:
            lines = [line for line in error.problems if line not in error.offers]
            return {
                "problems": [line.rpartition(f"{path}: ")[2] for line in lines],
                "ways": [[offer.label, " ".join(offer.rules)] for offer in error.offers],
            }, None
        now = session(game).history.now  # its sandbox lists the cards as a board writes them
        cards = workshop(now.engine).draft(now).inspect()[0]["choices"]["cards"]
        in_order = sorted(cards, key=lambda card: card["year"])
        events = list(dict.fromkeys((c["date"], c["title"] or c["id"]) for c in in_order))
        read = say_number("{n} event was read.", "{n} events were read.", len(events))
    report = {"title": title, "remarks": [read, *remarks], "events": events}
    return report, Deck(_name(title), title, game.to_scenario())


def _name(title: str) -> str:
    """For its address. Titles in other scripts would all have the same slug."""
    digest = hashlib.sha256(title.encode()).hexdigest()[:4]
    return slug(title) if title.isascii() else f"{slug(title)}-{digest}"
