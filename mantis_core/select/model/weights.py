"""The trained model's file: plain arrays in NumPy's archive format, with nothing pickled."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import count
from typing import BinaryIO

import numpy as np

from mantis_core.select.model.tokens import FIELDS
from mantis_core.select.model.units import Floats


@dataclass(frozen=True, slots=True)
class Model:
    weights: dict[str, Floats]
    vocabularies: list[dict[bytes, int]]


@cache
def trained_model() -> Model:
    with files("mantis_resources").joinpath("model.npz").open("rb") as file, np.load(file) as archive:
        arrays = dict(archive)
    words = [arrays.pop(f"{field}_words").tobytes().split(b"\0") for field in FIELDS]
    return Model(
        {name: array.astype(np.float32) for name, array in arrays.items()},
        [dict(zip(listed, count(1))) for listed in words],
    )


def write_model(model: Model, file: BinaryIO) -> None:
    arrays: dict[str, np.ndarray] = {name: array.astype(np.float16) for name, array in model.weights.items()}
    for field, vocabulary in zip(FIELDS, model.vocabularies, strict=True):
        arrays[f"{field}_words"] = np.frombuffer(b"\0".join(vocabulary), np.uint8)
    np.savez(file, allow_pickle=False, **arrays)
