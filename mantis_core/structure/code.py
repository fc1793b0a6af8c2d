"""Code blocks, ready to run: exact lines, and nothing of the gutter or the toolbar."""

import re

from mantis_core import look as L
from mantis_core.page import Element, text_of
from mantis_core.structure.builder import Builder
from mantis_core.structure.flow import Flow, Style, printable
from mantis_core.structure.languages import language_of
from mantis_core.tree import Code

EDITOR_CLASS = re.compile(r"(?:^|\s)(?:cm-content|CodeMirror-code|ql-code-block-container|ace_text-layer)(?:$|\s)")
_GUTTER_CLASS = re.compile(
    r"gutter|line-?n(?:o|os|um|umber|umbers|r)(?:-rows|div)?(?:$|[\s_])|linenumber|blob-num|ln-numbers"
    r"|(?:^|\s)(?:ln|lnt|gl)(?:$|\s)",
    re.IGNORECASE,
)
_TOOLBAR_CLASS = re.compile(r"copy-?(?:button|btn|code)|toolbar|clipboard-(?:button|btn)", re.IGNORECASE)
_LINE_CLASS = re.compile(r"(?:^|\s)(?:line|code-line|token-line|cm-line|highlight-line)(?:$|\s)")
_NUMBERS = re.compile(r"[\d\s.:|]*\Z")
_LINE_TAGS = frozenset(("div", "p", "li", "tr", "pre"))
_MAX_TOOLBAR_CHARS = 60


def code_block(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    add_code(builder, element, _code_holders(builder, element), flow)
    return True


def code_element(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    """A `<code>` that is laid out as lines is a block, even with no `<pre>` around it."""
    look = builder.looks[element]
    if look & (L.BLOCK | L.KEEPS_SPACES) or (len(element) and element.find("br") is not None):
        lines = _Lines(builder, keeps_source_lines=bool(look & (L.BLOCK | L.KEEPS_LINES)))
        lines.add_content(element)
        if look & L.BLOCK or "\n" in lines.text().strip():
            flow.add(Code(lines.text(), language_of(element), builder.source_of(element)))
            return True
    return False


def code_table(builder: Builder, table: Element, rows: list[list[Element]], flow: Flow) -> bool:
    """A table whose first column holds only line numbers is a code block."""
    if not rows or any(len(row) != 2 or not _NUMBERS.match(text_of(row[0])) for row in rows):
        return False
    number_cell, code_cell = rows[0]
    beside_pre = len(rows) == 1 and code_cell.find(".//pre") is not None and bool(text_of(number_cell))
    if not beside_pre and not _GUTTER_CLASS.search(number_cell.get("class", "")):
        return False
    listing = code_cell.find(".//pre") if len(rows) == 1 else None
    add_code(builder, table if listing is None else listing, [row[1] for row in rows], flow)
    return True


def add_code(builder: Builder, element: Element, holders: list[Element], flow: Flow) -> None:
    lines = _Lines(builder, keeps_source_lines=True)
    for holder in holders:
        lines.add_line(holder)
    text = lines.text()
    if text.strip() or (builder.page.is_fragment and not element.keys()):
        flow.add(Code(text, language_of(element), builder.source_of(element)))


def _code_holders(builder: Builder, block: Element) -> list[Element]:
    """The block itself, or only its `<code>` where the rest is a toolbar of a few words."""
    if block.find("div") is None or (block.text or "").strip():
        return [block]
    inner = [e for e in block.iter("code", "div") if e.tag == "code" or EDITOR_CLASS.search(e.get("class", ""))]
    inner = [element for element in inner if element in builder.looks]
    if len(inner) == 1 and len(text_of(block)) - len(text_of(inner[0])) <= _MAX_TOOLBAR_CHARS:
        return inner
    return [block]


class _Lines:
    """The text of code. A line element ends its line unless a newline beside it already does."""

    def __init__(self, builder: Builder, keeps_source_lines: bool) -> None:
        self._looks = builder.looks
        self._keeps_source_lines = keeps_source_lines
        self._parts: list[str] = []
        self._at_line_start = True
        self._line_just_ended = False

    def text(self) -> str:
        text = "".join(self._parts).replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")
        return printable(text).strip("\n")

    def add_line(self, element: Element) -> None:
        self._end_line()
        written = len(self._parts)
        self.add_content(element)
        if len(self._parts) == written:
            self._write("\n")
        self._end_line()

    def add_content(self, element: Element) -> None:
        shows_text = not self._looks.get(element, 0) & L.MUTE
        if element.text and shows_text:
            self._add_text(element.text)
        for child in element:
            if child in self._looks:
                self._add_element(child)
            if child.tail and shows_text:
                self._add_text(child.tail)

    def _add_element(self, element: Element) -> None:
        tag, look, classes = element.tag, self._looks[element], element.get("class", "")
        if tag == "br":
            self._write("\n")
        elif (
            tag == "button"
            or (look & L.UNSELECTABLE and _NUMBERS.match(text_of(element)) and text_of(element))
            or len(classes) > 1
            and _is_decoration(element, classes)
        ):
            return
        elif tag in _LINE_TAGS or (look & L.BLOCK and tag == "span") or self._is_line(element, classes):
            self.add_line(element)
        else:
            self.add_content(element)

    def _is_line(self, element: Element, classes: str) -> bool:
        return "line" in classes and not element.tail and bool(_LINE_CLASS.search(classes))

    def _add_text(self, text: str) -> None:
        if not self._keeps_source_lines:
            text = text.replace("\n", "" if self._at_line_start else " ")
        elif self._line_just_ended:
            text = text.removeprefix("\n")
        if text:
            self._write(text)
        self._line_just_ended = False

    def _write(self, text: str) -> None:
        self._parts.append(text)
        self._at_line_start = text[-1] == "\n"
        self._line_just_ended = False

    def _end_line(self) -> None:
        if not self._at_line_start:
            self._write("\n")
            self._line_just_ended = True


def _is_decoration(element: Element, classes: str) -> bool:
    if _GUTTER_CLASS.search(classes):
        return bool(_NUMBERS.match(text_of(element))) and element.tag != "code"
    return bool(_TOOLBAR_CLASS.search(classes)) and len(text_of(element)) <= _MAX_TOOLBAR_CHARS
