"""Lists, whether they are made of list elements, levels, sibling lists or Word's paragraphs."""

import re

from mantis_core import look as L
from mantis_core.page import Element, text_of
from mantis_core.structure.builder import Builder
from mantis_core.structure.flow import Entry, Flow, Style
from mantis_core.structure.grouping import MAX_DEPTH, group_blocks
from mantis_core.tree import Item, Node, Paragraph

_LEVEL_ATTRIBUTES = ("aria-level", "data-aria-level")
_INDENT_ATTRIBUTES = ("data-stringify-indent", "data-indent")
_INDENT_CLASS = re.compile(r"(?:ql-indent-|lst-kix_\w+-)(\d)\b")
_WORD_LEVEL = re.compile(r"mso-list:\s*l\d+\s+level(\d)", re.IGNORECASE)
_WORD_NUMBER = re.compile(r"\(?(?:\d+\.)*(\d{1,9})[.)]?\Z|\(?[a-z]{1,5}[.)]\Z", re.IGNORECASE)
_TYPED_MARKER = re.compile(r"(\S{1,8})\s+")
_NUMBER = re.compile(r"\s*(\d{1,9})\s*\Z", re.ASCII)
_TASK_STATES = {"checked": True, "unchecked": False, "true": True, "false": False}


def list_(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    blocks = builder.flow_in(element, style).blocks
    own = [block for block in blocks if isinstance(block, Entry) and block.owner is None]
    level = _stated_level(element)
    # Notion and others give each item a list of its own.
    is_piece = len(own) == 1 and bool(element.get("class"))
    number = _number(element.get("start"))
    for entry in own:
        entry.owner = element
        entry.ordered = element.tag == "ol" and entry.ordered
        entry.level = level if entry.level is None else entry.level
        entry.joins_neighbours = is_piece or entry.level is not None
        if entry is own[0] and entry.number is None:
            entry.number = number if number is not None or entry.joins_neighbours else 1
    latest: Entry | None = None
    for block in blocks:
        if isinstance(block, Entry):
            if block.owner is not element and not block.joins_neighbours:
                # A list directly inside a list belongs to the item before it.
                block.level = (block.level or 0) + 1
            latest = block
        elif latest:
            latest.item.children.append(block)
            continue
        flow.add(block)
    return True


def aria_list(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    return element.tag not in ("ul", "ol") and list_(builder, element, flow, style)


def item(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    if style.depth + 2 > MAX_DEPTH:
        builder.add_plain(element, L.BLOCK, flow, style)
        return True
    inner = builder.flow_in(element, style._replace(depth=style.depth + 2))
    blocks = inner.blocks
    # lxml leaves an item inside an unclosed one, where a browser would begin the next item.
    siblings = [block for block in blocks if isinstance(block, Entry) and block.owner is None]
    if siblings and element.tag == "li" and element.find("li") is None:
        blocks = [block for block in blocks if not isinstance(block, Entry) or block.owner is not None]
    else:
        siblings = []
    children = group_blocks(blocks, style.depth + 2)
    if children or is_deliberately_empty(builder, element):
        made = Item(children, builder.source_of(element), inner.checked)
        entry = Entry(made, ordered=True)
        if element.keys():
            _read_item_attributes(element, entry)
        parent = element.getparent()
        entry.ordered = entry.ordered and parent is not None and parent.tag not in ("body", "div")
        flow.add(entry)
    for sibling in siblings:
        flow.add(sibling)
    return True


def _read_item_attributes(element: Element, entry: Entry) -> None:
    kind = element.get("data-list", "")
    entry.ordered = kind in ("", "ordered")
    entry.level = _stated_level(element)
    entry.number = _number(element.get("value"))
    state = kind or element.get("aria-checked") or element.get("data-checked") or ""
    entry.item.checked = _TASK_STATES.get(state, entry.item.checked)


def is_deliberately_empty(builder: Builder, element: Element) -> bool:
    """A bare empty element in a fragment is what its author wrote. On a whole page it is a slot for a script."""
    return builder.page.is_fragment and not element.keys() and not len(element) and "\xa0" not in (element.text or "")


def checkbox(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    if element.tag != "input":
        if element.tag == "li" or text_of(element):
            return False
        ticked = element.get("aria-checked") == "true"
    elif element.get("type", "").lower() == "checkbox":
        ticked = element.get("checked") is not None
    else:
        return True
    if flow.is_empty and next(element.iterancestors("li"), None) is not None:
        flow.checked = ticked
    elif builder.page.is_fragment or element.get("disabled") is not None:
        flow.text("☑ " if ticked else "☐ ", style)
    return True


def word_list_paragraph(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    declared = element.get("style")
    level = _WORD_LEVEL.search(declared) if declared else None
    if not level:
        return False
    markers = [span for span in element.iter("span") if "mso-list:ignore" in _squeezed(span.get("style", ""))]
    for span in markers:
        builder.looks.pop(span, None)
    children = builder.blocks_in(element, style._replace(depth=style.depth + 2))
    marker = text_of(markers[0]) if markers else _take_typed_marker(children)
    numbered = _WORD_NUMBER.match(marker)
    if children:
        number = int(numbered[1]) if numbered and numbered[1] else None
        flow.add(
            Entry(Item(children, builder.source_of(element)), int(level[1]), bool(numbered), number, element, True)
        )
    return True


def _take_typed_marker(children: list[Node]) -> str:
    """Mail programs strip the style that sets Word's marker apart, which leaves it as the first word."""
    if not children or not isinstance(first := children[0], Paragraph):
        return ""
    found = _TYPED_MARKER.match(first.runs[0].text)
    if not found or not (_WORD_NUMBER.match(found[1]) or (len(found[1]) == 1 and found[1] not in "AIa")):
        return ""
    first.runs[0].text = first.runs[0].text[found.end() :]
    if not first.runs[0].text:
        del first.runs[0]
    return found[1]


def _squeezed(style: str) -> str:
    return "".join(style.lower().split())


def _stated_level(element: Element) -> int | None:
    for name in element.keys():  # noqa: SIM118 - iterating an element gives its children
        if name in _LEVEL_ATTRIBUTES and (level := _number(element.get(name))) is not None:
            return level
        if name in _INDENT_ATTRIBUTES and (level := _number(element.get(name))) is not None:
            return level + 1
    indent = _INDENT_CLASS.search(element.get("class", ""))
    return int(indent[1]) + 1 if indent else None


def _number(value: str | None) -> int | None:
    found = _NUMBER.match(value) if value else None
    return int(found[1]) if found else None
