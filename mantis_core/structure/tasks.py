"""Task lists: whether an item has a box, and whether it is ticked."""

from mantis_core import tree
from mantis_core.page import Element, text_of
from mantis_core.structure.builder import Builder
from mantis_core.structure.flow import Flow, Style
from mantis_core.structure.runs import all_have, with_marks, without_prefix
from mantis_core.tree import Item, Paragraph

_STATE_ATTRIBUTES = frozenset(("data-list", "aria-checked", "data-checked", "data-task-state"))
_STATES = {"checked": True, "true": True, "done": True, "unchecked": False, "false": False, "todo": False}
_LISTS_OF_TASKS = frozenset(("inline-task-list", "tox-checklist"))
_TYPED_BOXES = {"[ ]  ": False, "[x]  ": True}
"""Notion's clipboard. The second space tells it from text that only looks like a task."""


def checkbox(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    if element.tag == "input":
        if element.get("type", "").lower() != "checkbox":
            return True
        ticked = element.get("checked") is not None
    elif element.tag == "li" or text_of(element):
        return False
    else:
        ticked = element.get("aria-checked") == "true" or "checkbox-on" in element.get("class", "")
    if flow.is_empty and style.depth > 1 and next(element.iterancestors("td", "li"), element).tag != "td":
        flow.checked = ticked
    elif element.get("disabled") is not None or (builder.page.is_fragment and "toggle" not in element.get("class", "")):
        flow.text("☑ " if ticked else "☐ ", style)
    return True


def mark_task(item: Item, element: Element, parent: Element) -> None:
    """Reads the state that a producer keeps on the item or its list, and takes out how it was drawn."""
    if not item.children or not isinstance(first := item.children[0], Paragraph):
        return
    if (typed := _TYPED_BOXES.get((element.text or "")[:5])) is not None:
        item.checked, first.runs = typed, without_prefix(first.runs, 3) or first.runs
    elif (stated := _stated(element, parent)) is not None:
        item.checked = stated
        if first.runs[0].kind == "image" and len(item.children) > 1 and len(first.runs) == 1:
            del item.children[0]
    if item.checked and isinstance(label := item.children[0], Paragraph) and all_have(label.runs, tree.STRIKE):
        label.runs = with_marks(label.runs, remove=tree.STRIKE)


def _stated(element: Element, parent: Element) -> bool | None:
    names = element.keys()
    for name in _STATE_ATTRIBUTES.intersection(names):
        if (state := _STATES.get(element.get(name, "").lower())) is not None:
            return state
    classes = element.get("class", "") if names else ""
    if "task-list-item" in classes:
        # Themes hide the box and draw one of their own.
        box = next(element.iterdescendants("input", "ul", "ol"), None)
        return box.get("checked") is not None if box is not None and box.tag == "input" else None
    for name, value in parent.items():
        if name == "data-checked":
            return _STATES.get(value)
        if name == "class" and not _LISTS_OF_TASKS.isdisjoint(value.split()):
            return "checked" in classes
    return None
