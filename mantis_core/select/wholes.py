"""Structure has the last word over scores.

A list, a table, a code block or a figure is kept whole, a section keeps its heading, and no paragraph goes missing from
the middle of a text. The training labels are careless about all of these, so none of it is left to the model.
"""

import re

import numpy as np

from mantis_core.select.model.units import Mask
from mantis_core.select.survey import Survey
from mantis_core.table_shape import holds_data, rows_of

_EXHIBITS = frozenset(("pre", "table", "figure"))
_LISTS = frozenset(("ul", "ol", "dl"))
_WHOLES = _EXHIBITS | _LISTS | {"blockquote"}
_FOREIGN = re.compile(
    r"(?<![a-z])(?:ads?(?![a-z])|advert|sponsor|promo|related|recommend|teaser|share|sharing|social|newsletter|subscri"
    r"|signup|sidebar|avatar|author|comment|logo|breadcrumb|toc(?![a-z]))",
    re.IGNORECASE,
)
"""Names of what is set into a text without being part of it."""
_ENOUGH_OF_A_WHOLE = 0.3
_MAX_UNITS_PER_ITEM = 2
_MAX_LABEL_CHARS = 300
_MOSTLY = 0.5
_MIN_SENTENCE_CHARS = 60
_CERTAIN = 2.0
_HOPELESS = -3.0
"""Log-odds under which a short line between paragraphs is taken for a label such as "Advertisement"."""


def made_whole(keeps: Mask, survey: Survey, is_running_text: bool) -> Mask:
    mender = _Mender(keeps & (survey.units.chars > 0), survey)
    mender.fill_gaps(is_running_text)
    mender.settle_wholes()
    mender.settle_headings()
    mender.keep_pictures()
    mender.drop_empty_headings(is_running_text)
    return mender.keeps


class _Mender:
    def __init__(self, keeps: Mask, survey: Survey) -> None:
        self.keeps, self._survey, self._units = keeps, survey, survey.units
        units = survey.units
        self._parents: list[int] = units.parents.tolist()
        self._ends: list[int] = units.ends.tolist()
        self._chars = units.below(units.chars)
        self._link_chars = units.below(units.link_chars)
        self._count()

    def _count(self) -> None:
        units = self._units
        kept = units.chars * self.keeps
        self._kept = units.below(kept)
        self._kept_directly = np.bincount(units.parents, kept * (units.levels == 0), len(kept)) + kept
        self._kept_before = np.cumsum(kept) - kept

    def _keep_all(self, unit: int) -> None:
        self.keeps[unit : self._ends[unit]] = True

    def _is_foreign(self, unit: int) -> bool:
        survey = self._survey
        is_furniture = survey.in_furniture[unit] and not survey.in_furniture[self._parents[unit]]
        return bool(is_furniture or _FOREIGN.search(survey.names(unit)))

    def fill_gaps(self, is_running_text: bool) -> None:
        """Keeps a paragraph, or in running text a whole section, that stands between two of its like."""
        units, survey = self._units, self._survey
        order = np.arange(len(self._kept))
        is_kept = self._kept > _MOSTLY * self._chars
        _, runs = np.unique(units.parents * (len(order) + 1) + survey.paths, return_inverse=True)
        first, last = np.full(len(order), len(order)), np.zeros(len(order), np.intp)
        np.minimum.at(first, runs[is_kept], order[is_kept])
        np.maximum.at(last, runs[is_kept], order[is_kept])
        gaps = (first[runs] < order) & (order < last[runs]) & (self._kept == 0)
        gaps &= self._link_chars < _MOSTLY * self._chars
        for unit in np.flatnonzero(gaps & ((units.chars > 0) | is_running_text)).tolist():
            names = survey.names(unit)
            is_paragraph = units.tags[unit] == "p" and not self._is_foreign(unit)
            is_alike = is_paragraph or names in (survey.names(first[runs[unit]]), survey.names(last[runs[unit]]))
            if is_alike and self._reads_as_text(unit):
                self._keep_all(unit)
        self._count()

    def _reads_as_text(self, unit: int) -> bool:
        units, end = self._units, self._ends[unit]
        if not units.chars[unit]:
            has_paragraph = units.chars[unit:end].max() >= _MIN_SENTENCE_CHARS and "form" not in units.tags[unit:end]
            return bool(has_paragraph and not any(map(self._is_foreign, range(unit, min(end, unit + 3)))))
        is_sentence = units.chars[unit] >= _MIN_SENTENCE_CHARS or units.texts[unit].endswith(tuple('.!?:”"。'))
        return bool(is_sentence or self._survey.logits[unit] > _HOPELESS)

    def settle_wholes(self) -> None:
        tags, settled_until = self._units.tags, 0
        is_open = (self._kept < self._chars) & (self._chars > 0)
        for unit in np.flatnonzero(is_open).tolist():
            if unit < settled_until or tags[unit] not in _WHOLES:
                continue
            is_wanted = self._kept[unit] >= _ENOUGH_OF_A_WHOLE * self._chars[unit] or self._belongs_to_text(unit)
            if (is_wanted or self._kept[unit]) and self._is_one_thing(unit):
                settled_until = self._ends[unit]
                # Part of a list is worse than all of it, and to drop what the model wanted is worse still.
                self._keep_all(unit)
        self._count()

    def _is_one_thing(self, unit: int) -> bool:
        """Tables and lists also lay out pages, posts and product cards, whose parts are judged singly."""
        units, layout = self._units, self._survey.layout
        if units.tags[unit] == "table":
            table = layout.elements[units.boxes[unit]]
            return holds_data(table, rows_of(table, layout.looks))
        if units.tags[unit] not in _LISTS:
            return True
        inner = slice(unit + 1, self._ends[unit])
        items = np.count_nonzero(units.parents[inner] == unit)
        return "div" not in units.tags[inner] or self._ends[unit] - unit - 1 <= _MAX_UNITS_PER_ITEM * items

    def _belongs_to_text(self, unit: int) -> bool:
        is_mostly_links = self._link_chars[unit] > _MOSTLY * self._chars[unit]
        if self._units.tags[unit] in _LISTS:
            lead = unit - 1
            is_introduced = self._survey.logits[lead] > _CERTAIN and self._units.texts[lead].endswith((":", "："))
            if not is_introduced and (is_mostly_links or not self._is_amid_content(unit, self._parents[unit])):
                return False
        return self._stands_in_content(unit)

    def _is_amid_content(self, unit: int, container: int) -> bool:
        before = self._kept_before[unit] - self._kept_before[container]
        return bool(before > 0 and self._kept[container] > before + self._kept[unit])

    def _stands_in_content(self, unit: int) -> bool:
        """Whether a unit, with at most a caption or a label around it, is a part of something that is kept."""
        outer = unit
        while outer and not self._is_foreign(outer):
            container = self._parents[outer]
            if self._kept[container] > self._kept[outer]:
                is_content = self._kept[container] >= _MOSTLY * (self._chars[container] - self._chars[outer])
                is_amid = self._is_amid_content(outer, container)
                return bool(self._kept_directly[container] or (is_content and (is_amid or self._is_section(container))))
            is_label = self._chars[container] - self._chars[unit] <= _MAX_LABEL_CHARS
            if self._link_chars[container] - self._link_chars[unit] > _MIN_SENTENCE_CHARS / 3:
                return False
            if not is_label and self._units.tags[unit] not in ("pre", "table"):
                return False
            outer = container
        return False

    def _is_section(self, container: int) -> bool:
        return (
            container > 0
            and self._chars[container] < 0.95 * self._chars[0]
            or self._units.tags[container] in ("main", "article")
        )

    def settle_headings(self) -> None:
        """A heading goes with what follows it."""
        units, keeps = self._units, self.keeps
        headings = np.flatnonzero(units.levels).tolist()
        with_text = np.flatnonzero(units.chars)
        for heading in reversed(headings):
            end = self._ends[heading]
            place = with_text.searchsorted(end)
            following = with_text[place] if place < len(with_text) else None
            if following is None or self._kept[heading] == self._chars[heading]:
                continue
            is_near = following < self._ends[self._parents[self._parents[heading]]]
            is_above = not 0 < units.levels[following] <= units.levels[heading]
            is_apart = self._survey.in_furniture[heading] and not self._survey.in_furniture[following]
            if keeps[following] and is_near and is_above and not is_apart:
                self._keep_all(heading)
        self._count()

    def keep_pictures(self) -> None:
        """No label speaks of pictures, so they go by their place alone."""
        units = self._units
        pictures = (units.images > 0) & ~self.keeps & (units.chars == 0)
        for unit in np.flatnonzero(pictures).tolist():
            self.keeps[unit] = self._stands_in_content(unit)

    def drop_empty_headings(self, is_running_text: bool) -> None:
        """A heading whose whole section was dropped, such as "Related stories", would look like lost content."""
        units, end = self._units, len(self._ends)
        section_ends = [end] * 7
        for heading in np.flatnonzero(units.levels > 1)[::-1].tolist():
            level, start = units.levels[heading], self._ends[heading]
            section = slice(start, section_ends[level])
            section_ends[level:] = [heading] * (7 - level)
            # Outside running text, a heading or a link can be all there is to a card.
            may_be_empty = is_running_text or not self.keeps[start:].any()
            if self._kept[heading] and not self._link_chars[heading] and may_be_empty:
                if not self.keeps[section].any() and units.chars[section].any():
                    self.keeps[heading:start] = False
