"""A page as a training example: what the network sees, and what it should say."""

from dataclasses import dataclass

import numpy as np
from corpus import Sample
from labels import content_shares, words

from mantis_core.layout import lay_out
from mantis_core.readers.html import read_html
from mantis_core.select.model.features import Context, describe, stated_topic
from mantis_core.select.model.tokens import words_of
from mantis_core.select.model.units import units_of


@dataclass
class Example:
    sample: Sample
    measures: np.ndarray
    context: Context
    words: list[list[bytes]]
    sizes: np.ndarray
    """The number of words in each unit."""
    shares: np.ndarray
    """The share of each unit's words that is content."""
    known: np.ndarray
    """Which units have a label."""
    truth_size: int
    """The number of words in the main text; 0 where only snippets are known."""


def make_example(sample: Sample, taught_text: str | None) -> Example:
    """`taught_text` stands in for the main text of a page that has only snippets."""
    page = read_html(sample.html(), sample.url)
    layout = lay_out(page)
    units = units_of(layout)
    measures, context = describe(layout, units, *stated_topic(page.root))
    truth = taught_text if sample.text is None else sample.text
    sizes = np.array([len(words(text)) for text in units.texts], np.float32)
    shares = np.array(content_shares(units.texts, truth or ""), np.float32)
    known = (sizes > 0) & bool(truth)
    for snippets, share in ((sample.wanted, 1.0), (sample.unwanted, 0.0)) if sample.text is None else ():
        for snippet in snippets:
            flat = " ".join(words(snippet))
            holders = [unit for unit, text in enumerate(units.texts) if flat and flat in " ".join(words(text))]
            if len(holders) == 1 or not share:
                shares[holders], known[holders] = share, True
    return Example(sample, measures, context, words_of(layout, units), sizes, shares, known, len(words(truth or "")))


def taught_text(sample: Sample) -> str | None:
    """Trafilatura's output, where it agrees with every snippet."""
    if sample.text is not None:
        return None
    import trafilatura

    text = trafilatura.extract(sample.html(), url=sample.url, include_comments=False) or ""
    flat = " ".join(text.split())
    holds = [" ".join(snippet.split()) in flat for snippet in (*sample.wanted, *sample.unwanted)]
    return text if holds == [True] * len(sample.wanted) + [False] * len(sample.unwanted) else None
