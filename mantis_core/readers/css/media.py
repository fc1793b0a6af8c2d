"""Media queries, judged for a desktop screen."""

import re

from mantis_core.readers.css.declarations import pixels

DESKTOP_WIDTH = 1280
_BOUND = re.compile(r"(min|max)-(?:device-)?width\s*:\s*([\w.]+)|width\s*([<>])=?\s*([\w.]+)")
_LOWER_RANGE = re.compile(r"([\w.]+)\s*<=?\s*width")
_NOT_DESKTOP = re.compile(
    r"print|speech|handheld|portrait|prefers-|forced-colors|contrast|max-height|hover\s*:\s*none|coarse"
    r"|pixel-ratio|resolution|scripting"
)


def applies_on_desktop(queries: str) -> bool:
    return any(map(_holds, queries.lower().split(",")))


def _holds(query: str) -> bool:
    holds = not _NOT_DESKTOP.search(query)
    for bound, length, comparison, other_length in _BOUND.findall(query):
        limit = pixels(length or other_length) or 0
        holds &= limit <= DESKTOP_WIDTH if bound == "min" or comparison == ">" else limit >= DESKTOP_WIDTH
    for length in _LOWER_RANGE.findall(query):
        holds &= (pixels(length) or 0) <= DESKTOP_WIDTH
    return holds != query.lstrip().startswith("not ")
