"""Finished parts as Parquet files: a row for each game, and the tallies in the metadata."""

import hashlib
import io
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.formats.files import write_atomically
from timesim.lab.run.parts import UNIT, Part, squares_fit

MAX_PART_BYTES = 2**29  # once unpacked
_NAME = re.compile(r"([a-z0-9-]{1,80})_([0-9]{1,9})-([0-9]{1,9})\.parquet")
_METRIC = "metric:"


def write_part(folder: Path, owner: str, job: str, start: int, part: Part) -> None:
    """`owner` is the fingerprint of the study, so that no other can take the part for its own."""
    columns = {
        "decisions": part.decisions,
        **{f"score_{p}": part.scores[:, p] for p in range(part.players)},
        **{f"won_{p}": part.winners[:, p] for p in range(part.players)},
        **({} if part.cut_off is None else {"cut_off": part.cut_off}),
        **{_METRIC + name: values for name, values in part.columns.items()},
    }
    if part.moves is not None:
        offsets = np.concatenate([[0], part.decisions.cumsum()]).astype(np.int32)
        columns["moves"] = pa.ListArray.from_arrays(offsets, part.moves)
    name, table = f"{job}_{start}-{start + len(part)}.parquet", pa.table(columns)
    tallies = {key: sums.tolist() for key, sums in part.tallies.items()}
    notes = {"owner": owner, "name": name, "tallies": tallies, "exact": True}
    notes["checksum"] = _checksum(table, tallies)
    buffer = io.BytesIO()
    table = table.replace_schema_metadata({"timesim": json.dumps(notes)})
    pq.write_table(table, buffer, compression="zstd", write_page_checksum=True)
    write_atomically(folder / name, buffer.getvalue())


def _checksum(table: pa.Table, tallies: Json) -> str:
    """Of all that is read. Parquet's own leave out the names, the types and the tallies."""
    digest = hashlib.sha256(json.dumps([table.column_names, tallies]).encode())
    for name in table.column_names:
        column = table[name].combine_chunks()
        values = column.flatten() if name == "moves" else column
        digest.update(values.to_numpy(zero_copy_only=False).tobytes())
    return digest.hexdigest()


def read_parts(folder: Path, owner: str) -> tuple[dict[str, list[Part]], list[str]]:
    """By job, the longest unbroken run of sound parts from game 0; and the damaged files' names."""
    names = [_NAME.fullmatch(path.name) for path in folder.glob("*.parquet")]
    runs: dict[str, dict[int, list[Part]]] = {}  # by job, and by where each run ends
    damaged = []
    for job, start, stop, name in sorted((m[1], int(m[2]), int(m[3]), m[0]) for m in names if m):
        if start in (ends := runs.setdefault(job, {0: []})) and start < stop:
            try:
                ends[stop] = [*ends[start], _read(folder / name, owner, stop - start)]
            except (OSError, ValueError, KeyError, TypeError, OverflowError, pa.ArrowException):
                damaged.append((job, stop, name))  # so its games count as not played
    lacking = [name for job, stop, name in damaged if stop > max(runs[job])]
    return {job: ends[max(ends)] for job, ends in runs.items() if max(ends)}, lacking


def _read(path: Path, owner: str, games: int) -> Part:
    with pq.ParquetFile(path, page_checksum_verification=True) as file:
        about = file.metadata
        groups = map(about.row_group, range(about.num_row_groups))
        cells = sum(g.column(c).num_values for g in groups for c in range(about.num_columns))
        notes = json.loads(file.schema_arrow.metadata[b"timesim"])
        plain = all(
            pa.types.is_primitive(field.type.value_type if field.name == "moves" else field.type)
            for field in file.schema_arrow
        )
        if (notes["owner"], notes["name"], about.num_rows) != (owner, path.name, games):
            raise InputError("is not this part")
        if not plain or 8 * cells > MAX_PART_BYTES:
            raise InputError("is too large")
        table = file.read(use_threads=False)
    names = table.column_names
    if "checksum" in notes and notes["checksum"] != _checksum(table, notes["tallies"]):
        raise InputError("is damaged")
    players = range(sum(name.startswith("score_") for name in names))
    part = Part(
        np.stack([table[f"score_{p}"].to_numpy() for p in players], axis=1),
        np.stack([table[f"won_{p}"].to_numpy() for p in players], axis=1),
        table["decisions"].to_numpy(),
        table["moves"].combine_chunks().flatten().to_numpy() if "moves" in names else None,
        {n.removeprefix(_METRIC): table[n].to_numpy() for n in names if n.startswith(_METRIC)},
        {key: np.array(sums, object) for key, sums in notes["tallies"].items()},
        table["cut_off"].to_numpy() if "cut_off" in names else None,
    )
    # The first release summed in 64 bits. What may have overflowed is measured again.
    largest = 2.0 * UNIT * np.abs(part.scores).max()
    sound = notes.get("exact") or squares_fit(largest, games)
    return part if sound else replace(part, columns={}, tallies={})
