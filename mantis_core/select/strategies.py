"""The strategies that look for a page's content."""

from mantis_core.layout import Layout
from mantis_core.page import Page
from mantis_core.select.choice import Choice, choose_page

_DOMINANT_SHARE = 0.8


def choose_content(page: Page, layout: Layout, strategy: str) -> Choice:
    """The smallest container that holds most of the prose outside the furniture."""
    choice = choose_page(layout)
    prose = [
        (len(t) - links) * kept for t, links, kept in zip(layout.texts, layout.link_chars, choice.keeps, strict=True)
    ]
    for box in range(len(prose) - 1, 0, -1):
        prose[layout.parents[box]] += prose[box]
    containers = [box for box in range(len(prose)) if layout.tags[box] in ("body", "main", "article")]
    scope = max(box for box in containers if prose[box] >= _DOMINANT_SHARE * prose[0])
    choice.keeps = [kept and scope <= box < layout.ends[scope] for box, kept in enumerate(choice.keeps)]
    choice.strategy = "article" if strategy == "auto" else strategy
    choice.confidence = round(prose[scope] / max(1, prose[0]), 2)
    return choice
