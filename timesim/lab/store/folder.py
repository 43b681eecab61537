"""A study's folder: what was asked, the games as they finish, and at the end the tables.

Every file is written whole and depends on the study alone, so a run may be killed at any moment,
and two runs of one study may share a folder.
"""

import io
import os
import secrets
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pandas as pd

from timesim.errors import InputError, located, shown
from timesim.formats.delimited import csv_line
from timesim.formats.files import remove_stale_drafts, write_atomically
from timesim.lab.run.parts import Part
from timesim.lab.store import parquet
from timesim.lab.store.manifest import MANIFEST, TELLING, Manifest
from timesim.language.english import joined

REPORT, PARTS, WEIGHTS = "report.html", "parts", "weights"
MAX_CSV_ROWS = 200_000


class Folder:
    """Nothing is read or written until `load` or `claim`."""

    manifest: Manifest

    def __init__(self, path: object) -> None:
        if not isinstance(path, str | os.PathLike) or "\0" in str(path):
            raise InputError(f"{shown(path)} is not a folder's name.")
        self.path = Path(os.path.expanduser(path))
        self.report, self.weights = self.path / REPORT, self.path / WEIGHTS

    @property
    def is_begun(self) -> bool:
        return os.path.isfile(self.path / MANIFEST)

    def load(self) -> Manifest:
        self.manifest = Manifest.load(self.path)
        return self.manifest

    def claim(self, wanted: Manifest) -> None:
        """Make the folder this study's, or refuse it untouched."""
        with self._writing():
            names = [each.name for each in self.path.iterdir()] if self.path.exists() else []
            if MANIFEST not in names:
                if any(not name.startswith((".", "earlier-")) for name in names):
                    raise InputError(
                        f"{self.path}: has other files in it. Choose a new or empty folder."
                    )
                content = wanted.content()
                self.path.mkdir(parents=True, exist_ok=True)
                _create(self.path / MANIFEST, content)
            found, wanted = self.load(), Manifest.model_validate_json(wanted.content())
            if (found.study, found.game) == (wanted.study, wanted.game):
                edited = [
                    name
                    for name, edition in wanted.editions.items()
                    if found.editions.get(name, edition) != edition
                ]
                if edited:
                    return self.start_again(wanted, f"before {joined(edited)} was edited")
                if found.format == 1 and found.study == "audit":
                    return self.start_again(wanted, "by an earlier Timesim, with other checks")
            with located(f"{self.path / MANIFEST}: "):
                unlike = found.differences(wanted)
            if unlike:
                raise InputError(
                    f"{self.path}: holds a different experiment, with other {joined(unlike)}. "
                    "Choose another folder."
                )
            told = wanted.model_dump(include=TELLING)
            told["caveats"] = list(dict.fromkeys([*wanted.caveats, *found.caveats]))
            self.update(found.model_copy(update=told))
            return (self.path / PARTS).mkdir(exist_ok=True)

    def update(self, manifest: Manifest) -> None:
        if manifest != self.manifest:
            write_atomically(self.path / MANIFEST, manifest.content())
            self.manifest = manifest

    def start_again(self, manifest: Manifest, when: str) -> None:
        """Games of different rules or bots must not mix. The earlier ones move to a subfolder."""
        aside = next(path for n in count(1) if not (path := self.path / f"earlier-{n}").exists())
        with self._writing():
            if any(self.path.glob(f"{PARTS}/*")):
                aside.mkdir()
                write_atomically(aside / MANIFEST, (self.path / MANIFEST).read_bytes())
                tables = [path.stem for path in self.path.glob("*.parquet")]
                names = [f"{name}.{kind}" for name in tables for kind in ("parquet", "csv")]
                for name in (PARTS, WEIGHTS, REPORT, *names):
                    if (self.path / name).exists():
                        (self.path / name).rename(aside / name)
                print(
                    f"{self.path} was begun {when}. "
                    f"All games are played again, and the earlier ones are kept in {aside}.",
                    file=sys.stderr,
                )
            (self.path / PARTS).mkdir(exist_ok=True)
            self.update(manifest)

    def parts(self) -> tuple[dict[str, list[Part]], list[str]]:
        """By job, the games that it holds; and the names of the files that are damaged."""
        return parquet.read_parts(self.path / PARTS, self.manifest.fingerprint())

    def keep(self, job: str, start: int, part: Part) -> None:
        parquet.write_part(self.path / PARTS, self.manifest.fingerprint(), job, start, part)

    def publish(self, tables: Mapping[str, pd.DataFrame]) -> None:
        """Write the tables, by their files' names."""
        for name, table in tables.items():
            flat, buffer = table.reset_index(), io.BytesIO()
            flat.to_parquet(buffer, index=False)
            write_atomically(self.path / f"{name}.parquet", buffer.getvalue())
            if len(flat) <= MAX_CSV_ROWS:
                write_atomically(self.path / f"{name}.csv", as_csv(flat))
        for place in (self.path, self.path / PARTS):
            remove_stale_drafts(place)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = error.strerror or error
            raise InputError(f"{self.path}: cannot hold a study: {cause}.") from None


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


def as_csv(table: pd.DataFrame) -> bytes:
    """For a spreadsheet, where each text must stay one cell and never become a formula."""
    cells = table.astype(object).where(table.notna(), None)
    rows = cells.itertuples(index=False, name=None)
    text = csv_line(table.columns) + "".join(map(csv_line, rows))
    return text.encode("ascii" if text.isascii() else "utf-8-sig")  # the mark is for Excel
