"""Nests the marks and links that neighbouring runs share, for the writers that need a tree of them."""

from collections.abc import Iterator
from typing import NamedTuple

from mantis_core import tree
from mantis_core.tree import Run

LINK = 1 << 6
_OUTERMOST_FIRST = (tree.SUPERSCRIPT, tree.SUBSCRIPT, LINK, tree.STRIKE, tree.STRONG, tree.EMPHASIS)
MARK_TAGS = {
    tree.STRONG: "strong",
    tree.EMPHASIS: "em",
    tree.STRIKE: "del",
    tree.SUPERSCRIPT: "sup",
    tree.SUBSCRIPT: "sub",
}


class Group(NamedTuple):
    mark: int
    """One mark, or LINK; 0 for a single run with nothing left to open but `CODE`."""
    runs: list[Run]


def groups(runs: list[Run], opened: int) -> Iterator[Group]:
    """Cuts runs into stretches, each under the one unopened mark that reaches furthest."""
    start = 0
    while start < len(runs):
        first = runs[start]
        unopened = (first.marks & ~tree.CODE | (LINK if first.href is not None else 0)) & ~opened
        best, best_end = 0, start
        for mark in _OUTERMOST_FIRST if unopened else ():
            if unopened & mark:
                end = start + 1
                while end < len(runs) and (runs[end].href == first.href if mark == LINK else runs[end].marks & mark):
                    end += 1
                if end > best_end:
                    best, best_end = mark, end
        end = max(best_end, start + 1)
        yield Group(best, runs[start:end])
        start = end
