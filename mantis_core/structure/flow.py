"""A flow gathers text into paragraphs, with the spaces and breaks that a browser would show."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from mantis_core.page import Element
from mantis_core.tree import Item, Node, Paragraph, Run, Source

# Joiners and direction marks stay: they are part of the spelling. Tag characters stay only in a flag emoji.
_UNPRINTED = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u200b\u2060\ufeff]+"
    "|(?<![\U0001f3f4\U000e0000-\U000e007f])[\U000e0000-\U000e007f]+"
)


class Style(NamedTuple):
    """What an element's text inherits."""

    marks: int = 0
    href: str | None = None
    keeps_lines: bool = False
    in_monospace: bool = False
    """A whole block is set in a fixed-width font, which then doesn't signal code."""
    depth: int = 0
    """Levels of Markdown containers around it."""


PLAIN = Style()


@dataclass(slots=True)
class Entry:
    """A list item that is not yet in a list: only its neighbours show where it belongs."""

    item: Item
    level: int | None = None
    ordered: bool = False
    number: int | None = None
    owner: Element | None = None
    """The list element that it stood in."""
    joins_neighbours: bool = False
    """Its producer writes one list as many."""


def printable(text: str) -> str:
    return text if text.isprintable() else _UNPRINTED.sub("", text)


class Flow:
    def __init__(self, element: Element, source_of: Callable[[Element], Source]) -> None:
        self.blocks: list[Node | Entry] = []
        self.element = element
        """The block element whose text is being gathered."""
        self.checked: bool | None = None
        self._source_of = source_of
        self._runs: list[Run] = []
        self._parts: list[str] = []
        self._marks = 0
        self._href: str | None = None
        self._space = False
        self._break = False
        self._started = False

    @property
    def is_empty(self) -> bool:
        return not self._started and not self.blocks

    @property
    def last_character(self) -> str:
        """The character that the next text would touch, if any."""
        return self._parts[-1][-1] if self._parts and not self._space and not self._break else ""

    def text(self, text: str, style: Style) -> None:
        if style.keeps_lines and "\n" in text:
            for number, line in enumerate(text.split("\n")):
                if number:
                    self.line_break()
                self.text(line, style)
            return
        words = " ".join(text.split())
        if not words.isprintable():
            text = printable(text)
            words = " ".join(text.split())
        if not words:
            self._space = self._space or bool(text)
            return
        marks, href = style.marks, style.href
        if self._started:
            self._separate(marks, href, text[0].isspace())
        self._started = True
        self._write(words, marks, href)
        self._space = text[-1].isspace()

    def atom(self, run: Run) -> None:
        """Adds an image, a formula or a footnote reference."""
        if self._started:
            self._separate(run.marks, run.href, False)
        self._started = True
        self._end_run()
        self._runs.append(run)
        self._marks, self._href, self._space = run.marks, run.href, False

    def space(self) -> None:
        self._space = True

    def line_break(self) -> None:
        """One break ends a line, and a second one the paragraph."""
        if self._break:
            self.end_paragraph()
        else:
            self._break = self._started

    def add(self, block: Node | Entry) -> None:
        self.end_paragraph()
        self.blocks.append(block)

    def end_paragraph(self) -> None:
        if self._started:
            self._end_run()
            self.blocks.append(Paragraph(self._runs, self._source_of(self.element)))
            self._runs = []
            self._started = self._break = False

    def _separate(self, marks: int, href: str | None, leading_space: bool) -> None:
        # A space or a break takes only what its two neighbours share, so no mark ever starts or ends with one.
        shared_href = href if href == self._href else None
        if self._break:
            self._break = False
            self._end_run()
            self._runs.append(Run("\n", marks & self._marks, shared_href, "break"))
        elif self._space or leading_space:
            self._write(" ", marks & self._marks, shared_href)

    def _write(self, text: str, marks: int, href: str | None) -> None:
        if marks != self._marks or href != self._href:
            self._end_run()
            self._marks, self._href = marks, href
        self._parts.append(text)

    def _end_run(self) -> None:
        if self._parts:
            self._runs.append(Run("".join(self._parts), self._marks, self._href))
            self._parts = []
