"""The walk that turns elements into blocks. It knows text, marks and spacing; rules handle everything else."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from mantis_core import look as L
from mantis_core import tree
from mantis_core.layout import Layout
from mantis_core.maths import Formula
from mantis_core.options import ExtractOptions
from mantis_core.page import Element, Page
from mantis_core.selectors import Locator
from mantis_core.structure.addresses import Addresses
from mantis_core.structure.flow import Flow, Style
from mantis_core.structure.grouping import group_blocks
from mantis_core.structure.notebook import Notebook
from mantis_core.tree import Math, Node, Run, Source

Handler = Callable[["Builder", Element, Flow, Style], bool]
"""Converts an element and returns True, or returns False to leave it to the next rule."""

_TAG_MARKS = {
    **dict.fromkeys(("b", "strong"), tree.STRONG),
    **dict.fromkeys(("i", "em", "cite", "dfn", "var"), tree.EMPHASIS),
    **dict.fromkeys(("s", "del", "strike"), tree.STRIKE),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), tree.CODE),
    "sup": tree.SUPERSCRIPT,
    "sub": tree.SUBSCRIPT,
}
_LOOK_MARKS = (
    (L.BOLD, tree.STRONG),
    (L.ITALIC, tree.EMPHASIS),
    (L.STRIKE, tree.STRIKE),
    (L.SUPERSCRIPT, tree.SUPERSCRIPT),
    (L.SUBSCRIPT, tree.SUBSCRIPT),
)
_RESTYLES = L.TEXT_STYLE | L.WHITE_SPACE
_MONOSPACE_LINES = L.BLOCK | L.MONOSPACE | L.KEEPS_SPACES
_ALWAYS_BLOCKS = frozenset(("p", "tr", "blockquote", "section", "article", "figcaption", "dd"))
_MAY_BE_STYLED_AS_BOXES = frozenset(("span", "a", "time", "label", "small"))


@dataclass(frozen=True, slots=True)
class Rules:
    """Tried in this order: class, ARIA role, tag."""

    by_class: tuple[tuple[re.Pattern[str], Handler], ...]
    by_role: dict[str, Handler]
    by_tag: dict[str, Handler]
    monospace_block: Handler


class Builder:
    def __init__(
        self,
        page: Page,
        layout: Layout,
        kept: dict[Element, int],
        locator: Locator,
        options: ExtractOptions,
        rules: Rules,
    ) -> None:
        self.page = page
        self.layout = layout
        self.looks = dict(kept)
        """Elements that are not here are skipped, so a rule may remove what it has dealt with."""
        self.options = options
        self.addresses = Addresses(page.base_url, page.url)
        self.notebook = Notebook(page.body)
        self._locator = locator
        self._rules = rules
        self._class_handlers: dict[str, list[Handler]] = {}
        self._numbers = dict(zip(layout.looks, range(len(layout.looks)), strict=True))

    def source_of(self, element: Element) -> Source:
        return Source(self._numbers.get(element, -1), self._locator.selector(element))

    def flow_in(self, element: Element, style: Style) -> Flow:
        """An element's content as a flow of its own, with its list items not yet grouped."""
        flow = Flow(element, self.source_of)
        self.add_children(element, flow, style)
        flow.end_paragraph()
        return flow

    def blocks_in(self, element: Element, style: Style) -> list[Node]:
        return group_blocks(self.flow_in(element, style).blocks, style.depth)

    def add_children(self, element: Element, flow: Flow, style: Style) -> None:
        looks = self.looks
        shows_text = not looks.get(element, 0) & L.MUTE
        if shows_text and (text := element.text):
            flow.text(text, style)
        touching = None
        for child in element:
            look = looks.get(child)
            if look is not None:
                if touching is not None and flow.last_character and self._are_boxes(touching, child, flow):
                    flow.space()
                self.add_element(child, look, flow, style)
                touching = child
            if text := child.tail:
                touching = None
                if shows_text:
                    flow.text(text, style)

    def add_element(self, element: Element, look: int, flow: Flow, style: Style) -> None:
        tag: str = element.tag  # type: ignore[assignment]
        if self.layout.formulas and (formula := self.layout.formulas.get(element)):
            if not look & L.MUTE:
                self.add_formula(formula, element, flow, style)
            return
        outer_style = style
        if look & _RESTYLES or tag in _TAG_MARKS:
            style = self.restyle(element, look, style)
        rules = self._rules
        if attributes := element.keys():
            if "class" in attributes:
                for by_class in self._handlers_for(element.get("class", "")):
                    if by_class(self, element, flow, style):
                        return
            by_role = rules.by_role.get(element.get("role", "")) if "role" in attributes else None
            if by_role and by_role(self, element, flow, style):
                return
        by_tag = rules.by_tag.get(tag)
        if by_tag and by_tag(self, element, flow, style):
            return
        is_listing = look & _MONOSPACE_LINES == _MONOSPACE_LINES
        if not (is_listing and rules.monospace_block(self, element, flow, outer_style)):
            self.add_plain(element, look, flow, style)

    def add_plain(self, element: Element, look: int, flow: Flow, style: Style) -> None:
        """Adds an element's content with no meaning but its spacing."""
        if look & L.BLOCK or (look & L.BOX and element.tag in _ALWAYS_BLOCKS):
            flow.end_paragraph()
            outer, flow.element = flow.element, element
            self.add_children(element, flow, style)
            flow.end_paragraph()
            flow.element = outer
        elif look & L.BOX and (len(element) or len(element.text or "") > 1) and element.tag not in _TAG_MARKS:
            # A box of one letter is a drop cap or a step of an animation, not a word.
            flow.space()
            self.add_children(element, flow, style)
            if not (element.tail or " ").startswith(tuple(".,;:!?)")):
                flow.space()
        else:
            self.add_children(element, flow, style)

    def add_formula(self, formula: Formula, element: Element, flow: Flow, style: Style) -> None:
        if formula.display:
            flow.add(Math(formula.tex, self.source_of(element)))
        else:
            flow.atom(Run(formula.tex, style.marks & ~tree.CODE, style.href, "math"))

    def restyle(self, element: Element, look: int, style: Style) -> Style:
        marks, href, keeps_lines, in_monospace, depth = style
        tag_mark = _TAG_MARKS.get(element.tag, 0)  # type: ignore[arg-type]
        marks |= tag_mark
        if look & L.WHITE_SPACE:
            keeps_lines = bool(look & L.KEEPS_LINES)
        if look & L.TEXT_STYLE:
            # The font that a site's sheet gives a whole block is design, not emphasis.
            if not look & L.BLOCK or self.page.is_fragment or "font" in element.get("style", ""):
                for bit, mark in _LOOK_MARKS:
                    if look & bit:
                        marks |= mark
                if look & L.NOT_BOLD and (tag_mark != tree.STRONG or "weight" in element.get("style", "")):
                    marks &= ~tree.STRONG
                if look & L.NOT_ITALIC and (tag_mark != tree.EMPHASIS or "font-style" in element.get("style", "")):
                    marks &= ~tree.EMPHASIS
            if look & L.MONOSPACE and look & L.BLOCK:
                in_monospace = True
            elif look & L.MONOSPACE and not in_monospace:
                marks |= tree.CODE
            elif look & L.PROPORTIONAL:
                in_monospace = False
        return Style(marks, href, keeps_lines, in_monospace, depth)

    def _handlers_for(self, classes: str) -> list[Handler]:
        handlers = self._class_handlers.get(classes)
        if handlers is None:
            handlers = [handler for pattern, handler in self._rules.by_class if pattern.search(classes)]
            self._class_handlers[classes] = handlers
        return handlers

    def _are_boxes(self, before: Element, after: Element, flow: Flow) -> bool:
        """Whether two touching elements are surely set apart by a style sheet that isn't here."""
        first = (after.text or "")[:1] if not len(after) else next(after.itertext(), "")[:1]
        last = flow.last_character
        if before.tag == "a" and after.tag == "a" and before.get("href") != after.get("href"):
            return last.isalnum() and first.isalnum() and last.isascii() and self.page.lacks_styles
        if not self.page.lacks_styles or before.tag not in _MAY_BE_STYLED_AS_BOXES or self.page.is_fragment:
            return False
        if after.tag not in _MAY_BE_STYLED_AS_BOXES or not (before.get("class") or after.get("class")):
            return False
        if next(before.iterancestors("code", "pre"), None) is not None or len(before.text or "  ") < 2:
            return False
        return (first.isupper() and not last.isupper() and last not in "(['\"“‘-/") or (
            last.isalnum() and first.isalnum() and last.isdigit() != first.isdigit()
        )
