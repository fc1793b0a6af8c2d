"""Options, declared once for the library, the command line, the window and the servers."""

from collections.abc import Sequence
from dataclasses import dataclass

from mantis_core.errors import OptionError

STRATEGIES = ("auto", "article", "composite", "feed", "linklist", "page", "all")
IMAGE_MODES = ("alt", "links", "omit")
BUDGETS = ("cut", "outline")

Selectors = str | Sequence[str] | None


@dataclass(frozen=True, slots=True)
class ExtractOptions:
    """What to take from a page."""

    strategy: str = "auto"
    max_blocks: int | None = None
    min_text_length: int = 0
    include_links: bool = True
    include_images: bool = True
    include_tables: bool = True
    only: Selectors = None
    """Keep what these CSS selectors match, and nothing else."""
    exclude: Selectors = None
    keep: Selectors = None
    """Keep these as well as what the strategy chose."""
    rule_name: str | None = None
    """The site rule that `only`, `exclude` and `keep` came from, for the diagnostics."""
    fragment: bool | None = None
    block_ads: bool = True
    block_cookie_banners: bool = True
    block_chats: bool = True
    block_popups: bool = True

    def __post_init__(self) -> None:
        _require_choice("strategy", self.strategy, STRATEGIES)
        _require_count("max_blocks", self.max_blocks)
        _require_count("min_text_length", self.min_text_length)


@dataclass(frozen=True, slots=True)
class MarkdownOptions:
    """How to write an article as Markdown."""

    frontmatter: bool = False
    images: str = "alt"
    tables: bool = True
    max_chars: int | None = None
    budget: str = "cut"
    source_safety: bool = True

    def __post_init__(self) -> None:
        _require_choice("images", self.images, IMAGE_MODES)
        _require_choice("budget", self.budget, BUDGETS)
        _require_count("max_chars", self.max_chars)


def _require_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise OptionError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def _require_count(name: str, value: object) -> None:
    if value is not None and (not isinstance(value, int) or value < 0):
        raise OptionError(f"{name} must be a whole number, zero or more, not {value!r}")
