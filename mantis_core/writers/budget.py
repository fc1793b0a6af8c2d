"""Chooses the blocks that fit in a number of characters."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace

from mantis_core.options import MarkdownOptions
from mantis_core.tree import Code, Figure, Footnote, Heading, List, Node, Paragraph, Quote, Run, Table, plain_text
from mantis_core.writers.markdown_blocks import write_blocks

TRUNCATED = "[truncated]"
_GAP = len("\n\n")
_SENTENCE_END = re.compile(r"[.!?…][\"'”’)]*(?=\s|\Z)|[。！？\n]")
_WORD_END = re.compile(r"\S(?=\s|\Z)")
_CHARACTER = re.compile(r"\S")
_TITLE, _HEADING, _LEAD, _REST, _PICTURE = range(5)

Fits = Callable[[Node], bool]


def fit(nodes: list[Node], room: int, options: MarkdownOptions) -> list[Node]:
    """The blocks to print, in document order. Only one that is larger than the whole room is split."""

    def size(node: Node) -> int:
        return len(write_blocks([node], options).text)

    is_outline = options.budget == "outline"
    ranks = _ranks(nodes) if is_outline else [_REST] * len(nodes)
    chosen: dict[int, Node] = {}
    left = room + _GAP
    oversized: list[int] = []
    for index in sorted(range(len(nodes)), key=ranks.__getitem__):
        if oversized and ranks[index] > ranks[oversized[0]]:
            break
        needed = size(nodes[index])
        if needed + _GAP <= left or not needed:
            chosen[index] = nodes[index]
            left -= needed and needed + _GAP
            continue
        if needed > room or not chosen:
            oversized.append(index)
        if not is_outline or ranks[index] == _REST:
            break
    share = left // max(1, len(oversized)) - _GAP
    for index in oversized:
        if part := _start_of(nodes[index], lambda node: size(node) <= share, share):
            chosen[index] = part
    return [chosen[index] for index in sorted(chosen)]


def _ranks(nodes: list[Node]) -> list[int]:
    ranks: list[int] = []
    has_lead = False
    for node in nodes:
        first = node.children[0] if isinstance(node, Figure) else node
        if isinstance(node, Heading):
            ranks.append(_HEADING if ranks else _TITLE)
            has_lead = False
        elif not node.source.selector:
            ranks.append(_HEADING)
        elif isinstance(first, Paragraph) and not plain_text(first.runs):
            ranks.append(_PICTURE)
        else:
            ranks.append(_REST if has_lead else _LEAD)
            has_lead = True
    return ranks


def _longest(count: int, start: Callable[[int], Node], fits: Fits) -> int:
    """How many of `count` parts fit, where `start(n)` is the block with its first n parts."""
    return bisect_right(range(1, count + 1), False, key=lambda parts: not fits(start(parts)))


def _start_of(node: Node, fits: Fits, room: int) -> Node | None:
    """As much of a block as fits: whole items, rows, lines or sentences."""
    if isinstance(node, Paragraph | Heading):
        return _start_of_prose(node, fits, room)
    if isinstance(node, Code):
        lines = node.text[: max(room, 0) + 1].split("\n")
        count = _longest(len(lines), lambda n: replace(node, text="\n".join(lines[:n])), fits)
        return replace(node, text="\n".join(lines[:count])) if count else None
    if isinstance(node, Table):
        count = _longest(min(len(node.rows), room), lambda n: replace(node, rows=node.rows[:n]), fits)
        return replace(node, rows=node.rows[:count]) if count else None
    if isinstance(node, List):
        items = node.children
        count = _longest(min(len(items), room), lambda n: replace(node, children=items[:n]), fits)
        if count:
            return replace(node, children=items[:count])
        return _start_within(
            items[0].children, lambda c: replace(node, children=[replace(items[0], children=c)]), fits, room
        )
    if isinstance(node, Quote | Figure | Footnote):
        return _start_within(node.children, lambda children: replace(node, children=children), fits, room)
    return None


def _start_within(children: list[Node], wrap: Callable[[list[Node]], Node], fits: Fits, room: int) -> Node | None:
    count = _longest(min(len(children), room), lambda n: wrap(children[:n]), fits)
    kept = children[:count]
    if count < len(children) and (part := _start_of(children[count], lambda node: fits(wrap([*kept, node])), room)):
        kept.append(part)
    return wrap(kept) if kept else None


def _start_of_prose(node: Paragraph | Heading, fits: Fits, room: int) -> Node | None:
    text = "".join(run.text for run in node.runs)
    for boundary in (_SENTENCE_END, _WORD_END, _CHARACTER):
        ends = [found.end() for found in boundary.finditer(text, 0, max(room, 0) + 1) if found.end() <= room]
        count = _longest(len(ends), lambda n, ends=ends: replace(node, runs=_cut(node.runs, ends[n - 1])), fits)  # type: ignore[misc]
        if count:
            return replace(node, runs=_cut(node.runs, ends[count - 1]))
    return None


def _cut(runs: list[Run], length: int) -> list[Run]:
    kept = []
    for run in runs:
        if len(run.text) > length:
            if run.kind == "text" and length:
                kept.append(replace(run, text=run.text[:length]))
            break
        kept.append(run)
        length -= len(run.text)
    return kept
