"""Looks for a page that no browser has rendered: tag defaults, utility classes, `<style>` rules, inline styles."""

from collections.abc import Sequence
from typing import NamedTuple

from mantis_core import look as L
from mantis_core.page import Element, tag_of
from mantis_core.readers.css.declarations import Change, read_declarations
from mantis_core.readers.css.media import applies_on_desktop
from mantis_core.readers.css.sheet import Compound, Rule, Sheet
from mantis_core.readers.css.utilities import utility_changes

_OWN_STYLE = frozenset(("style", "hidden", "id", "popover", "face"))


class _Candidates(NamedTuple):
    """What is known from an element's own names."""

    settled: int | None
    """The look, unless it depends on ancestors."""
    base: int
    rules: list[Rule]
    responsive: Change


class Cascade:
    def __init__(self, sheets: list[str]) -> None:
        self._sheet = Sheet(sheets)
        self._candidates: dict[tuple[str, str], _Candidates] = {}
        self._inline: dict[str, tuple[Change, Change]] = {}
        self._names: dict[Element, tuple[frozenset[str], frozenset[str]]] = {}

    def look_of(self, element: Element, tag: str, classes: str, attributes: Sequence[str]) -> int:
        candidates = self._candidates.get((tag, classes))
        if candidates is None:
            candidates = self._candidates[tag, classes] = self._gather(tag, classes)
        if tag != "dialog" and _OWN_STYLE.isdisjoint(attributes):
            return self._resolve(candidates, element) if candidates.settled is None else candidates.settled
        if "id" in attributes and (name := f"#{element.get('id')}") in self._sheet.names:
            candidates = self._gather(tag, classes, name)
        if _is_closed(element, tag, attributes):
            return L.NOT_DISPLAYED
        style = element.get("style") or (f"font-family:{element.get('face')}" if "face" in attributes else None)
        if not style:
            return self._resolve(candidates, element) if candidates.settled is None else candidates.settled
        if style not in self._inline:
            self._inline[style] = read_declarations(style)
        normal, important = self._inline[style]
        return important.apply(self._resolve(candidates, element, normal))

    def _gather(self, tag: str, classes: str, *extra_names: str) -> _Candidates:
        base = L.TAG_LOOKS.get(tag, 0)
        class_names = classes.split()
        utility, responsive = utility_changes(classes, class_names)
        # The class may size the text in a sheet that isn't here, so an ancestor's `font-size: 0` can't be relied on.
        base = utility.apply(base) | (L.SIZED_FONT if classes else 0)
        rules: list[Rule] = []
        if self._sheet.names:
            names = {tag, *extra_names, *["." + name for name in class_names]}
            for name in self._sheet.names & names:
                rules += [rule for rule in self._sheet.rules_for(name) if rule.names <= names]
        if not rules:
            return _Candidates(responsive.apply(base), base, rules, responsive)
        rules.sort(key=lambda rule: rule.priority)
        candidates = _Candidates(None, base, rules, responsive)
        if any(rule.ancestors for rule in rules):
            return candidates
        return candidates._replace(settled=self._resolve(candidates, None))

    def _resolve(self, candidates: _Candidates, element: Element | None, inline: Change | None = None) -> int:
        look = candidates.base
        rules = candidates.rules
        if rules and element is not None and (parent := element.getparent()) is not None:
            above = self._names_of(parent)[1]
            rules = [rule for rule in rules if rule.names_above <= above and self._matches(rule.ancestors, parent)]
        for rule in rules:
            look = rule.normal.apply(look)
        if inline:
            look = inline.apply(look)
        for rule in rules:
            look = rule.important.apply(look)
        return candidates.responsive.apply(look)

    def _names_of(self, element: Element) -> tuple[frozenset[str], frozenset[str]]:
        """An element's names, and those with all its ancestors' names."""
        known = self._names.get(element)
        if known is None:
            classes = element.get("class", "").split()
            own = frozenset((tag_of(element), f"#{element.get('id')}", *["." + name for name in classes]))
            parent = element.getparent()
            known = self._names[element] = own, own if parent is None else own | self._names_of(parent)[1]
        return known

    def _matches(self, ancestors: tuple[Compound, ...], element: Element | None) -> bool:
        """Matches greedily, which is exact but for rare mixes of child and descendant steps."""
        for names, is_parent in ancestors:
            while element is not None and not names <= self._names_of(element)[0]:
                if is_parent:
                    return False
                element = element.getparent()
            if element is None:
                return False
            element = element.getparent()
        return True


def _is_closed(element: Element, tag: str, attributes: Sequence[str]) -> bool:
    if "hidden" in attributes:
        return element.get("hidden", "").lower() != "until-found"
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
