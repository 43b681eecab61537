"""The user's own copy of the notebooks."""

import hashlib
import json
from pathlib import Path

from timesim.errors import InputError
from timesim.formats.files import write_atomically
from timesim.ui import assets

FIRST = "01-first-game.ipynb"
_LEDGER = ".timesim-copies.json"  # the checksum of each file as it was copied


def copy_to(folder: Path, source: Path | None = None) -> list[str]:
    """Copy what is missing, and renew what the user has not changed.

    Returns the files that the user has changed and of which there is a newer version.
    """
    source = source or assets.folder("notebooks")
    copied, kept = _read_ledger(folder), []
    try:
        for original in sorted(source.rglob("*")):
            relative = original.relative_to(source)
            if original.is_dir() or any(
                part[0] == "." or part == "__pycache__" for part in relative.parts
            ):
                continue
            name, target, content = relative.as_posix(), folder / relative, original.read_bytes()
            found = _checksum(target.read_bytes()) if target.exists() else None
            if found in (None, copied.get(name), _checksum(content)):
                if found != _checksum(content):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    write_atomically(target, content)
                copied[name] = _checksum(content)
            elif copied.get(name) != _checksum(content):
                kept.append(name)
    except OSError as error:
        raise InputError(f"{folder}: cannot hold the notebooks: {error}.") from None
    write_atomically(folder / _LEDGER, json.dumps({"format": 1, "files": copied}).encode())
    return kept


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read_ledger(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / _LEDGER).read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}  # then every file that differs counts as the user's
