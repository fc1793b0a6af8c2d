"""What a highlighter draws around code: a language label, Copy buttons and line numbers."""

import re
from enum import Enum, auto
from functools import lru_cache
from itertools import islice

from mantis_core.page import Element, text_of
from mantis_core.structure.languages import known_language

MAX_TOOLBAR_CHARS = 60
NUMBERS = re.compile(r"[\d\s.:|]*\Z")
_COPY_LABEL = re.compile(r"(?:copy|copied|kopieren|copier|copiar|复制|コピー).{0,20}\Z", re.IGNORECASE)
_CONTROL = re.compile(
    r"(?:copy|copied|edit|run|download|expand|collapse|wrap|raw)(?: code| snippet| to clipboard| lines)?!?"
    r"|(?:code )?kopieren|copier(?: le code)?|copiar(?: código)?|复制(?:代码)?|コピー(?:する)?|content_copy"
    r"|(?:enter|exit) fullscreen mode|use code with caution\.?|code snippet"
)
_NEVER_TOOLBARS = frozenset(("p", "li", "pre", "code", "td", "th", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "summary"))
_TABLE_PARTS = frozenset(("td", "tr", "tbody"))
_LEVELS_OF_WRAPPERS = 10
_MAX_TOOLBAR_ELEMENTS = 60
_MAX_TOOLBARS_IN_A_ROW = 4


class ClassRole(Enum):
    GUTTER = auto()
    TOOLBAR = auto()
    LINE = auto()
    BREAK = auto()


_ROLES = {
    ClassRole.GUTTER: re.compile(
        r"gutter|line-?n(?:o|os|um|umber|umbers|r)(?:-rows|-wrapper|div)?(?:$|[\s_])|blob-num|ln-numbers|-nums(?:$|\s)"
        r"|(?:^|\s)(?:ln|lnt|gl)(?:$|\s)"
    ),
    ClassRole.TOOLBAR: re.compile(r"copy-?(?:button|btn|code)|toolbar|clipboard-(?:button|btn)"),
    ClassRole.LINE: re.compile(r"(?:^|\s)(?:line|code-line|token-line|cm-line|highlight-line|cb-line)(?:$|\s)"),
    ClassRole.BREAK: re.compile(r"c-mrkdwn__br"),
}


@lru_cache(maxsize=1024)
def class_role(classes: str) -> ClassRole | None:
    lowered = classes.lower()
    return next((role for role, pattern in _ROLES.items() if pattern.search(lowered)), None)


def is_copy_label(text: str) -> bool:
    return bool(_COPY_LABEL.match(text)) and not text.lower().startswith("copyright")


def strip_toolbars(listing: Element, looks: dict[Element, int]) -> str | None:
    """Removes from `looks` the toolbars within the wrappers of a listing. Returns the language that one named."""
    language = None
    node = listing
    for _ in range(_LEVELS_OF_WRAPPERS):
        parent = node.getparent()
        if parent is None or node.tag == "body":
            break
        if node.tag not in _TABLE_PARTS:
            named, nothing_before = _strip_side(node, looks, preceding=True)
            _, nothing_after = _strip_side(node, looks, preceding=False)
            language = language or named
            if not (nothing_before and nothing_after) or (parent.text or "").strip():
                break
        node = parent
    return language


def _strip_side(node: Element, looks: dict[Element, int], preceding: bool) -> tuple[str | None, bool]:
    """The language that was named, and whether nothing else stands on this side."""
    language = None
    for count, sibling in enumerate(node.itersiblings(preceding=preceding)):
        between = sibling.tail if preceding else (sibling.getprevious() if count else node).tail  # type: ignore[union-attr]
        if count == _MAX_TOOLBARS_IN_A_ROW or (between or "").strip():
            return language, False
        if sibling not in looks:
            continue
        labels = _labels(sibling, looks)
        if labels is None:
            return language, False
        names = [name for label in labels if (name := known_language(label))]
        # Several names are tabs, and a name between two listings belongs to the second.
        if len(set(names)) > 1 or (names and not preceding and sibling.getnext() is not None and len(labels) == 1):
            return language, False
        if labels:
            del looks[sibling]
        language = language or next(iter(names), None)
    return language, True


def _labels(element: Element, looks: dict[Element, int]) -> list[str] | None:
    """The words of a toolbar, or None if the element holds anything else."""
    if element.tag in _NEVER_TOOLBARS:
        return None
    if class_role(element.get("class", "")) is ClassRole.GUTTER and NUMBERS.match(numbers := text_of(element)):
        return [numbers]
    parts = [part for part in islice(element.iter(), _MAX_TOOLBAR_ELEMENTS + 1) if part in looks]
    if len(parts) > _MAX_TOOLBAR_ELEMENTS or any(
        part.tag in ("pre", "code", "img", "h2", "h3", "h4") for part in parts
    ):
        return None
    texts = [text for part in parts for text in (part.text, None if part is element else part.tail) if text]
    labels = [label for text in texts if (label := " ".join(text.lower().split()))]
    if not all(_CONTROL.fullmatch(label) or known_language(label) for label in labels):
        return None
    # A line of a letter is a bare box too.
    is_designed = any(part.get("class") or part.tag == "button" for part in parts)
    return labels if not labels or (is_designed and len(text_of(element)) <= 2 * MAX_TOOLBAR_CHARS) else None
