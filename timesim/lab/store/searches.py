"""A tuning's trials in its folder, so that a killed search goes on where it stopped."""

import json
from contextlib import suppress
from pathlib import Path

from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.formats.files import read_text, write_atomically
from timesim.lab.store.manifest import MANIFEST, Manifest
from timesim.version import __version__

FORMAT = 1
#: Needed only until the search ends and the study's manifest holds the trials.
TRIALS = ".trials.json"


class Trials:
    """How far each setting missed the aim. A folder that is not this search's is refused.

    Parameters
    ----------
    digest
        Names the search. Results of another one are never recalled.
    """

    def __init__(self, folder: Path, digest: str) -> None:
        self._folder, self._owner = folder, [FORMAT, __version__, digest]
        try:
            names = [each.name for each in folder.iterdir()] if folder.exists() else []
        except OSError as error:
            raise InputError(f"{folder}: cannot hold a study: {error.strerror or error}.") from None
        if MANIFEST in names:
            self._missed = self._finished(digest)
        elif any(not name.startswith(".") for name in names):
            raise InputError(f"{folder}: has other files in it. Choose a new or empty folder.")
        else:
            self._missed = self._begun()

    def recall(self, setting: Json) -> float | None:
        """How far that setting missed the aim, if it has been played."""
        return self._missed.get(_key(setting))

    def note(self, setting: Json, missed: float) -> None:
        """Keep one more result."""
        self._missed[_key(setting)] = missed
        with suppress(OSError):  # writing the file names the cause
            self._folder.mkdir(parents=True, exist_ok=True)
        content = json.dumps({"owner": self._owner, "missed": self._missed})
        write_atomically(self._folder / TRIALS, content.encode())

    def _finished(self, digest: str) -> dict[str, float]:
        notes = Manifest.load(self._folder).notes
        if notes.get("asked") != digest:
            raise InputError(
                f"{self._folder}: holds a different experiment. Choose another folder."
            )
        return {_key(trial): trial["missed"] for trial in notes["trials"]}

    def _begun(self) -> dict[str, float]:
        """A damaged file only means that its trials are played again."""
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            stored = json.loads(read_text(self._folder / TRIALS))
            if stored["owner"] == self._owner:
                return {key: float(missed) for key, missed in stored["missed"].items()}
        return {}


def forget(folder: Path) -> None:
    """Remove the trials' file, once the study is stored."""
    with suppress(OSError):
        (folder / TRIALS).unlink()


def _key(setting: Json) -> str:
    return json.dumps({name: v for name, v in setting.items() if name != "missed"}, default=str)
