"""What a bot has learned, and its file: plain arrays in a zip, and never a pickle."""

import hashlib
import io
import json
import zipfile
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from timesim.bots.network import MOST_HIDDEN, MOST_INPUTS, MOST_WEIGHT, Network
from timesim.engine.batch import Array
from timesim.engine.contract import Json
from timesim.engine.parameters import Model, between
from timesim.errors import InputError, located
from timesim.formats.files import MAX_FILE_BYTES, FilePath, read_bytes, write_atomically

#: Format 2 adds the names of the outputs, which only an actor and a critic have.
FORMAT = 2
#: The judge's outputs: the lead yet to be gained, and by how much that is usually wrong.
GAIN, DOUBT = range(2)
_OUTPUTS = {"judge": 2, "proposer": 1}
_NO_BOT = "is not a saved bot, or is damaged."

Share = Annotated[float, Field(ge=0, le=1)]


class Trial(Model):
    """A point of the learning curve: a match against `greedy`, from every seat in turn."""

    trained: int  # games of self-play before it
    games: int
    win_rate: Share
    low: Share
    high: Share
    lead: float


class Record(Model):
    """What was learned, and how that went."""

    format: Annotated[int, between(1, FORMAT)] = 1
    game: str
    players: Annotated[int, between(1, 1000)]
    rules: Json = Field(default_factory=dict)  # those that differ from the printed ones
    seed: int = 0
    games: int = 0  # of self-play, with those behind the weights that it started from
    unit: Annotated[float, Field(gt=0, lt=2**62)] = 1.0  # points to one of the judge's outputs
    #: For an actor: how far it goes by trying its moves, and not by its own liking.
    foresight: Share = 0
    curve: list[Trial] = Field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Weights:
    """The judge rates positions. The proposer picks the moves that are worth judging."""

    record: Record
    judge: Network
    proposer: Network

    @classmethod
    def blank(cls, game: str, players: int) -> "Weights":
        """Those of a bot that goes by the scores alone."""
        return cls(Record(game=game, players=players), *map(Network.blank, _OUTPUTS.values()))

    @property
    def is_actor_critic(self) -> bool:
        return bool(self.proposer.outputs)

    def noting(self, **changes: object) -> "Weights":
        """The same weights, with other entries in their record."""
        return Weights(self.record.model_copy(update=changes), self.judge, self.proposer)

    def _arrays(self) -> dict[str, Array]:
        arrays = {}
        for part, network in zip(_OUTPUTS, (self.judge, self.proposer), strict=True):
            arrays[f"{part}_inputs"] = _as_array(list(network.names))
            arrays[f"{part}_shortcut"] = network.shortcut.astype("<i4", order="C")
            if network.outputs:
                arrays[f"{part}_outputs"] = _as_array(list(network.outputs))
            for number, layer in enumerate(network.layers):
                arrays[f"{part}_layer_{number}"] = layer.astype("<i4", order="C")
        return arrays

    @cached_property
    def digest(self) -> str:
        """A short name that is the same for weights that play alike."""
        content = b"".join(array.tobytes() for array in self._arrays().values())
        content += repr(self.record.foresight).encode() * self.is_actor_critic
        return hashlib.sha256(content + repr(self.record.unit).encode()).hexdigest()[:12]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Weights) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __reduce__(self) -> tuple[Any, ...]:
        networks = map(replace, (self.judge, self.proposer))  # without what they have cached
        return Weights, (self.record, *networks)

    def to_bytes(self) -> bytes:
        newer = {"foresight"} if self.record.format == 1 else set()
        record = self.record.model_dump(mode="json", exclude=newer)
        return pack({"record": _as_array(record), **self._arrays()})

    def save(self, path: FilePath) -> None:
        write_atomically(path, self.to_bytes())

    @classmethod
    def load(cls, path: FilePath) -> "Weights":
        with located(f"{path}: "):
            return cls.from_bytes(read_bytes(path))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Weights":
        try:
            arrays = unpack(data, MAX_FILE_BYTES * 4)
            record = json.loads(arrays["record"].tobytes())
            if (version := record["format"]) > FORMAT:
                raise InputError(
                    f"format: is {version}, but this Timesim reads up to {FORMAT}. Upgrade Timesim."
                )
            return cls(Record.read(record), *(_network(arrays, part) for part in _OUTPUTS))
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, IndexError, RecursionError):
            raise InputError(_NO_BOT) from None


def _as_array(data: object) -> Array:
    return np.frombuffer(json.dumps(data).encode(), np.uint8)


def _network(arrays: dict[str, Array], part: str) -> Network:
    """Raises `ValueError` unless the parts fit together, within the limits that keep sums exact."""
    names, shortcut = json.loads(arrays[f"{part}_inputs"].tobytes()), arrays[f"{part}_shortcut"]
    named = "proposer_outputs" in arrays
    outputs = json.loads(arrays[f"{part}_outputs"].tobytes()) if named else []
    count = sum(name.startswith(f"{part}_layer_") for name in arrays)
    layers = [arrays[f"{part}_layer_{number}"] for number in range(count)]
    sizes = [len(names), *map(len, layers)]
    if not (
        isinstance(names, list)
        and all(isinstance(name, str) for name in names + outputs)
        and len(names) <= MOST_INPUTS
        and max(sizes[1:-1], default=0) <= MOST_HIDDEN
        and shortcut.shape
        == (sizes[-1], len(names))
        == (len(outputs) if named else _OUTPUTS[part], len(names))
        and all(layer.shape[1:] == (size + 1,) for layer, size in zip(layers, sizes, strict=False))
        and all(each.dtype == "<i4" for each in (shortcut, *layers))
        and all(np.abs(each * 1.0).max(initial=0) <= MOST_WEIGHT for each in (shortcut, *layers))
    ):
        raise ValueError(part)
    return Network(tuple(names), tuple(layers), shortcut, tuple(outputs))


def pack(arrays: dict[str, Array], squeeze: bool = True) -> bytes:
    """An `.npz` file without dates in it, so that equal arrays give equal files."""
    buffer, how = io.BytesIO(), zipfile.ZIP_DEFLATED if squeeze else zipfile.ZIP_STORED
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in arrays.items():
            entry = io.BytesIO()
            np.save(entry, array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), entry.getvalue(), how)
    return buffer.getvalue()


def unpack(data: bytes, most_bytes: int) -> dict[str, Array]:
    """The arrays of an `.npz` file. Raises `ValueError` if it is none, or unfolds to too much."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > most_bytes:
                raise ValueError("too large")
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(
                    io.BytesIO(archive.read(name)), allow_pickle=False
                )
                for name in archive.namelist()
            }
    except Exception as error:  # a damaged zip or header fails in a dozen ways
        raise ValueError(str(error)) from None
