"""What a page says of itself outside its body."""

import re
from typing import NamedTuple

from mantis_core.page import Element

_DECLARED_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)')
_PATH = re.compile(r"//[^/?#]*([^#]*)")
_WORD = re.compile(r"[a-z]+|\d{3,}")
_MAX_SIGN_CHARS = 300


class Topic(NamedTuple):
    title: str
    summary: str
    signs: dict[str, list[str]]
    """Hints at the kind of page, by where they were found."""


def stated_topic(root: Element, url: str | None) -> Topic:
    title = summary = ""
    keys: list[str] = []
    types: list[str] = []
    for element in root.iter("title", "meta", "script"):
        if element.tag == "meta":
            key = (element.get("property") or element.get("name") or "").lower()
            keys.append(key)
            if key == "description":
                summary = summary or element.get("content", "").strip()
            elif key in ("og:type", "generator"):
                keys += _WORD.findall(element.get("content", "").lower())[:1]
        elif element.tag == "title":
            title = title or " ".join((element.text or "").split())
        elif element.get("type") == "application/ld+json":
            types += _DECLARED_TYPE.findall(element.text or "")
    signs = {
        "title": _WORD.findall(title[:_MAX_SIGN_CHARS].lower()),
        "meta": keys,
        "type": types,
        "path": _path_signs(url),
    }
    return Topic(title, summary, signs)


def _path_signs(url: str | None) -> list[str]:
    """The words and the shape of an address's path. Its host is never looked at."""
    found = _PATH.search(url or "")
    if not found:
        return []
    path = found[1][:_MAX_SIGN_CHARS].lower()
    steps = [step for step in path.partition("?")[0].split("/") if step]
    shape = [f"depth{len(steps)}", f"dashes{min(steps[-1].count('-'), 6) if steps else ''}"]
    words = [word if word.isalpha() else f"digits{min(len(word), 7)}" for word in _WORD.findall(path)]
    return [*shape, *words, *(f"{step}/" for step in steps[:-1])]
