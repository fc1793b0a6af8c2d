"""A decision to leave part of a page out."""

from typing import NamedTuple

from mantis_core.page import Element


class Removal(NamedTuple):
    element: Element
    reason: str
    kind: str
    score: float | None = None
    only_own_text: bool = False
    """The boxes below it have fates of their own."""
    excerpt: str | None = None
