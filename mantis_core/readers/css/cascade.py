"""Looks for a page that no browser has rendered: tag defaults, utility classes, `<style>` rules, inline styles."""

import re
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from mantis_core import look as L
from mantis_core.page import Element, tag_of
from mantis_core.readers.css.declarations import Change, read_declarations
from mantis_core.readers.css.media import applies_on_desktop
from mantis_core.readers.css.sheet import Compound, Rule, Sheet, bits_of
from mantis_core.readers.css.utilities import utility_changes

_OWN_STYLE = frozenset(("style", "hidden", "id", "popover", "face"))
_SETS_DISPLAY = re.compile(r"(?<![\w-])display\s*:\s*(?:block|flex|grid|inline)")


class _Candidates(NamedTuple):
    """What is known from an element's own names."""

    usual: int
    """The look where no rule with ancestors matches."""
    needs_ancestors: bool
    base: int
    rules: list[Rule]
    responsive: Change | None


class Cascade:
    def __init__(self, sheets: list[str]) -> None:
        self._sheet = Sheet(sheets)
        self._candidates: dict[tuple[str, str], _Candidates] = {}
        self._inline: dict[str, tuple[Change, Change]] = {}
        self._names: dict[tuple[str, str | None, str | None], tuple[set[str], int]] = {}
        self._lineages: dict[Element, tuple[set[str], int]] = {}

    def look_of(self, element: Element, tag: str, classes: str, attributes: Sequence[str]) -> int:
        candidates = self._candidates.get((tag, classes))
        if candidates is None:
            candidates = self._candidates[tag, classes] = self._gather(tag, classes)
        if tag == "dialog" or (attributes and not _OWN_STYLE.isdisjoint(attributes)):
            if _is_closed(element, tag, attributes):
                return L.NOT_DISPLAYED
            if "id" in attributes and (name := f"#{element.get('id')}") in self._sheet.names:
                candidates = self._gather(tag, classes, name)
            style = element.get("style") or (f"font-family:{element.get('face')}" if "face" in attributes else None)
            if style:
                normal, important = self._inline.get(style) or self._inline.setdefault(style, read_declarations(style))
                return important.apply(_apply(candidates, self._matching(candidates.rules, element), normal))
        if candidates.needs_ancestors:
            return _apply(candidates, self._matching(candidates.rules, element))
        return candidates.usual

    def _gather(self, tag: str, classes: str, *extra_names: str) -> _Candidates:
        base, responsive = L.TAG_LOOKS.get(tag, 0), None
        class_names = classes.split()
        if class_names:
            # A class may size the text in a sheet that isn't here, so an ancestor's `font-size: 0` can't be relied on.
            base |= L.SIZED_FONT
            if utilities := utility_changes(classes, class_names):
                base, responsive = utilities[0].apply(base), utilities[1]
        rules: list[Rule] = []
        if known := self._sheet.names:
            names = {tag, *extra_names, *["." + name for name in class_names]}
            for name in names:
                if name in known:
                    rules += [rule for rule in self._sheet.rules_for(name) if rule.names <= names]
        candidates = _Candidates(base, False, base, rules, responsive)
        if not rules and not responsive:
            return candidates
        rules.sort(key=itemgetter(0))
        certain = [rule for rule in rules if not rule.ancestors]
        return _Candidates(_apply(candidates, certain), len(certain) < len(rules), base, rules, responsive)

    def _matching(self, rules: list[Rule], element: Element) -> list[Rule]:
        parent = element.getparent() if rules else None
        if parent is None:
            return [rule for rule in rules if not rule.ancestors]
        absent = ~self._lineage(parent)[1]
        return [rule for rule in rules if not rule.bits_above & absent and self._matches(rule.ancestors, parent)]

    def _lineage(self, element: Element) -> tuple[set[str], int]:
        """An element's names, and the bits of those and of all its ancestors' names."""
        known = self._lineages.get(element)
        if known is None:
            key = tag, classes, name = tag_of(element), element.get("class"), element.get("id")
            known = self._names.get(key)
            if known is None:
                own = {tag, f"#{name}", *["." + part for part in (classes or "").split()]}
                known = self._names[key] = own, bits_of(own)
            if (parent := element.getparent()) is not None:
                known = known[0], known[1] | self._lineage(parent)[1]
            self._lineages[element] = known
        return known

    def _matches(self, ancestors: tuple[Compound, ...], element: Element | None) -> bool:
        """Matches greedily, which is exact but for rare mixes of child and descendant steps."""
        for names, is_parent in ancestors:
            while element is not None and not names <= self._lineages[element][0]:
                if is_parent:
                    return False
                element = element.getparent()
            if element is None:
                return False
            element = element.getparent()
        return True


def _apply(candidates: _Candidates, rules: list[Rule], inline: Change | None = None) -> int:
    look = candidates.base
    for rule in rules:
        look = look & ~rule.normal.mask | rule.normal.bits
    if inline:
        look = inline.apply(look)
    for rule in rules:
        if rule.important.mask:
            look = rule.important.apply(look)
    return candidates.responsive.apply(look) if candidates.responsive else look


def _is_closed(element: Element, tag: str, attributes: Sequence[str]) -> bool:
    if "hidden" in attributes:
        is_overruled = _SETS_DISPLAY.search(element.get("style", ""))
        return element.get("hidden", "").lower() != "until-found" and not is_overruled
    return "popover" in attributes or (tag == "dialog" and "open" not in attributes)


def document_sheets(root: Element) -> list[str]:
    """The text of each `<style>` that applies to the document."""
    return [
        style.text
        for style in root.iter("style")
        if style.text
        and applies_on_desktop(style.get("media", ""))
        and next(style.iterancestors("noscript", "template", "svg"), None) is None
    ]
