"""What a reader sees around the headline, where pages put the byline and the date."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from lxml.etree import _Element

from mantis_core.metadata.declared import tidy

ELEMENTS_AFTER_HEADLINE = 120
ELEMENTS_BEFORE_HEADLINE = 40
CLOSEST_ELEMENTS = 40
MAX_SHORT_TEXT_CHARS = 120
MAX_LINE_ELEMENTS = 40

_UNSEEN_TAGS = frozenset({"script", "style", "template", "noscript", "svg", "button", "select", "textarea", "head"})
_LINE_TAGS = frozenset({"br", "div", "p", "li", "dt", "dd", "td", "h1", "h2", "h3", "h4", "h5", "h6", "time"})
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?![.\d])", re.I)
_HIDING_CLASSES = frozenset(
    {"hidden", "d-none", "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "headerlink"}
)
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid)")
_ELSEWHERE_TAGS = frozenset({"nav", "aside", "blockquote", "figure", "dialog"})
_ELSEWHERE_NAME = re.compile(
    r"(?:^|[\s_-])(?:comments?(?:list)?|kommentare?|related|recommended|recent|popular|trending|testimonials?"
    r"|reviews?|replies|cookies?)(?![a-z])"
)
# A post's own classes list its tags and state ("tag-reviews", "has-comments").
_DESCRIBES_THE_POST = re.compile(r"(?:^|\s)(?:tag|category|has|with|no|type)-\S*")


class Spot(NamedTuple):
    """An element that may hold a byline or a date."""

    element: _Element
    names: str
    """Its class, id and other naming attributes, in lower case."""


class Masthead:
    """The elements near the headline, nearest first. Read only if the declarations fall short."""

    def __init__(self, root: _Element, headline: _Element | None) -> None:
        self.root = root
        self.headline = headline
        self._around_headline = set(headline.iterancestors()) if headline is not None else set()

    @cached_property
    def closest_spots(self) -> list[Spot]:
        return _spots(islice(self._by_distance, CLOSEST_ELEMENTS))

    @cached_property
    def spots(self) -> list[Spot]:
        return self.closest_spots + _spots(self._by_distance)

    @cached_property
    def _by_distance(self) -> Iterator[_Element]:
        """Two steps down the page for each step up, since credits usually follow the headline."""
        if self.headline is None:
            return iter(())
        after = islice(chain(self.headline.iterdescendants(), _following(self.headline)), ELEMENTS_AFTER_HEADLINE)
        before = islice(_preceding(self.headline), ELEMENTS_BEFORE_HEADLINE)
        return (element for step in zip_longest(after, after, before) for element in step if element is not None)

    @staticmethod
    def short_texts(spots: list[Spot]) -> Iterator[tuple[_Element, str]]:
        """Each text too short to be prose, with the element that holds it."""
        for element, _ in spots:
            for holder, text in ((element, element.text), (element.getparent(), element.tail)):
                if text and holder is not None and 1 < len(text := " ".join(text.split())) <= MAX_SHORT_TEXT_CHARS:
                    yield holder, text

    def speaks_for_page(self, element: _Element) -> bool:
        """Whether `element` shows, outside comments, teasers and quotations."""
        for node in (element, *element.iterancestors()):
            if node in self._around_headline or node.tag == "body":
                return True
            if is_hidden(node) or node.tag in _ELSEWHERE_TAGS:
                return False
            names = names_of(node)
            if _ELSEWHERE_NAME.search(names) and _ELSEWHERE_NAME.search(_DESCRIBES_THE_POST.sub("", names)):
                return False
        return True


def _spots(elements: Iterable[_Element]) -> list[Spot]:
    return [Spot(element, names_of(element)) for element in elements if element.tag not in _UNSEEN_TAGS]


def names_of(element: _Element) -> str:
    naming = ("class", "id", "itemprop", "rel", "data-testid", "property")
    return " ".join([value for key, value in element.items() if key in naming]).lower()


def is_hidden(element: _Element) -> bool:
    """Judged by the element's own markup."""
    if element.tag in _UNSEEN_TAGS or element.get("hidden") is not None:
        return True
    if (style := element.get("style")) and _HIDING_STYLE.search(style):
        return True
    classes = element.get("class")
    return bool(classes and not _HIDING_CLASSES.isdisjoint(classes.split()) and not _SHOWN_WHEN_WIDE.search(classes))


def line_of(element: _Element, separator: str = " ") -> str:
    """The visible text of a small element, with `separator` between its boxes. Empty for a large one."""
    if not len(element):
        return tidy(element.text or "")
    if next(islice(element.iter(), MAX_LINE_ELEMENTS, None), None) is not None:
        return ""
    return tidy("".join(_pieces(element, separator)))


def _pieces(element: _Element, separator: str) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if not is_hidden(child):
            # Style sheets set touching elements apart; a credit's name and date are often such a pair.
            touches = separator != " " and not child.tail and child.getnext() is not None
            edge = separator if child.tag in _LINE_TAGS else ""
            yield edge
            yield from _pieces(child, separator)
            yield separator if touches else edge
        yield child.tail or ""


def _following(start: _Element) -> Iterator[_Element]:
    for node in (start, *start.iterancestors()):
        for sibling in node.itersiblings():
            yield from sibling.iter()


def _preceding(start: _Element) -> Iterator[_Element]:
    """Backwards through the document, leaving out the elements around `start`."""
    for node in (start, *start.iterancestors()):
        if node.tag == "body":
            return
        for sibling in node.itersiblings(preceding=True):
            pending = [sibling]
            while pending:
                element = pending.pop()
                yield element
                pending.extend(element[-ELEMENTS_BEFORE_HEADLINE:])
