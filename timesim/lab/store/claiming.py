"""Whose a folder is: a new one becomes the study's, and another study's is refused untouched."""

import os
import secrets
from pathlib import Path

from timesim.engine.contract import Json
from timesim.errors import InputError, located
from timesim.formats.files import write_atomically
from timesim.lab.store.manifest import MANIFEST, PARTS, Entry, Manifest
from timesim.language.english import joined


def claim(folder: Path, wanted: Manifest) -> Manifest:
    """Make the folder this study's, or refuse it untouched. Returns the manifest that holds."""
    try:
        content = wanted.content()
        names = [each.name for each in folder.iterdir()] if folder.exists() else []
        if MANIFEST not in names:
            if any(not name.startswith(".") for name in names):
                raise InputError(f"{folder}: has other files in it. Choose a new or empty folder.")
            folder.mkdir(parents=True, exist_ok=True)
            _create(folder / MANIFEST, content)
        found = Manifest.load(folder)
        with located(f"{folder / MANIFEST}: "):
            unlike = _differences(found, Manifest.model_validate_json(content))
        if unlike:
            raise InputError(
                f"{folder}: holds a different experiment, with other {joined(unlike)}. "
                "Choose another folder."
            )
        telling = {"title", "focus", "caveats"}
        if (told := wanted.model_dump(include=telling)) != found.model_dump(include=telling):
            found = found.model_copy(update=told)
            write_atomically(folder / MANIFEST, found.content())
        (folder / PARTS).mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot hold a study: {error.strerror or error}.") from None
    return found


def _create(path: Path, content: bytes) -> None:
    """Of two studies that start at the same moment, only one gets to write it."""
    draft = path.with_name(f".timesim-{secrets.token_hex(6)}.tmp")
    write_atomically(draft, content)
    try:
        os.link(draft, path)
    except OSError:
        if not path.exists():  # a drive that has no links
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _differences(found: Manifest, wanted: Manifest) -> list[str]:
    """The names of what differs, by meaning: the two may be written by different versions."""
    names = ("study", "game", "games", "seed")
    unlike = [name for name in names if getattr(found, name) != getattr(wanted, name)]
    if "game" in unlike:
        return unlike
    earlier = found.predates_rules
    # The doubts' variants follow from the first, and today's rules may have other doubts.
    count = 1 if earlier and found.study == "doubts" else None
    theirs, ours = found.variants[:count], wanted.variants[:count]
    rules = [
        _same_rules(found, stored, wanted, asked, earlier)
        for stored, asked in zip(theirs, ours, strict=False)
    ]
    if not rules[0]:
        unlike.append("rules")
    if _seats(theirs) != _seats(ours) or (rules[0] and not all(rules)):
        unlike.append("variants")
    return unlike or ["notes"] * (count is None and found.notes != wanted.notes)


def _seats(entries: list[Entry]) -> list[tuple[str, int, list[Json], Json]]:
    return [(each.label, each.players, each.bots, each.setup) for each in entries]


def _same_rules(
    found: Manifest, stored: Entry, wanted: Manifest, asked: Entry, earlier: bool
) -> bool:
    theirs, ours = found.rules | stored.rules, wanted.rules | asked.rules
    if theirs == ours:
        return True
    model = found.variant(stored).rules
    theirs, ours = model.written(), {name: v for name, v in ours.items() if v is not None}
    defaults = type(model)().written()
    for name, former in model.EARLIER_DEFAULTS.items() if earlier else ():
        if theirs.get(name) == former and ours.get(name) == defaults.get(name):
            ours[name] = former  # the experiment leaves it open, so the study keeps its value
    return theirs == ours
