"""Turns a paste, a file or a fixture into a document to show. It runs in the worker."""

import base64
import html
import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import mantis_core as mantis
from mantis_core.errors import LimitError
from mantis_core.fixtures import Fixture, load_fixture
from mantis_desktop.browser.inputs import LocalDocument
from mantis_desktop.clipboard import Pasted
from mantis_desktop.sources import Source, read_file
from mantis_desktop.window.report import Size

ORIGINAL_SELECTOR = "data-mantis-selector"
"""On a replayed element whose place has changed: read by highlight.js."""
_VOID = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
)
# A snapshot has no backgrounds, so its colours and positions would only hide text.
_REPLAYED_STYLES = ("display:", "visibility:", "white-space:", "font-", "text-align:", "list-style", "flex-direction:")
BLANK = LocalDocument("")
_PLAIN_PAGE = "<!doctype html><body style='margin:20px;font:15px/1.5 system-ui,sans-serif'>{}"


@dataclass(frozen=True, slots=True)
class Opened:
    document: LocalDocument
    original: Source
    """What the Source tab shows."""
    size: Size
    source: Source | None = None
    """Set where the document is only for show, and this is converted in place of a capture of it."""
    fixture: Fixture | None = None
    rich_text: bool = False


def open_pasted(pasted: Pasted) -> Opened:
    match pasted.kind:
        case "files":
            opened = _open(read_file(pasted.paths[0]))
            return replace(opened, document=replace(opened.document, folder=pasted.paths[0].resolve().parent))
        case "rich_text":
            return _open(Source("html", pasted.text, pasted.url), rich_text=True)
        case "url":
            return _open(Source("text", pasted.text))
        case kind:
            return _open(Source(kind, pasted.text, pasted.url, pasted.image))


def open_fixture(path: Path) -> Opened:
    """Converted from its own source, as the check does, so that the Markdown on show is what was scored."""
    fixture = load_fixture(path)
    source = Source("snapshot" if fixture.is_snapshot else "html", fixture.source, fixture.url)
    return replace(_open(source), source=source, fixture=fixture)


def _open(source: Source, rich_text: bool = False) -> Opened:
    if (size := Size.of(source.text)).utf8_bytes + len(source.image) > mantis.MAX_INPUT_BYTES:
        raise LimitError(f"The input is larger than the limit of {mantis.MAX_INPUT_BYTES // 2**20} MB.")
    if source.kind == "html":
        return Opened(
            LocalDocument.from_html(source.text, source.url, pasted=rich_text), source, size, rich_text=rich_text
        )
    if source.kind == "snapshot":
        page = _replay(source.text)
        return Opened(LocalDocument.from_html(page.text, page.url), page, Size.of(page.text), source)
    if source.kind == "image":
        body = f"<img style='max-width:100%' src='data:image/png;base64,{base64.b64encode(source.image).decode()}'>"
    else:
        body = f"<div style='white-space:pre-wrap;overflow-wrap:anywhere'>{html.escape(source.text)}</div>"
    return Opened(LocalDocument.from_html(_PLAIN_PAGE.format(body)), replace(source, image=b""), size, source)


def _replay(text: str) -> Source:
    """A snapshot as plain HTML again, so that there is a page to look at and to highlight."""
    try:
        snapshot = json.loads(text)
        return Source("html", _snapshot_html(snapshot), snapshot.get("url"))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        mantis.from_snapshot(text)  # The reader knows what is wrong with it.
        raise


def _snapshot_html(snapshot: dict[str, Any]) -> str:
    styles = [
        ";".join(rule for rule in style.split(";") if rule.strip().startswith(_REPLAYED_STYLES))
        for style in snapshot["styles"]
    ]
    parts = ["<!doctype html>"]
    open_elements: list[tuple[int, str]] = []
    for index, (parent, name, *details) in enumerate(snapshot["nodes"]):
        while open_elements and open_elements[-1][0] != parent:
            parts.append(open_elements.pop()[1])
        if not details:
            parts.append(html.escape(name, quote=False))
            continue
        attributes, style, _, *extra = details
        # A frame's own tags would not survive inside another document.
        tag = "mantis-frame" if name in ("iframe", "frame") or (name == "body" and len(open_elements) > 1) else name
        attributes = {**(attributes or {}), "style": styles[style] if style >= 0 else ""}
        if extra and extra[0] and extra[0].get("selector"):
            attributes[ORIGINAL_SELECTOR] = extra[0]["selector"]
        written = "".join(f' {key}="{html.escape(value)}"' for key, value in attributes.items())
        parts.append(f"<{tag}{written}>")
        open_elements.append((index, "" if tag in _VOID else f"</{tag}>"))
    return "".join(parts)
