"""Plain prose and Markdown, as HTML for the static reader."""

from collections.abc import Sequence
from html import escape
from typing import Any

from mantis_core.limits import require_size


def prose_as_html(text: str) -> str:
    """A blank line ends a paragraph, and every other line end stays one."""
    require_size(len(text))
    lines = "\n".join(text.splitlines())
    return f'<div style="white-space:pre-line">{escape(lines, quote=False)}</div>'


def markdown_as_html(text: str) -> str:
    from mantis_core.dialect import markdown_parser

    def formula(renderer: object, tokens: Sequence[Any], index: int, *_: object) -> str:
        tag = "span" if tokens[index].type == "math_inline" else "div"
        return (
            f'<{tag} class="math" data-math="{escape(tokens[index].content)}">{escape(tokens[index].content)}</{tag}>'
        )

    require_size(len(text))
    parser = markdown_parser()
    parser.add_render_rule("math_inline", formula)
    parser.add_render_rule("math_block", formula)
    html: str = parser.render(text.removeprefix("\ufeff"))
    return html
