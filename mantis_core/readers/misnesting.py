"""Tag soup that a browser untangles and lxml does not.

lxml ends `<h2>`, `<b>` or `<pre>` at a paragraph or table inside it, and never reopens emphasis that was closed
out of turn. It does report both, so only a page that needs it pays for this rewrite.
"""

import re

SHIELD = "mantis-shield"
"""lxml only ends the innermost element, so an unknown one in between protects it. It is stripped after parsing."""

_EMPHASIS = frozenset(("b", "strong", "i", "em", "s", "strike", "u", "tt"))
_ENDED_EARLY = frozenset(("h1", "h2", "h3", "h4", "h5", "h6", "pre", "address"))
_PARAGRAPHS = frozenset(("p", "li"))
_MAX_REOPENED = 6
_NAMES = "|".join(sorted(_EMPHASIS | _ENDED_EARLY))
_REPORT = re.compile(rf"Unexpected end tag : (?:{_NAMES})\s*\Z")
_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style|textarea|title|xmp)[\s>].*?(?:</\1|\Z)"
    r"""|(/?)([a-z][^\s/<>]*+)(?:[^<>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+>)""",
    re.IGNORECASE | re.DOTALL,
)


def is_misnested(parser_errors: list[str]) -> bool:
    return any(map(_REPORT.match, parser_errors))


def renest(text: str) -> str:
    return _TAG.sub(_Renester().rewrite, text)


class _Renester:
    def __init__(self) -> None:
        self._open: list[tuple[str, str, bool]] = []
        """Open emphasis: its name, its start tag, and whether it began inside a paragraph."""
        self._in_paragraph = False

    def rewrite(self, match: re.Match[str]) -> str:
        tag, closes, name = match[0], match[2], (match[3] or "").lower()
        if name in _ENDED_EARLY and not closes:
            return f"{tag}<{SHIELD}>"
        if name in _EMPHASIS:
            return self._close(name, tag) if closes else self._start(name, tag)
        if name in _PARAGRAPHS:
            self._in_paragraph = not closes
            carried = [entry for entry in self._open if entry[2]]
            return _end_tags(carried) + tag + ("" if closes else _start_tags(carried))
        if name in ("td", "th", "table"):
            self._open.clear()
            self._in_paragraph = False
        return tag

    def _start(self, name: str, tag: str) -> str:
        self._open.append((name, tag, self._in_paragraph))
        del self._open[:-_MAX_REOPENED]
        return tag if self._in_paragraph else f"{tag}<{SHIELD}>"

    def _close(self, name: str, tag: str) -> str:
        for index in reversed(range(len(self._open))):
            if self._open[index][0] == name:
                inner = self._open[index + 1 :]
                del self._open[index]
                return _end_tags(inner) + tag + _start_tags(inner)
        return tag


def _start_tags(entries: list[tuple[str, str, bool]]) -> str:
    return "".join(tag for _, tag, _ in entries)


def _end_tags(entries: list[tuple[str, str, bool]]) -> str:
    return "".join(f"</{name}>" for name, _, _ in reversed(entries))
