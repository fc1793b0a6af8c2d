"""A Layout's boxes as arrays, with each run of bare wrappers folded into the box that it wraps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mantis_core.layout import Layout

Ints = NDArray[np.intp]
Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Units:
    """In document order. Unit 0 holds all the others, and is its own parent."""

    boxes: Ints
    """The innermost box of each unit."""
    of_box: Ints
    parents: Ints
    ends: Ints
    texts: list[str]
    chars: Ints
    link_chars: Ints
    images: Ints

    def below(self, values: NDArray[np.number]) -> NDArray[np.float64]:
        """Each unit's sum of `values` over itself and everything in it."""
        totals = np.zeros((len(values) + 1, *values.shape[1:]))
        np.cumsum(values, axis=0, out=totals[1:])
        return totals[self.ends] - totals[:-1]

    def above(self, values: NDArray[np.number]) -> NDArray[np.float64]:
        """Each unit's sum of `values` over itself and its ancestors."""
        return np.cumsum(values - np.bincount(self.ends, values, len(values) + 1)[:-1])


def units_of(layout: Layout) -> Units:
    count = len(layout.texts)
    chars = np.fromiter(map(len, layout.texts), np.intp, count)
    ends, parents, images, link_chars = np.array((layout.ends, layout.parents, layout.images, layout.link_chars))
    is_inner = np.ones(count, bool)
    is_inner[:-1] = (ends[:-1] != ends[1:]) | (parents[1:] != np.arange(count - 1)) | ((chars + images)[:-1] > 0)
    boxes = np.flatnonzero(is_inner)
    units_before = np.concatenate(((0,), np.cumsum(is_inner)))
    outermost = np.concatenate(((0,), boxes[:-1] + 1))
    return Units(
        boxes,
        units_before[:-1],
        units_before[np.maximum(parents[outermost], 0)],
        units_before[ends[boxes]],
        [layout.texts[box] for box in boxes.tolist()],
        chars[boxes],
        link_chars[boxes],
        images[boxes],
    )
