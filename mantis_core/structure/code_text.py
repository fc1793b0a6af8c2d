"""The exact text of code, without the gutter and the buttons that a highlighter puts among its lines."""

import re
from collections.abc import Iterable

from mantis_core import look as L
from mantis_core.page import Element, text_of
from mantis_core.structure.flow import printable
from mantis_core.structure.toolbars import MAX_TOOLBAR_CHARS, NUMBERS, ClassRole, class_role

_LINE_TAGS = frozenset(("div", "p", "li", "tr", "pre"))
_SOURCE_LINE_END = re.compile(r"(?<![ \t])[ \t]*+\n[ \t\n]*")


def code_text(lines: Iterable[Element], looks: dict[Element, int], keeps_source_lines: bool = True) -> str:
    """Each element begins a line."""
    writer = _Lines(looks)
    for line in lines:
        if line.tag == "br":
            writer.write("\n")
        else:
            writer.add_line(line, keeps_source_lines or bool(looks.get(line, 0) & L.KEEPS_LINES))
    text = "".join(writer.parts).replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")
    if not text.replace("\n", "").isprintable():
        text = printable(text)
    content_end = len(text.rstrip())
    return text[: text.find("\n", content_end) if content_end else None].strip("\n")


class _Lines:
    """A line element ends its line unless a newline beside it already does."""

    def __init__(self, looks: dict[Element, int]) -> None:
        self.parts = ["\n"]
        self._looks = looks
        self._line_just_ended = False

    def write(self, text: str) -> None:
        self.parts.append(text)
        self._line_just_ended = False

    def add_line(self, element: Element, keeps_lines: bool) -> None:
        self._end_line()
        written = len(self.parts)
        self._add_content(element, keeps_lines)
        self._end_line(even_if_empty=len(self.parts) == written)

    def _end_line(self, even_if_empty: bool = False) -> None:
        if even_if_empty or self.parts[-1][-1] != "\n":
            self.parts.append("\n")
            self._line_just_ended = True

    def _add_content(self, element: Element, keeps_lines: bool) -> None:
        looks = self._looks
        shows_text = not looks.get(element, 0) & L.MUTE
        if (text := element.text) and shows_text:
            self._add_text(text, keeps_lines)
        for child in element[:]:
            if (look := looks.get(child)) is not None:
                self._add_element(child, look, keeps_lines)
            if (text := child.tail) and shows_text:
                self._add_text(text, keeps_lines)

    def _add_element(self, element: Element, look: int, keeps_lines: bool) -> None:
        tag, role = element.tag, class_role(element.get("class", ""))
        if (
            role is None
            and element.get("data-line") is not None
            and (len(element) or not (element.text or "").isdigit())
        ):
            role = ClassRole.LINE
        keeps_lines = keeps_lines or bool(look & L.KEEPS_LINES)
        if tag == "br":
            self.write("\n")
        elif role is ClassRole.BREAK:
            self.write("\n\n")
        elif tag == "button" or self._is_decoration(element, look, role):
            return
        elif (
            tag in _LINE_TAGS or (look & L.BLOCK and tag == "span") or (role is ClassRole.LINE and _ends_line(element))
        ):
            self.add_line(element, keeps_lines)
        else:
            self._add_content(element, keeps_lines)

    def _is_decoration(self, element: Element, look: int, role: ClassRole | None) -> bool:
        if role is ClassRole.TOOLBAR:
            return len(text_of(element)) <= MAX_TOOLBAR_CHARS and element.find(".//code") is None
        if role is ClassRole.GUTTER:
            is_the_code = element.tag == "code" and element.getnext() is None
            return not is_the_code and bool(NUMBERS.match(text_of(element)))
        if self.parts[-1][-1] != "\n" or not (element.text or "").strip()[:1].isdigit():
            return False
        is_marked = look & L.UNSELECTABLE or any(name.endswith("--line-number") for name in element.attrib)
        return bool(is_marked and NUMBERS.match(text_of(element)))

    def _add_text(self, text: str, keeps_lines: bool) -> None:
        if not keeps_lines:
            if self.parts[-1][-1] == "\n" and "\n" in text:
                text = text.lstrip(" \t\n")
            text = _SOURCE_LINE_END.sub(" ", text)
        elif self._line_just_ended:
            text = text.removeprefix("\n")
        if text:
            self.parts.append(text)
        self._line_just_ended = False


def _ends_line(line: Element) -> bool:
    """Whether nothing after an inline line element does that for it."""
    following = line.getnext()
    return not line.tail and (following is None or following.tag != "br")
