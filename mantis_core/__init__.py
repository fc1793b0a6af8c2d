"""HTML, or a snapshot of a rendered page, to clean and citable Markdown.

Names load on first use, so that importing an error or an option costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mantis_core.api import analyze as analyze
    from mantis_core.api import from_html as from_html
    from mantis_core.api import from_markdown as from_markdown
    from mantis_core.api import from_snapshot as from_snapshot
    from mantis_core.api import from_text as from_text
    from mantis_core.api import walker_script as walker_script
    from mantis_core.article import Article as Article
    from mantis_core.diagnostics import WARNINGS as WARNINGS
    from mantis_core.errors import InputError as InputError
    from mantis_core.errors import LimitError as LimitError
    from mantis_core.errors import MantisError as MantisError
    from mantis_core.errors import OptionError as OptionError
    from mantis_core.limits import MAX_INPUT_BYTES as MAX_INPUT_BYTES
    from mantis_core.options import ExtractOptions as ExtractOptions
    from mantis_core.options import MarkdownOptions as MarkdownOptions
    from mantis_core.readers.html import PreparedHtml as PreparedHtml
    from mantis_core.readers.html import prepare_html as prepare_html
    from mantis_core.readers.image import from_image as from_image
    from mantis_core.readers.source import decode as decode
    from mantis_core.writers.html import render_markdown as render_markdown
    from mantis_core.writers.html import to_html as to_html
    from mantis_core.writers.markdown import to_markdown as to_markdown
    from mantis_core.writers.markdown import write_markdown as write_markdown
    from mantis_core.writers.markdown_blocks import Markdown as Markdown
    from mantis_core.writers.markdown_blocks import Span as Span

_MODULES = {
    "api": "analyze from_html from_markdown from_snapshot from_text walker_script",
    "article": "Article",
    "diagnostics": "WARNINGS",
    "errors": "InputError LimitError MantisError OptionError",
    "limits": "MAX_INPUT_BYTES",
    "options": "ExtractOptions MarkdownOptions",
    "readers.html": "PreparedHtml prepare_html",
    "readers.image": "from_image",
    "readers.source": "decode",
    "writers.html": "render_markdown to_html",
    "writers.markdown": "to_markdown write_markdown",
    "writers.markdown_blocks": "Markdown Span",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}


def __dir__() -> list[str]:
    return sorted(_HOMES)


if not TYPE_CHECKING:
    __all__ = __dir__()

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
