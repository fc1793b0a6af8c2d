"""Keeps Python's cycle collector out of a conversion."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """A conversion makes many objects and frees few. Each pass over them is wasted, and makes time grow faster than
    the input."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()
