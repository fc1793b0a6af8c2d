"""The paste and structure cases, sent the way that the window sends a paste."""

import contextlib
import runpy
from pathlib import Path

import pytest

import mantis_core as mantis
from mantis_desktop.browser.inputs import LocalDocument

JUDGE = runpy.run_path(str(Path(__file__).parents[1] / "core" / "markdown_judge.py"))


@pytest.fixture(scope="module")
def shared_pane(new_pane):
    with contextlib.closing(new_pane()) as pane:
        yield pane


@pytest.mark.parametrize("case", JUDGE["CASES"], ids=lambda case: case["name"])
def test_case(shared_pane, case):
    snapshot = shared_pane.show(LocalDocument.from_html(case["html"], case.get("url")))
    markdown = mantis.to_markdown(mantis.from_snapshot(snapshot))
    assert JUDGE["faults"](case, markdown) == [], markdown
