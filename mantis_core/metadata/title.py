"""The page's title without the site's name, and the heading that shows it."""

import re
from itertools import islice
from urllib.parse import urlsplit

from lxml.etree import _Element

from mantis_core.metadata.declared import Declared, strings, types_of
from mantis_core.metadata.visible import is_hidden, line_of

MAX_TITLE_CHARS = 300
MAX_HEADINGS = 30
SAME_TITLE = 0.6
"""The word overlap from which a heading and a declared title are two wordings of one title."""

_SEPARATOR = re.compile(r"(\s+(?:[-–—·•»«›‹/~>*]|::?|--|//)\s+|\s*[|｜]\s*)")
_WORD = re.compile(r"\w+")
_PERMALINK_MARKS = "¶#§🔗 "


def find_site_name(declared: Declared, url: str | None) -> str | None:
    if name := declared.first("og:site_name"):
        return name
    sites = [thing for thing in declared.things if "WebSite" in types_of(thing)]
    for value in (*declared.linked("publisher"), *sites):
        for name in strings(value, "name"):
            if "://" not in name:
                return name
    parts = _SEPARATOR.split(declared.title)
    ends = (parts[-1], parts[0]) if len(parts) > 1 else ()
    site = _Site(None, url)
    return next(filter(site.is_named_by, ends), None) or declared.first("application-name")


def find_title(declared: Declared, site_name: str | None, url: str | None) -> tuple[str | None, _Element | None]:
    """The title, and the heading element that shows it, if one does."""
    site = _Site(site_name, url)
    stated = [
        *islice(declared.each("citation_title", "og:title", "twitter:title", "dc.title"), 3),
        *islice((text for value in declared.linked("headline") for text in strings(value)), 1),
        declared.title,
    ]
    stated = [text[: 2 * MAX_TITLE_CHARS] for text in dict.fromkeys(stated) if text]
    titles = [site.drop_from(text) for text in stated if not site.is_named_by(text)]
    wordings = {_words(text) for text in titles} | {_words(max(_SEPARATOR.split(t), key=len)) for t in titles}
    headings = _shown(declared.headings, site)
    if match := _best_match(headings, wordings, SAME_TITLE):
        return match
    lesser = _shown(list(islice(declared.root.iter("h2", "h3"), MAX_HEADINGS)), site)
    if match := _best_match(lesser, wordings, 0.9):
        return match
    if headings and (len(headings) == 1 or not titles):
        return headings[0]
    title = next(iter(titles or stated), None)
    return title and title[:MAX_TITLE_CHARS], headings[0][1] if headings else None


class _Site:
    """The names that a site goes by: the one it declares, and its host's."""

    def __init__(self, name: str | None, url: str | None) -> None:
        try:
            host = (urlsplit(url or "").hostname or "").removeprefix("www.")
        except ValueError:
            host = ""
        labels = [label for label in host.split(".")[:-1] if len(label) > 2]
        declared = _SEPARATOR.split(name or "")[0]
        self._names = {_squeeze(text) for text in (name or "", declared, host, *labels, "".join(labels))} - {""}

    def is_named_by(self, text: str) -> bool:
        squeezed = _squeeze(text)
        return squeezed in self._names or squeezed.removeprefix("the") in self._names

    def is_mentioned_by(self, text: str) -> bool:
        squeezed = _squeeze(text)
        return any(name in squeezed or (len(squeezed) > 3 and squeezed in name) for name in self._names)

    def drop_from(self, title: str) -> str:
        parts = _SEPARATOR.split(title)
        if len(parts) == 1:
            return title
        for index in range(2, len(parts), 2):
            if self.is_named_by(parts[index]):
                return "".join(parts[: index - 1]) or title
        if self.is_named_by(parts[0]):
            return "".join(parts[2:]) or title
        is_tag = len(parts[-1]) < len(title) / 2 and ("|" in parts[-2] or self.is_mentioned_by(parts[-1]))
        return "".join(parts[:-2]) if is_tag else title


def _shown(headings: list[_Element], site: _Site) -> list[tuple[str, _Element]]:
    texts = ((line_of(heading).rstrip("¶🔗 "), heading) for heading in headings[:MAX_HEADINGS])
    return [
        (text, heading)
        for text, heading in texts
        if 0 < len(text) <= MAX_TITLE_CHARS and not site.is_named_by(text) and not is_hidden(heading)
    ]


def _best_match(
    headings: list[tuple[str, _Element]], wordings: set[frozenset[str]], least: float
) -> tuple[str, _Element] | None:
    def overlap(heading: tuple[str, _Element]) -> float:
        words = _words(heading[0])
        return max((2 * len(words & other) / (len(words) + len(other)) for other in wordings if other), default=0)

    best = max(headings, key=overlap, default=None)
    return best if best and overlap(best) >= least else None


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


def _squeeze(text: str) -> str:
    return "".join(_WORD.findall(text.lower()))
