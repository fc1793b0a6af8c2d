"""Tells what a file or a request body holds, and takes it to the reader for that."""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal

import mantis_core as mantis
from mantis_core.errors import InputError
from mantis_core.options import ExtractOptions
from mantis_desktop.files import is_image, read_input, read_stream
from mantis_desktop.site_rules import Rules, with_rule

HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
MARKDOWN_SUFFIXES = (".md", ".markdown")

_GZIP = b"\x1f\x8b"
_WEB_ARCHIVE = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*){0,20}Content-Type:\s*multipart/related", re.IGNORECASE)
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_TAG = re.compile(r"</[a-z][a-z0-9:-]*\s*>|<(p|br|hr|li|td|div|img|h[1-6])(\s[^<>]*)?/?>", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Source:
    kind: Literal["html", "snapshot", "text", "markdown", "image"]
    text: str = ""
    url: str | None = None
    image: bytes = b""


def read_file(path: Path, url: str | None = None) -> Source:
    return identify(read_input(path), path.name, url)


def identify(data: bytes, name: str = "", url: str | None = None) -> Source:
    """`name` is the file's name, where there is one. A `url` that is given wins over the content's own."""
    if not data:
        raise InputError("It is empty.")
    if data.startswith(_GZIP):
        data = _gunzip(data)
    if is_image(data):
        return Source("image", url=url, image=data)
    if _WEB_ARCHIVE.match(data):
        source = _open_web_archive(data)
    else:
        source = identify_text(mantis.decode(data), Path(name.lower().removesuffix(".gz")).suffix)
    return replace(source, url=url or source.url)


def identify_text(text: str, suffix: str = "") -> Source:
    if suffix in MARKDOWN_SUFFIXES:
        return Source("markdown", text)
    looks_like_json = suffix == ".json" or _JSON.match(text)
    if not looks_like_json and (suffix in HTML_SUFFIXES or (suffix != ".txt" and _TAG.search(text))):
        return Source("html", text)

    from mantis_desktop.clipboard import classify_text

    pasted = classify_text(text)
    if pasted.kind == "html" or pasted.kind == "snapshot":
        return Source(pasted.kind, pasted.text, pasted.url)
    if looks_like_json and suffix != ".txt":
        raise InputError('This JSON is neither a snapshot nor {"url": …, "html": …}, or it is damaged.')
    return Source("text", text)


def _gunzip(data: bytes) -> bytes:
    import gzip
    import io
    import zlib

    try:
        return read_stream(gzip.GzipFile(fileobj=io.BytesIO(data)))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"The gzip file is damaged: {error}.") from error


def _open_web_archive(data: bytes) -> Source:
    """The page of an MHTML file, which is what browsers save as a "single file"."""
    import email

    archive = email.message_from_bytes(data)
    for part in archive.walk():
        if part.get_content_type() == "text/html" and isinstance(page := part.get_payload(decode=True), bytes):
            location = "".join(str(part.get("Content-Location", "")).split())
            url = location if location.startswith(("http://", "https://")) else None
            return Source("html", decode_as(page, part.get_content_charset()), url)
    raise InputError("This web archive holds no HTML page.")


def decode_as(data: bytes, charset: str | None) -> str:
    """Decode by the charset that a header declares, where it declares one."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(f"charset={charset}", data)[1] if charset else mantis.decode(data)


def extract(source: Source, options: ExtractOptions, rules: Rules) -> mantis.Article:
    """The source's article, with its site's rule applied."""
    if source.kind == "image":
        from mantis_desktop.ocr import read_screenshot

        return read_screenshot(source.image, source.url, **asdict(options))
    if source.kind in ("text", "markdown"):
        reader = mantis.from_text if source.kind == "text" else mantis.from_markdown
        return reader(source.text, url=source.url, **asdict(options))
    guessed = with_rule(options, source.url, rules)
    article = _read_page(source, guessed)
    # Only the page knows its address when it is a saved file, or was reached through a redirect.
    actual = with_rule(options, article.url or article.canonical_url, rules)
    return article if actual == guessed else _read_page(source, actual)


def _read_page(source: Source, options: ExtractOptions) -> mantis.Article:
    if source.kind == "snapshot":
        return mantis.from_snapshot(source.text, **asdict(options))
    return mantis.from_html(source.text, url=source.url, **asdict(options))
