"""Finished parts as Parquet files: a row for each game, and the tallies in the metadata."""

import io
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from timesim.errors import InputError
from timesim.formats.files import write_atomically
from timesim.lab.run.parts import UNIT, Part, squares_fit

MAX_PART_BYTES = 2**29  # once unpacked
_NAME = re.compile(r"([0-9]{1,4})_([0-9]{1,9})-([0-9]{1,9})\.parquet")
_METRIC = "metric:"


def write_part(folder: Path, owner: str, variant: int, start: int, part: Part) -> None:
    """`owner` is the fingerprint of the study, so that no other can take the part for its own."""
    players = range(part.scores.shape[1])
    columns = {
        "decisions": part.decisions,
        **{f"score_{p}": part.scores[:, p] for p in players},
        **{f"won_{p}": part.winners[:, p] for p in players},
        **{_METRIC + name: values for name, values in part.columns.items()},
    }
    if part.moves is not None:
        offsets = np.concatenate([[0], part.decisions.cumsum()]).astype(np.int32)
        columns["moves"] = pa.ListArray.from_arrays(offsets, part.moves)
    name = f"{variant}_{start}-{start + len(part)}.parquet"
    tallies = {key: sums.tolist() for key, sums in part.tallies.items()}
    notes = json.dumps({"owner": owner, "name": name, "tallies": tallies, "exact": True})
    buffer = io.BytesIO()
    table = pa.table(columns, metadata={"timesim": notes})
    pq.write_table(table, buffer, compression="zstd", write_page_checksum=True)
    write_atomically(folder / name, buffer.getvalue())


def read_parts(folder: Path, owner: str, players: list[int], games: int) -> list[list[Part]]:
    """For each variant, the longest unbroken run of sound parts from game 0."""
    names = [_NAME.fullmatch(path.name) for path in folder.glob("*.parquet")]
    found = sorted((int(m[1]), int(m[2]), int(m[3]), m[0]) for m in names if m)
    runs: list[dict[int, list[Part]]] = [{0: []} for _ in players]  # by where each run ends
    for variant, start, stop, name in found:
        if variant < len(runs) and start in runs[variant] and start < stop <= games:
            try:
                part = _read(folder / name, owner, players[variant], stop - start)
            except (OSError, ValueError, KeyError, TypeError, OverflowError, pa.ArrowException):
                continue  # damaged, so its games count as not played
            runs[variant][stop] = [*runs[variant][start], part]
    return [ends[max(ends)] for ends in runs]


def _read(path: Path, owner: str, players: int, games: int) -> Part:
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
    moves = None
    if "moves" in table.column_names:
        moves = table["moves"].combine_chunks().flatten().to_numpy()
    metrics = [name for name in table.column_names if name.startswith(_METRIC)]
    part = Part(
        np.stack([table[f"score_{p}"].to_numpy() for p in range(players)], axis=1),
        np.stack([table[f"won_{p}"].to_numpy() for p in range(players)], axis=1),
        table["decisions"].to_numpy(),
        moves,
        {name.removeprefix(_METRIC): table[name].to_numpy() for name in metrics},
        {key: np.array(sums, object) for key, sums in notes["tallies"].items()},
    )
    # The first release summed in 64 bits. What may have overflowed is measured again.
    largest = 2.0 * UNIT * np.abs(part.scores).max()
    sound = notes.get("exact") or squares_fit(largest, games)
    return part if sound else replace(part, columns={}, tallies={})
