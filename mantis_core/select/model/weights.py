"""The trained model's file: plain arrays in NumPy's archive format, with nothing pickled."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import BinaryIO

import numpy as np

from mantis_core.select.model.tokens import FIELDS
from mantis_core.select.model.units import Floats
from mantis_core.select.model.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class Model:
    weights: dict[str, Floats]
    vocabularies: list[Vocabulary]


@cache
def trained_model() -> Model:
    with files("mantis_resources").joinpath("model.npz").open("rb") as file, np.load(file) as archive:
        arrays = dict(archive)
    vocabularies = [Vocabulary(arrays.pop(f"{field}_words").tobytes()) for field in FIELDS]
    return Model({name: array.astype(np.float32) for name, array in arrays.items()}, vocabularies)


def write_model(model: Model, file: BinaryIO) -> None:
    arrays: dict[str, np.ndarray] = {name: array.astype(np.float16) for name, array in model.weights.items()}
    for field, vocabulary in zip(FIELDS, model.vocabularies, strict=True):
        arrays[f"{field}_words"] = np.frombuffer(vocabulary.words, np.uint8)
    np.savez(file, allow_pickle=False, **arrays)
