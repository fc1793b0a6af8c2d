"""Notes and warnings that a page sets apart in a box. They become GitHub's alerts."""

import re

from mantis_core import tree
from mantis_core.page import Element
from mantis_core.structure.builder import Builder
from mantis_core.structure.flow import Flow, Style
from mantis_core.structure.grouping import MAX_DEPTH, with_marks
from mantis_core.tree import Paragraph, Quote, plain_text

CALLOUT_CLASS = re.compile(
    r"(?:^|\s)(?:markdown-alert|(?:theme-)?admonition|callout|notecard|custom-block|starlight-aside"
    r"|confluence-information-macro|alert(?=.*\balert-(?:info|warning|danger|success|note)))(?:$|\s)"
)
_KINDS = {
    **dict.fromkeys(("tip", "hint", "success"), "tip"),
    **dict.fromkeys(("warning", "warn", "attention"), "warning"),
    **dict.fromkeys(("caution", "danger", "error"), "caution"),
    "important": "important",
    "note": "note",
}
_TITLE_CLASS = re.compile(r"title|heading|header", re.IGNORECASE)
_BOX_TAGS = frozenset(("div", "aside", "section", "blockquote", "figure", "p"))


def callout(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    if element.tag not in _BOX_TAGS or style.depth >= MAX_DEPTH:
        return False
    words = re.split(r"[^a-z]+", f"{element.get('class')} {element.get('data-callout', '')}".lower())
    kind = next((_KINDS[word] for word in words if word in _KINDS), "note")
    children = builder.blocks_in(element, style._replace(depth=style.depth + 1))
    if len(children) > 1 and isinstance(title := children[0], Paragraph):
        if plain_text(title.runs).lower().rstrip(":") == kind:
            del children[0]
        elif len(element) and _TITLE_CLASS.search(element[0].get("class", "")):
            title.runs = with_marks(title.runs, add=tree.STRONG)
    if children:
        flow.add(Quote(children, builder.source_of(element), kind))
    return True
