"""Headings, quotations, figures and the other plain blocks."""

import re

from mantis_core import look as L
from mantis_core import tree
from mantis_core.page import Element, tag_of
from mantis_core.structure.builder import Builder
from mantis_core.structure.flow import Flow, Style
from mantis_core.structure.grouping import MAX_DEPTH, as_one_line, with_marks
from mantis_core.structure.lists import is_deliberately_empty
from mantis_core.tree import Figure, Heading, Paragraph, Quote, Rule, Run, plain_text

BREAK_CLASS = re.compile(r"__br(?:$|\s)|paragraph-break")
_MAX_HEADING_CHARS = 300
"""Beyond this, the further blocks inside a heading are there because it was never closed."""


def heading(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    stated = element.get("aria-level", "") if element.get("role") == "heading" else ""
    stated = stated or tag_of(element)[1:]
    level = int(stated) if stated in tuple("123456") else 2
    nodes = builder.blocks_in(element, style)
    length = count = 0
    for node in nodes:
        length += len(plain_text(node.runs)) if isinstance(node, Paragraph | Heading) else _MAX_HEADING_CHARS + 1
        if length > _MAX_HEADING_CHARS and (count or not isinstance(node, Paragraph)):
            break
        count += 1
    runs = as_one_line(nodes[:count], Run(" "))
    runs = [Run(" ", run.marks, run.href) if run.kind == "break" else run for run in runs]
    if style.marks & tree.STRONG or all(run.marks & tree.STRONG for run in runs if run.text.strip()):
        runs = with_marks(runs, remove=tree.STRONG)
    if runs or is_deliberately_empty(builder, element):
        flow.add(Heading(level, runs, builder.source_of(element)))
    for node in nodes[count:]:
        flow.add(node)
    return True


def term(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    """A defined term or the summary of a disclosure: a bold line above what it introduces."""
    builder.add_plain(element, L.BLOCK, flow, style._replace(marks=style.marks | tree.STRONG))
    return True


def quote(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    if style.depth >= MAX_DEPTH:
        return False
    children = builder.blocks_in(element, style._replace(depth=style.depth + 1))
    if children or is_deliberately_empty(builder, element):
        flow.add(Quote(children, builder.source_of(element)))
    return True


def figure(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    children = builder.blocks_in(element, style)
    if len(children) > 1:
        flow.add(Figure(children, builder.source_of(element)))
    elif children:
        flow.add(children[0])
    return True


def rule(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    flow.add(Rule(builder.source_of(element)))
    return True


def paragraph_break(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    flow.end_paragraph()
    return False
