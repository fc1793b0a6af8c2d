"""Links, pictures and the other things that stand within a line."""

import re

from mantis_core import look as L
from mantis_core import tree
from mantis_core.maths import make_formula
from mantis_core.page import Element, text_of
from mantis_core.structure.addresses import Addresses
from mantis_core.structure.builder import Builder
from mantis_core.structure.flow import Flow, Style, printable
from mantis_core.structure.footnotes import add_reference, is_backlink
from mantis_core.structure.pictures import emoji_text, is_decorative, is_tracking_pixel
from mantis_core.tree import Run

DECORATION_CLASS = re.compile(
    r"mw-editsection|mw-cite-backlink|material-(?:icons|symbols)|copy-?(?:button|btn)|line-numbers-rows", re.IGNORECASE
)
TEX_CLASS = re.compile(
    r"(?:^|\s)(?:math|arithmatex|math-(?:inline|block|container|tex)|js-\w+-math|ql-formula)(?:$|\s)"
)
_DELIMITED_TEX = re.compile(r"\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(.*)\$|(\\begin\{.*\})", re.DOTALL)
_PERMALINK_CLASS = re.compile(r"anchor|permalink|header-?link|hash-?link", re.IGNORECASE)
_PERMALINK_SIGNS = frozenset(("#", "¶", "§", "🔗", "⚓", "⚓︎", "\uf0c1", "\u200b"))
_COPY_LABEL = re.compile(r"(?:copy|copied|kopieren|copier|copiar|复制|コピー)\b.{0,20}\Z", re.IGNORECASE)
_MAX_DECORATION_CHARS = 60


def link(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    reference = element.get("href")
    if reference is None:
        return False
    if "#" in reference and (target := builder.addresses.target_in_page(reference)) is not None:
        if _is_permalink(element) or is_backlink(builder, element, target):
            return True
        if add_reference(builder, element, target, flow, style):
            return True
    if builder.options.include_links and reference != "#":
        style = Style(style.marks, builder.addresses.resolve(reference), *style[2:])
    builder.add_plain(element, builder.looks[element], flow, style)
    return True


def _is_permalink(element: Element) -> bool:
    text = text_of(element)
    if text in _PERMALINK_SIGNS:
        return True
    named = text.lower() in ("", "link", "permalink", "anchor") and _PERMALINK_CLASS.search(element.get("class", ""))
    return bool(named)


def image(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    if builder.looks[element] & L.MUTE:
        return True
    description = " ".join(printable(element.get("alt", "")).split())
    if emoji := emoji_text(element, description):
        flow.text(emoji, style)
        return True
    classes = element.get("class", "").split()
    if ("latex" in classes or "math" in classes) and (formula := make_formula(description.strip("$"), False)):
        builder.add_formula(formula, element, flow, style)
        return True
    if not builder.options.include_images or is_tracking_pixel(element):
        return True
    address = builder.addresses.picture(element, builder.page.current_sources.get(element))
    if not builder.page.is_fragment and is_decorative(element, address or "", description):
        return True
    if address or description:
        flow.atom(Run(description, style.marks & ~tree.CODE, style.href, "image", address))
    return True


def line_break(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    flow.line_break()
    return True


def quotation(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    if builder.looks[element] & L.MUTE or text_of(element)[:1] in "\"'“„«‘":
        return False
    flow.text("“", style)
    builder.add_children(element, flow, style)
    flow.text("”", style)
    return True


def ruby_reading(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    if not builder.looks[element] & L.MUTE and (reading := text_of(element)):
        flow.text(f"({reading})", style)
    return True


def button(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    return bool(_COPY_LABEL.match(text_of(element)))


def decoration(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    return len(text_of(element)) <= _MAX_DECORATION_CHARS and element.find(".//code") is None and element.tag != "pre"


def tex_source(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    """A formula that its renderer has not drawn, or whose source is kept in an attribute."""
    if builder.looks[element] & L.MUTE:
        return False
    is_block = bool(builder.looks[element] & L.BLOCK) or "display" in element.get("class", "")
    if tex := element.get("data-math") or element.get("data-value"):
        formula = make_formula(tex, is_block)
    elif not len(element) and (found := _DELIMITED_TEX.fullmatch((element.text or "").strip())):
        formula = make_formula(found[found.lastindex or 0], found.lastindex in (2, 3, 5))
    else:
        return False
    if formula:
        builder.add_formula(formula, element, flow, style)
    return True


def frame(builder: Builder, element: Element, flow: Flow, style: Style) -> bool:
    """A frame's document stands in its place, and its addresses are relative to its own base."""
    outer = builder.addresses
    base = builder.page.frame_bases.get(element)
    if base and base.startswith(("http:", "https:")):
        builder.addresses = Addresses(base, base)
    if len(element):
        builder.add_plain(element, L.BLOCK, flow, style)
    builder.addresses = outer
    return True
