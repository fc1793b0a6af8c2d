"""Who wrote the page. The byline is printed, so a doubtful name is left out."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree
from lxml.etree import _Element

from mantis_core.metadata.declared import Declared, strings
from mantis_core.metadata.visible import Masthead, line_of, names_of

MAX_BYLINE_CHARS = 200
MAX_NAME_WORDS = 5
MAX_CANDIDATES = 20

_AUTHOR_TAGS = ("citation_author", "author", "article:author", "parsely-author", "sailthru.author", "dc.creator")
_AUTHOR_NAME = re.compile(r"author(?!i[tz])|byline|autor|auteur|writer|username")
_BY = (
    r"(?:(?:written|posted|published|words|story|text|geschrieben|verfasst|veröffentlicht|ein beitrag|écrit|publié"
    r"|escrito) )?(?:by|von|par|por)\b:?|(?:authors?|autor(?:in|en)?|auteur|text)\s?:"
)
_LEAD_IN = re.compile(rf"(?:^|(?<=[\d|·•,–—-] ))(?:{_BY})\s*", re.I)
_END_OF_NAMES = re.compile(
    r"\s*[|·•(/]|\s[-–—]\s|\s(?:on|am|le|in|at|for|für|vom)\s|\b(?:last )?(?:[Uu]pdated|[Pp]ublished|[Pp]osted)\b|\s\d"
)
_BETWEEN_NAMES = re.compile(r"\s*[,;]\s*(?:and )?|\s(?:and|und|et|y|&)\s")
_NOT_A_NAME = re.compile(
    r"[:?!<>{}=]|www\.|\S@|\.(?:com|org|net|de)\b|^\W*\d*$|\b(?:admin\w*|authors?|autor\w*|unknown|anonymous|about|über"
    r"|posts?|share|follow|more|profile|comments?|null|none|undefined|editor|reporter|correspondent|writer|user"
    r"|contributors?|redakteur\w*|january|february|september|october|november|december)\b",
    re.I,
)
_PARTICLES = frozenset({"von", "van", "de", "der", "den", "del", "della", "di", "da", "du", "la", "le", "al", "zu"})
_NAMED_AS_AUTHOR = etree.XPath(
    "descendant::*/@*[contains(., 'author') or contains(., 'byline') or contains(., 'autor')]/.."
)


def find_byline(declared: Declared, masthead: Masthead, site_name: str | None) -> str | None:
    site = (site_name or "").casefold()
    for texts in _candidates(declared, masthead):
        names = [name for text in texts for name in _names(text) if name.casefold() != site]
        if names:
            return ", ".join(dict.fromkeys(names))
    return None


def _candidates(declared: Declared, masthead: Masthead) -> Iterator[Iterable[str]]:
    """Each source's account of the authors, the most trusted first."""
    for tag in _AUTHOR_TAGS:
        yield map(_given_name_first, declared.each(tag)) if tag == "citation_author" else declared.each(tag)
    for value in declared.linked("author"):
        yield strings(value, "name")
    for element, names in masthead.spots:
        if names and _AUTHOR_NAME.search(names) and masthead.speaks_for_page(element):
            yield _credited(element)
    for element, _ in masthead.spots:
        if element.text and _LEAD_IN.search(element.text[:60].strip()) and masthead.speaks_for_page(element):
            yield _after_lead_in(element)
    for element in _NAMED_AS_AUTHOR(masthead.root)[:MAX_CANDIDATES]:
        if _AUTHOR_NAME.search(names_of(element)) and masthead.speaks_for_page(element):
            yield _credited(element)


def _credited(element: _Element) -> list[str]:
    """The text of an element that is named for the author, or of the parts of it that are the name."""
    if element.tag == "body" or not (line := line_of(element, " | ").strip("| ")):
        return []
    parts = [part for part in element.iterdescendants() if re.search(r"name\b|\bfn\b", names_of(part))]
    named = [line_of(part) for part in parts if len(part) < 2 and not any(a in parts for a in part.iterancestors())]
    return [text for text in named if text] or [line]


def _after_lead_in(element: _Element) -> list[str]:
    line = line_of(element, " | ")
    parent = element.getparent()
    if _LEAD_IN.fullmatch(line) and parent is not None:
        line = line_of(parent, " | ")
    return [line] if len(line) < MAX_BYLINE_CHARS and not line.endswith(".") else []


def _names(text: str) -> list[str]:
    text = text[: 2 * MAX_BYLINE_CHARS]
    if lead_in := _LEAD_IN.search(text):
        text = text[lead_in.end() :]
    text = _END_OF_NAMES.split(text.lstrip("| "), 1)[0]
    names = []
    for part in _BETWEEN_NAMES.split(text):
        if not _is_name(name := part.strip(" -–—")):
            break
        names.append(name)
    return names


def _is_name(text: str) -> bool:
    words = text.split()
    if not 0 < len(words) <= MAX_NAME_WORDS or not 1 < len(text) < 60 or _NOT_A_NAME.search(text):
        return False
    lower = [word for word in words if word[0].islower() and word not in _PARTICLES]
    return not lower or (len(words) <= 2 and len(lower) == len(words))


def _given_name_first(name: str) -> str:
    family, _, given = name.partition(", ")
    return f"{given} {family}".strip()
