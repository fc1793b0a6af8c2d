"""When a page was published and last changed, by its own account."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from lxml import etree
from lxml.etree import _Element

from mantis_core.metadata.dates import date_in_path, parse_date
from mantis_core.metadata.declared import Declared, strings
from mantis_core.metadata.visible import Masthead, line_of, names_of

MAX_DATELINE_CHARS = 120
MAX_CANDIDATES = 20

_PUBLISHED_TAGS = (
    *("article:published_time", "og:article:published_time", "og:published_time", "citation_publication_date"),
    *("citation_date", "dc.date.issued", "dcterms.issued", "parsely-pub-date", "sailthru.date", "pubdate"),
    *("publishdate", "publish-date", "publish_date", "publication_date", "published_time", "article:published"),
)
_WEAKER_PUBLISHED_TAGS = ("datepublished", "date", "dc.date", "dcterms.date", "dc.date.created", "dcterms.created")
_MODIFIED_TAGS = ("article:modified_time", "og:updated_time", "dcterms.modified", "dc.date.modified", "datemodified")

_DATE_NAME = re.compile(r"(?<!up)(?<!vali)(?<!candi)date|datum|publish|posted|time(?!line)|meta|byline|created")
_CHANGE = re.compile(r"updated?|modifi|edited|revised|aktualisiert|geändert|mis à jour|actualiza|aggiorna", re.I)
_PUBLICATION = re.compile(r"publi|posted|veröffentlicht|erstellt|created", re.I)
_DIGITS = re.compile(r"\d\d")
_NAMED_AS_DATE = etree.XPath(
    "descendant::*/@class[contains(., 'date') or contains(., 'meta') or contains(., 'publish')]/.."
)


def find_dates(declared: Declared, masthead: Masthead, url: str | None) -> tuple[str | None, str | None]:
    """The dates of publication and of the last change."""
    language = declared.root.get("lang")

    def first(texts: Iterable[str]) -> str | None:
        return next(filter(None, (parse_date(text[:MAX_DATELINE_CHARS], language) for text in texts)), None)

    published = (
        first(declared.each(*_PUBLISHED_TAGS))
        or first(_linked(declared, "datePublished", "dateCreated"))
        or first(declared.each(*_WEAKER_PUBLISHED_TAGS))
    )
    modified = first(declared.each(*_MODIFIED_TAGS)) or first(_linked(declared, "dateModified"))
    if published:
        return published, modified
    for element, text in _datelines(masthead):
        if (day := parse_date(text, language)) and masthead.speaks_for_page(element):
            if not _tells_of_a_change(element):
                return day, modified
            modified = modified or day
    return date_in_path(url or ""), modified


def _linked(declared: Declared, *keys: str) -> Iterator[str]:
    return (text for key in keys for value in declared.linked(key) for text in strings(value))


def _datelines(masthead: Masthead) -> Iterator[tuple[_Element, str]]:
    """Short texts that may be the page's date, likeliest first."""
    for element, names in masthead.spots:
        if element.tag == "time" or "datepublished" in names:
            yield from _stamped(element)
    for element, names in masthead.spots:
        if names and _DATE_NAME.search(names):
            yield from _stamped(element)
    for element, _ in masthead.spots:
        for text in (element.text, element.tail):
            if text and len(text := text.strip()) <= MAX_DATELINE_CHARS and _DIGITS.search(text):
                yield element, " ".join(text.split())
    for element in islice(masthead.root.iter("time"), MAX_CANDIDATES):
        yield from _stamped(element)
    for element in _NAMED_AS_DATE(masthead.root)[:MAX_CANDIDATES]:
        yield from _stamped(element)


def _stamped(element: _Element) -> Iterator[tuple[_Element, str]]:
    for text in (element.get("datetime"), element.get("content"), line_of(element), element.get("title")):
        if text and len(text) <= MAX_DATELINE_CHARS:
            yield element, text.strip()


def _tells_of_a_change(element: _Element) -> bool:
    previous, parent = element.getprevious(), element.getparent()
    lead_in = (previous.tail if previous is not None else parent.text if parent is not None else "") or ""
    if previous is not None and not lead_in.strip() and not _DIGITS.search(label := line_of(previous)):
        lead_in = label
    words = f"{names_of(element)} {lead_in[-30:]} {_DIGITS.split(line_of(element), 1)[0]}"
    return bool(_CHANGE.search(words)) and not _PUBLICATION.search(words)
