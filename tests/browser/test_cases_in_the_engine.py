"""The paste and structure cases, sent the way that the window sends a paste."""

import contextlib
import runpy
from pathlib import Path

import pytest

import mantis_core as mantis
from mantis_desktop.browser.inputs import LocalDocument

JUDGE = runpy.run_path(str(Path(__file__).parents[1] / "core" / "markdown_judge.py"))
SHAPES = runpy.run_path(str(Path(__file__).parents[1] / "content" / "test_shapes.py"))


@pytest.fixture(scope="module")
def shared_pane(new_pane):
    with contextlib.closing(new_pane()) as pane:
        yield pane


@pytest.mark.parametrize("case", JUDGE["CASES"], ids=lambda case: case["name"])
def test_case(shared_pane, case):
    snapshot = shared_pane.show(LocalDocument.from_html(case["html"], case.get("url")))
    markdown = mantis.to_markdown(mantis.from_snapshot(snapshot))
    assert JUDGE["faults"](case, markdown) == [], markdown


@pytest.mark.parametrize(("html", "url", "expected"), list(SHAPES["shapes"]()))
def test_shape(shared_pane, html, url, expected):
    markdown = mantis.to_markdown(mantis.from_snapshot(shared_pane.show(LocalDocument.from_html(html, url))))
    assert SHAPES["rendered"](markdown) == SHAPES["rendered"](expected), markdown


def test_small_text_that_word_raises_is_a_superscript(shared_pane):
    html = '<p>x<span style="font-size:7.0pt;position:relative;top:-4.0pt">2</span></p>'
    snapshot = shared_pane.show(LocalDocument.from_html(html))
    assert mantis.to_markdown(mantis.from_snapshot(snapshot)).strip() == "x<sup>2</sup>"
