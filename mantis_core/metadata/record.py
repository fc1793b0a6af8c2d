"""What a page says about itself."""

from dataclasses import dataclass, field

from lxml.etree import _Element


@dataclass(frozen=True, slots=True)
class Metadata:
    title: str | None = None
    byline: str | None = None
    site_name: str | None = None
    hero: str | None = None
    canonical_url: str | None = None
    language: str | None = None
    published_at: str | None = None
    modified_at: str | None = None
    content_type: str = "unknown"
    headline: _Element | None = field(default=None, compare=False)
    """The heading that shows the title."""
