"""In a thread, a reader must be able to tell where a post begins and who wrote it. Labels seldom agree on that."""

import re

import numpy as np

from mantis_core.select.model.units import Ints, Mask
from mantis_core.select.survey import Survey

_MAX_LABEL_CHARS = 80
_MIN_POSTS = 2
_WRITER = re.compile(
    r"author|user-?_?name|poster\b|creator|nick|\bhnuser|/(?:u|users?|members?|profiles?|people)/|member(?:list)?\.php"
    r"|user\?",
    re.IGNORECASE,
)


def evenly_signed(keeps: Mask, posts: Ints, survey: Survey) -> Mask:
    """Keeps each post's writer. A line that every post has, such as its date, stays in all of them or in none."""
    units, paths = survey.units, survey.paths
    if len(posts) < _MIN_POSTS:
        return keeps
    has_text = units.inside(posts) & (units.chars > 0)
    longest = np.zeros(len(paths), np.intp)
    np.maximum.at(longest, paths[has_text], units.chars[has_text])
    is_label = has_text & (longest[paths] <= _MAX_LABEL_CHARS)
    counts = np.bincount(paths, is_label)[paths]
    is_usual = is_label & (2 * counts > len(posts)) & (counts >= _MIN_POSTS)
    keeps = np.where(is_usual, 2 * np.bincount(paths, is_label & keeps)[paths] >= counts, keeps)
    signed = _writers(is_usual, posts, survey)
    keeps[signed] = True
    return keeps


def _writers(is_usual: Mask, posts: Ints, survey: Survey) -> list[int]:
    """In each post, the first of its usual lines that is named or linked as a person."""
    units, inline_names = survey.units, survey.layout.inline_names
    writers = []
    for post in posts.tolist():
        for line in (post + np.flatnonzero(is_usual[post : units.ends[post]])).tolist():
            if _WRITER.search(" ".join((survey.names(line), *inline_names[units.boxes[line]]))):
                writers.append(line)
                break
    return writers
