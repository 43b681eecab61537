"""A course of training as far as it has come, on disk. It holds all that the next round needs."""

from dataclasses import fields
from pathlib import Path
from typing import NamedTuple

import numpy as np

from timesim.bots.weights import Weights, pack, unpack
from timesim.engine.batch import Array
from timesim.errors import InputError
from timesim.formats.files import write_atomically
from timesim.learn.descent import FloatNetwork
from timesim.learn.learner import Learner
from timesim.learn.self_play import Experience

_MOST_BYTES = 2**32


class Stage(NamedTuple):
    rounds: int  # that are done
    weights: Weights
    learner: Learner | None  # none before the first games, and none for an actor


def save(path: Path, stage: Stage) -> None:
    arrays = {
        "rounds": np.array(stage.rounds),
        "weights": np.frombuffer(stage.weights.to_bytes(), np.uint8),
    }
    for name in ("judge", "proposer", "memory"):
        if part := getattr(stage.learner, name, None):
            arrays |= {f"{name} {key}": np.asarray(value) for key, value in vars(part).items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, pack(arrays, squeeze=False))


def load(path: Path) -> Stage | None:
    """None if there is no such file, or it is damaged."""
    try:
        arrays = unpack(path.read_bytes(), _MOST_BYTES)
        weights = Weights.from_bytes(arrays["weights"].tobytes())
        if "judge weights" not in arrays:
            return Stage(int(arrays["rounds"]), weights, None)
        memory = Experience(*(arrays[f"memory {each.name}"] for each in fields(Experience)))
        proposer = _network(arrays, "proposer") if "proposer weights" in arrays else None
        learner = Learner(_network(arrays, "judge"), proposer, weights.record.unit, memory)
        return Stage(int(arrays["rounds"]), weights, learner)
    except (OSError, ValueError, KeyError, InputError):
        return None


def _network(arrays: dict[str, Array], name: str) -> FloatNetwork:
    names, sizes, *numbers, steps = (arrays[f"{name} {each.name}"] for each in fields(FloatNetwork))
    mean, spread, weights, anchor, moments = numbers
    shape = tuple(names.tolist()), tuple(sizes.tolist())
    return FloatNetwork(*shape, mean, spread, weights, anchor, moments, int(steps))
