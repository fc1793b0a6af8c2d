"""Turns the elements that were kept into the document tree."""

from mantis_core.layout import Layout
from mantis_core.options import ExtractOptions
from mantis_core.page import Element, Page
from mantis_core.selectors import Locator
from mantis_core.structure import callouts, code, footnotes, inline, lists, prose, tables
from mantis_core.structure.builder import Builder, Rules
from mantis_core.structure.flow import PLAIN
from mantis_core.structure.tidy import tidy
from mantis_core.tree import Node

_RULES = Rules(
    by_tag={
        **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), prose.heading),
        **dict.fromkeys(("ul", "ol", "menu", "dir"), lists.list_),
        **dict.fromkeys(("pre", "xmp", "listing", "plaintext"), code.code_block),
        **dict.fromkeys(("dt", "summary"), prose.term),
        "li": lists.item,
        "p": lists.word_list_paragraph,
        "blockquote": prose.quote,
        "figure": prose.figure,
        "hr": prose.rule,
        "table": tables.table,
        "code": code.code_element,
        "a": inline.link,
        "img": inline.image,
        "br": inline.line_break,
        "q": inline.quotation,
        "rt": inline.ruby_reading,
        "button": inline.button,
        "input": lists.checkbox,
        "iframe": inline.frame,
    },
    by_role={
        **dict.fromkeys(("table", "grid", "treegrid"), tables.table),
        "heading": prose.heading,
        "list": lists.aria_list,
        "listitem": lists.item,
        "checkbox": lists.checkbox,
    },
    by_class=(
        (inline.DECORATION_CLASS, inline.decoration),
        (inline.TEX_CLASS, inline.tex_source),
        (prose.BREAK_CLASS, prose.paragraph_break),
        (code.EDITOR_CLASS, code.code_block),
        (callouts.CALLOUT_CLASS, callouts.callout),
    ),
    monospace_block=code.code_block,
)


def build_tree(
    page: Page, layout: Layout, kept: dict[Element, int], locator: Locator, options: ExtractOptions
) -> list[Node]:
    """`kept` gives the look of each element to convert."""
    builder = Builder(page, layout, kept, locator, options, _RULES)
    nodes = builder.blocks_in(page.body, PLAIN)
    return tidy(nodes, page.is_fragment) + footnotes.write_notes(builder)
