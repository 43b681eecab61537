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
from timesim.lab.run.request import MAX_STUDY_GAMES, MAX_VARIANTS
from timesim.language.english import folded

FORMAT = 2
MANIFEST = "study.json"
#: In the notes of a study that finds its variants as it goes: a digest of its question.
ASKED = "asked"
#: In the notes of a study: what it has found as it went, and was not asked.
FOUND = "found"
#: These change only how the games are told.
TELLING = {"title", "focus", "caveats"}


class Entry(Model):
    """One match of the study: a variant as it is written down, with its label and its bots."""

    label: str
    players: int
    bots: list[Json]
    setup: Json
    rules: Json  # where they differ from the manifest's
    game: str = ""  # if it is another than the manifest's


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
    focus: str = ""
    # Remarks on the rules' files and the bots' training, which the rest no longer tells.
    caveats: list[str] = Field(default_factory=list)
    # Digests of a user's code: of each kit game and each metric, by name. Format 1 has none.
    editions: dict[str, str] = Field(default_factory=dict)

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
        game = catalog.find(entry.game or self.game)
        return Variant.read(game, entry.players, rules, entry.setup)

    @property
    def predates_rules(self) -> bool:
        """Whether the game has gained rule parameters since this was written."""
        today = catalog.find(self.game).engine.rules_model().written()
        return not today.keys() <= self.rules.keys()

    def fingerprint(self) -> str:
        """What marks the stored parts as this study's."""
        essence = self.model_dump(mode="json", exclude={*TELLING, "version"})
        essence["notes"].pop(FOUND, None)
        if self.format == 1:
            del essence["editions"]
            for entry in essence["variants"]:
                del entry["game"]
        elif ASKED in self.notes:
            essence = {ASKED: self.notes[ASKED], "editions": self.editions}
        text = json.dumps([self.version, essence], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()

    def differences(self, wanted: "Manifest") -> list[str]:
        """The names of what differs, by meaning: the two may be written by different versions."""
        names = ("study", "game", "games", "seed")
        unlike = [name for name in names if getattr(self, name) != getattr(wanted, name)]
        if "game" in unlike or "study" in unlike:
            return unlike
        if ASKED in wanted.notes:
            return unlike or ["settings"] * (self.notes.get(ASKED) != wanted.notes[ASKED])
        # The doubts' variants follow from the first, and today's rules may have other doubts.
        count = 1 if self.predates_rules and self.study == "doubts" else None
        theirs, ours = self.variants[:count], wanted.variants[:count]
        rules = [
            self._same_rules(stored, wanted.rules | asked.rules)
            for stored, asked in zip(theirs, ours, strict=False)
        ]
        if not rules[0]:
            unlike.append("rules")
        if _seats(theirs) != _seats(ours) or (rules[0] and not all(rules)):
            unlike.append("variants")
        if self.editions.keys() != wanted.editions.keys() and self.format > 1:
            unlike.append("metrics")
        alike = self.notes | {FOUND: None} == wanted.notes | {FOUND: None}
        return unlike or ["settings"] * (count is None and not alike)

    def _same_rules(self, stored: Entry, asked: Json) -> bool:
        if self.rules | stored.rules == asked:
            return True
        model = self.variant(stored).rules
        theirs, ours = model.written(), {name: v for name, v in asked.items() if v is not None}
        defaults = type(model)().written()
        if self.format == 1 and self.predates_rules:
            for name, former in model.EARLIER_DEFAULTS.items():
                if theirs.get(name) == former and ours.get(name) == defaults.get(name):
                    ours[name] = former  # the experiment leaves it open, so the study keeps it
        return theirs == ours


def _seats(entries: list[Entry]) -> list[Json]:
    return [each.model_dump(exclude={"rules"}) for each in entries]
