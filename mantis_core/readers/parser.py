"""lxml's parse of HTML text, put right where it differs from a browser's."""

import re

from lxml import etree

from mantis_core.limits import too_deep
from mantis_core.page import Element
from mantis_core.readers.misnesting import SHIELD, is_misnested, renest
from mantis_core.readers.surgery import append_text, hoist_children

_HEAD_TAGS = frozenset(("title", "meta", "link", "base", "style", "script", "template", "noscript"))
_VOID_TAGS_UNKNOWN_TO_LXML = ("wbr", "source", "embed", "track", "keygen", "bgsound")
_TAGS_THAT_END_A_PARAGRAPH = (
    *("article", "aside", "details", "dialog", "figcaption", "figure", "footer", "header", "hgroup", "main", "nav"),
    *("search", "section", "summary"),
)
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def parse(text: str) -> tuple[Element, Element]:
    """The `<html>` and `<body>` elements of a document or a fragment."""
    root, errors = _parse_once(text)
    if is_misnested(errors):
        root, _ = _parse_once(renest(text))
        etree.strip_tags(root, SHIELD)
    body = _gather_body(root)
    for element in list(body.iter("tr", *_VOID_TAGS_UNKNOWN_TO_LXML, *_TAGS_THAT_END_A_PARAGRAPH)):
        parent = element.getparent()
        assert parent is not None
        if element.tag in _VOID_TAGS_UNKNOWN_TO_LXML:
            hoist_children(element)
        elif element.tag == "tr":
            if parent.tag == "table":
                _add_row_group(element)
        elif parent.tag == "p":
            _end_paragraph_before(element, parent)
    return root, body


def _parse_once(text: str) -> tuple[Element, list[str]]:
    try:
        data = text.encode()
    except UnicodeEncodeError:
        data = _LONE_SURROGATE.sub("\ufffd", text).encode()
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root = etree.fromstring(data or b" ", parser)
    errors = [error.message for error in parser.error_log]
    if any("depth" in message for message in errors):
        raise too_deep()
    return (etree.fromstring(b"<html></html>", parser) if root is None else root), errors


def _gather_body(root: Element) -> Element:
    """Moves into the body what lxml leaves in the head, after the body or after the root."""
    body = root.find("body")
    if body is None:
        body = etree.SubElement(root, "body")
    strays = [child for head in root.iterchildren("head") for child in head if child.tag not in _HEAD_TAGS]
    strays += reversed([sibling for sibling in body.itersiblings(preceding=True) if sibling.tag != "head"])
    if strays:
        leading, body.text = body.text, None
        body[0:0] = strays
        append_text(body, strays[-1], leading)
    append_text(body, body[-1] if len(body) else None, body.tail)
    body.tail = None
    late = [*body.itersiblings(), *root.itersiblings()]
    if late:
        body.extend(late)
        etree.strip_tags(body, "html", "head", "body")
    return body


def _add_row_group(first_row: Element) -> None:
    group = first_row.makeelement("tbody")
    first_row.addprevious(group)
    while (row := group.getnext()) is not None and row.tag not in ("tbody", "thead", "tfoot", "caption"):
        group.append(row)


def _end_paragraph_before(block: Element, paragraph: Element) -> None:
    for moved in reversed([block, *block.itersiblings()]):
        paragraph.addnext(moved)
