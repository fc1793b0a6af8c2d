"""The snapshot reader: the walker's JSON to a Page. docs/snapshot.md gives the format."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from lxml import etree

from mantis_core import look as L
from mantis_core.errors import InputError
from mantis_core.limits import MAX_SNAPSHOT_BYTES, require_size
from mantis_core.page import Element, Page, Rect
from mantis_core.readers.css.declarations import read_declarations
from mantis_core.readers.css.utilities import utility_changes
from mantis_core.readers.depth import collapse_wrappers, is_deep
from mantis_core.readers.document import base_address, is_fragment, links_to_styles
from mantis_core.readers.html import read_html
from mantis_core.readers.surgery import append_text, storable
from mantis_core.readers.text import markdown_as_html, prose_as_html

FORMAT = "mantis-snapshot"
VERSION = 1
_UNUSABLE_IN_NAME = re.compile(r"[^\w:.-]")
# Each pair is an inherited bit and the bit that says a child has returned to the initial value.
_INHERITED = (
    (L.BOLD, L.NOT_BOLD),
    (L.ITALIC, L.NOT_ITALIC),
    (L.MONOSPACE, L.PROPORTIONAL),
    (L.KEEPS_LINES, L.COLLAPSES_LINES),
    (L.INVISIBLE, L.VISIBLE),
    (L.ZERO_FONT, L.SIZED_FONT),
    (L.CLEAR_INK, L.INKED),
)


def read_snapshot(snapshot: str | bytes) -> Page:
    if not isinstance(snapshot, str | bytes):
        raise InputError(f"A snapshot must be JSON text, not {type(snapshot).__name__}")
    require_size(len(snapshot), MAX_SNAPSHOT_BYTES)
    try:
        data = json.loads(snapshot.removeprefix("\ufeff") if isinstance(snapshot, str) else snapshot)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not a Mantis snapshot: its JSON is damaged ({error})") from error
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError("This is not a Mantis snapshot")
    if data.get("version") != VERSION:
        raise InputError(f"This snapshot has format version {data.get('version')}; this Mantis reads version {VERSION}")
    try:
        page = _SnapshotReader(data).page()
        return page if data.get("text") is None else _served_as_text(page, data["text"], data.get("contentType", ""))
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"This snapshot is damaged ({error!r})") from error


def _served_as_text(page: Page, text: str, content_type: str) -> Page:
    """An address that serves plain text or Markdown gives that text, not the browser's view of it."""
    is_markdown = "markdown" in content_type or urlsplit(page.url or "").path.endswith((".md", ".markdown"))
    read = read_html(markdown_as_html(text) if is_markdown else prose_as_html(text), page.url)
    return replace(
        read, is_fragment=True, mode=page.mode, captured_at=page.captured_at, capture_warnings=page.capture_warnings
    )


class _SnapshotReader:
    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data
        self._computed = [read_declarations(style)[0].bits for style in data["styles"]]
        self._differences: dict[tuple[int, int], int] = {}
        self._looks: dict[Element, int] = {}
        root = etree.HTMLParser().makeelement("html")
        url = _text_or_none(data.get("url"))
        self._page = Page(
            root,
            root,
            self._look_of,
            url=url,
            mode=str(data.get("mode", "page")),
            scripts_ran=bool(data.get("scripts")),
            captured_at=_text_or_none(data.get("capturedAt")),
            selection=_text_or_none(data.get("selection")),
            capture_warnings=tuple(map(str, (data.get("capture") or {}).get("warnings", ()))),
            viewport=(float(data["viewport"][0]), float(data["viewport"][1])),
        )

    def page(self) -> Page:
        page = self._page
        self._build(self._data["nodes"])
        body = page.root.find("body")
        page.body = etree.SubElement(page.root, "body") if body is None else body
        if is_deep(page.body):
            collapse_wrappers(page.body, lambda element: bool(self._looks[element] & L.NOT_DISPLAYED))
        page.base_url = _text_or_none(self._data.get("baseUrl")) or base_address(page.root, page.url)
        page.lacks_styles = not page.scripts_ran and links_to_styles(page.root)
        page.is_fragment = page.mode != "page" or (not page.scripts_ran and is_fragment(page.root, page.body))
        if page.is_fragment and page.mode == "page":
            page.mode = "paste"
        return page

    def _build(self, nodes: list[list[Any]]) -> None:
        root = self._page.root
        _set_attributes(root, nodes[0][2] or {})
        elements: dict[int, Element] = {0: root}
        styles: dict[int, int] = {0: 0}
        last_children: dict[int, Element] = {}
        for index in range(1, len(nodes)):
            node = nodes[index]
            above = node[0]
            if len(node) == 2:
                append_text(elements[above], last_children.get(above), node[1])
                continue
            element = elements[index] = last_children[above] = _add_element(elements[above], node[1], node[2])
            if node[3] < 0:
                styles[index] = styles[above]
                self._looks[element] = L.TAG_LOOKS.get(node[1], 0)
            else:
                styles[index] = self._computed[node[3]]
                self._looks[element] = self._own_look(styles[index], styles[above]) | self._place(element, node[4])
            if len(node) > 5 and node[5]:
                self._note(element, node[5])

    def _own_look(self, computed: int, parent: int) -> int:
        """A computed style as the static reader would give it: only what differs from the parent is inherited."""
        look = self._differences.get((computed, parent))
        if look is None:
            look = computed & ~(L.FAR_INDENT if parent & L.FAR_INDENT else 0)
            for bit, undone in _INHERITED:
                look &= ~undone
                if parent & bit:
                    look = look & ~bit if computed & bit else look | undone
            self._differences[computed, parent] = look
        return look

    def _place(self, element: Element, box: list[float] | None) -> int:
        """Keeps an element's box, and returns what the box says of its look."""
        if not box:
            return 0
        x, y, width, height = box
        rect: Rect = (x, y, width, height)
        self._page.rects[element] = rect
        off_screen = width > 0 and height > 0 and (x + width <= 0 or y + height <= 0)
        return L.NO_WIDTH * (width <= 1) | L.NO_HEIGHT * (height <= 1) | L.FAR_OFFSET * off_screen

    def _note(self, element: Element, extra: dict[str, Any]) -> None:
        page = self._page
        for key, facts in (
            ("selector", page.selectors),
            ("currentSrc", page.current_sources),
            ("baseUrl", page.frame_bases),
        ):
            if extra.get(key):
                facts[element] = str(extra[key])

    def _look_of(self, element: Element, tag: str, classes: str, attributes: Sequence[str]) -> int:
        look = self._looks.get(element, L.BLOCK)
        if tag == "noscript":
            return L.NOT_DISPLAYED
        if "hidden" in attributes and element.get("hidden") == "until-found":
            return look & L.DISPLAY
        if classes and not self._page.scripts_ran:
            # Untrusted HTML is rendered without its remote style sheets, so utility classes have had no effect.
            plain, responsive = utility_changes(classes, classes.split())
            if not look & L.NOT_DISPLAYED:
                look = plain.apply(look)
            look = responsive.apply(look)
        return look


def _text_or_none(value: object) -> str | None:
    return value if isinstance(value, str) else None


def _add_element(parent: Element, tag: str, attributes: dict[str, str] | None) -> Element:
    try:
        element = etree.SubElement(parent, tag.lower())
    except ValueError:
        element = etree.SubElement(parent, _UNUSABLE_IN_NAME.sub("-", tag.lower()) or "span")
    if attributes:
        _set_attributes(element, attributes)
    return element


def _set_attributes(element: Element, attributes: dict[str, str]) -> None:
    for name, value in attributes.items():
        try:
            element.set(name, value)
        except ValueError:
            element.set(_UNUSABLE_IN_NAME.sub("-", name) or "-", storable(value))
