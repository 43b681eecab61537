"""The file in a study's folder that says what was asked."""

import hashlib
import json
from pathlib import Path
from typing import Annotated

from pydantic import Field

from timesim import catalog
from timesim.engine.chance import MAX_SEED
from timesim.engine.contract import Json
from timesim.engine.parameters import Model, between
from timesim.engine.variant import Variant
from timesim.errors import InputError, located
from timesim.formats.files import MAX_FILE_BYTES, read_text
from timesim.lab.run.parts import Part
from timesim.lab.run.request import MAX_STUDY_GAMES, MAX_VARIANTS
from timesim.lab.store import parquet
from timesim.lab.studies import base
from timesim.lab.studies.base import Study
from timesim.lab.studies.designs import Design
from timesim.language.english import folded
from timesim.version import __version__

FORMAT = 1
MANIFEST, PARTS = "study.json", "parts"


class Entry(Model):
    """One match of the study: a variant as it is written down, with its label and its bots."""

    label: str
    players: int
    bots: list[Json]
    setup: Json
    rules: Json  # where they differ from the manifest's


class Manifest(Model):
    """All that a study's games depend on, written out: later defaults cannot change them."""

    format: Annotated[int, between(1, FORMAT)]
    version: str
    title: str
    study: str
    game: str
    games: Annotated[int, between(1, MAX_STUDY_GAMES)]
    seed: Annotated[int, between(0, MAX_SEED)]
    rules: Json
    variants: Annotated[list[Entry], Field(min_length=1, max_length=MAX_VARIANTS)]
    notes: Json
    focus: str = ""  # like the title, it changes only how the games are told
    # Remarks on the rules' files and the bots' training, which the rest no longer tells.
    caveats: list[str] = Field(default_factory=list)

    @classmethod
    def of(cls, kind: str, title: str, design: Design[Study]) -> "Manifest":
        first = next(iter(design.matches.values()))
        rules, entries = first.engine.variant.written()["rules"], []
        for label, match in design.matches.items():
            variant = match.engine.variant.written()
            entries.append(
                Entry(
                    label=label,
                    players=variant["players"],
                    bots=[bot.describe() for bot in match.bots],
                    setup=variant["setup"],
                    rules=base.changes(variant["rules"], rules),
                )
            )
        return cls(
            format=FORMAT,
            version=__version__,
            title=title,
            study=kind,
            game=first.engine.name,
            games=design.games,
            seed=first.seed,
            rules=rules,
            variants=entries,
            notes=design.notes,
            focus=design.focus,
            caveats=design.remarks_to_store(),
        )

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        with located(f"{folder / MANIFEST}: "):
            text = read_text(folder / MANIFEST)
            try:
                content = json.loads(text)
            except (ValueError, RecursionError):
                raise InputError("is damaged: it is not valid JSON.") from None
            version = content.get("format") if isinstance(content, dict) else None
            if isinstance(version, int) and version > FORMAT:
                raise InputError(
                    f"format: is {version}, but this Timesim reads up to {FORMAT}. Upgrade Timesim."
                )
            return cls.read(content)

    def content(self) -> bytes:
        text = self.model_dump_json(indent=1).encode() + b"\n"
        if len(text) > MAX_FILE_BYTES:
            raise InputError(f"The variants' rules take more than {MAX_FILE_BYTES // 2**20} MB.")
        return text

    def variant(self, entry: Entry) -> Variant:
        """What that entry plays. A rule that is newer than the folder has its default."""
        rules = {k: v for k, v in (self.rules | entry.rules).items() if v is not None}
        if any(folded(name).endswith("_file") for name in rules):
            raise InputError("rules: a stored study holds its tables, and cannot name a file.")
        return Variant.read(catalog.find(self.game), entry.players, rules, entry.setup)

    @property
    def predates_rules(self) -> bool:
        """Whether the game has gained rule parameters since this was written."""
        today = catalog.find(self.game).engine.rules_model().written()
        return not today.keys() <= self.rules.keys()

    def fingerprint(self) -> str:
        """What marks the stored parts as this study's."""
        essence = self.model_dump(mode="json", exclude={"title", "focus", "caveats", "version"})
        text = json.dumps([self.version, essence], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()

    def parts(self, folder: Path) -> list[list[Part]]:
        """By variant, the games that the folder holds."""
        players = [entry.players for entry in self.variants]
        return parquet.read_parts(folder / PARTS, self.fingerprint(), players, self.games)
