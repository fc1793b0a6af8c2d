"""Which pictures are not content: emoji, tracking pixels, and a page's own decoration."""

import re
import unicodedata

from mantis_core.page import Element

_EMOJI_CLASS = re.compile(r"emoji|emoticon|smil(?:ey|ie)", re.IGNORECASE)
_SHORTCODE = re.compile(r":[\w+-]+:\Z")
_DECORATIVE_NAME = re.compile(r"(?<![a-z])(?:(?:gr)?avatar|(?:fav)?icon|logo|badge|social|sprite|spinner)s?(?![a-z])")
_PIXELS = re.compile(r"\s*(\d{1,6})(?:px)?\s*\Z", re.ASCII)
_MAX_PIXEL_SIDE = 2
_MAX_ICON_SIDE = 48
_MIN_CONTENT_WIDTH = 300
_MAX_EMOJI_CHARS = 11


def emoji_text(image: Element, description: str) -> str | None:
    if not description:
        return image.get("data-stringify-emoji") or image.get("data-emoji")
    if len(description) <= _MAX_EMOJI_CHARS and not description.isascii():
        categories = {unicodedata.category(char) for char in description}
        if "So" in categories and categories <= {"So", "Sk", "Mn", "Cf"}:
            return description
    if _SHORTCODE.match(description) or _EMOJI_CLASS.search(image.get("class", "")):
        return image.get("data-emoji-fallback") or description
    return None


def is_tracking_pixel(image: Element) -> bool:
    sides = _sides(image)
    is_lazy = any(name.startswith("data-") and "src" in name for name in image.attrib)
    return bool(sides) and min(sides) <= _MAX_PIXEL_SIDE and not is_lazy


def is_decorative(image: Element, address: str, description: str) -> bool:
    sides = _sides(image)
    if sides and _MAX_PIXEL_SIDE < max(sides) <= _MAX_ICON_SIDE:
        return True
    if (sides and max(sides) >= _MIN_CONTENT_WIDTH) or next(image.iterancestors("figure"), None) is not None:
        return False
    parent = image.getparent()
    around = "" if parent is None else parent.get("class", "")
    short_description = description if description.count(" ") < 3 else ""
    return bool(_DECORATIVE_NAME.search(f"{image.get('class', '')} {around} {address} {short_description}".lower()))


def _sides(image: Element) -> list[int]:
    return [int(found[1]) for name in ("width", "height") if (found := _PIXELS.match(image.get(name, "")))]
