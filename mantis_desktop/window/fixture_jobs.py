"""What the Fixtures panel asks of its worker. Nothing here imports Qt."""

import contextlib
from dataclasses import dataclass, replace
from pathlib import Path

from mantis_core import fixtures
from mantis_core.fixtures import Fixture
from mantis_desktop.window.jobs import Job, article_of

MAX_DIFFERENCES_SHOWN = 150
MAX_PASSAGE_CHARS = 300
CONTEXT_CHARS = 50
F1_MARGIN = 0.03
_PAGE_TYPE_OF = {"docs": "documentation", "recipe": "article", "newsletter": "article"}

Stamps = dict[Path, tuple[int, int]]
"""Each of a fixture's files, with its time of change and its size."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """A scorecard result, cut down to what the panel shows."""

    name: str
    page_type: str
    failures: tuple[str, ...]
    figures: tuple[float, float, float] | None
    """Precision, recall and F1."""
    diff: tuple[tuple[str, str, str], ...]
    """Kind, text and selector."""
    missing: tuple[str, ...]
    extra: tuple[str, ...]


def scan(folder: Path) -> dict[Path, Stamps]:
    found: dict[Path, Stamps] = {}
    for path in fixtures.find_fixtures(folder):
        found[path] = {}
        for part in (path, *(Fixture("", "", is_snapshot, path=path).source_path for is_snapshot in (True, False))):
            with contextlib.suppress(OSError):
                if part:
                    found[path][part] = (status := part.stat()).st_mtime_ns, status.st_size
    return found


def check(fixture: Fixture | Path) -> Verdict:
    from mantis_core.scorecard import check_fixture

    result = check_fixture(fixture)
    score = result.score
    if score is None:
        return Verdict(result.name, result.page_type, result.failures, None, (), (), ())
    changed = [index for index, passage in enumerate(score.diff) if passage.kind != "same"][:MAX_DIFFERENCES_SHOWN]
    near = sorted({index + step for index in changed for step in (-1, 0) if index + step >= 0})
    return Verdict(
        result.name,
        result.page_type,
        result.failures,
        (score.precision, score.recall, score.f1),
        tuple(
            (each.kind, _shortened(each.kind, each.text), each.selector or "")
            for each in map(score.diff.__getitem__, near)
        ),
        tuple(each.selector or "" for each in score.missing),
        tuple(each.selector or "" for each in score.extra),
    )


def _shortened(kind: str, text: str) -> str:
    if kind == "same":
        return text if len(text) <= CONTEXT_CHARS else "… " + text[-CONTEXT_CHARS:].split(" ", 1)[-1]
    return text[:MAX_PASSAGE_CHARS] + "…" * (len(text) > MAX_PASSAGE_CHARS)


def draft(job: Job, name: str, is_paste: bool) -> Fixture:
    """A fixture of the held capture that passes as it stands, and fails when the result gets worse."""
    article = article_of(job)
    kind = "paste" if is_paste else _PAGE_TYPE_OF.get(article.content_type, article.content_type)
    fixture = Fixture(
        name,
        job.source.text,
        is_snapshot=job.source.kind == "snapshot",
        url=job.source.url,
        page_type=kind if kind in fixtures.PAGE_TYPES else "other",
        options=replace(job.extract, rule_name=None),
        expect=fixtures.expectations_of(article),
    )
    if figures := check(fixture).figures:
        return replace(fixture, expect=replace(fixture.expect, min_f1=max(round(figures[2] - F1_MARGIN, 2), 0)))
    return replace(fixture, expect=replace(fixture.expect, gold_selector=None))


def save(fixture: Fixture, folder: Path, overwrite: bool) -> Path:
    path = fixtures.save_fixture(fixture, folder, overwrite=overwrite).path
    assert path
    return path


def add_expectation(path: Path, kind: str, text: str) -> None:
    """Add to `contains` or `omits` in the fixture as it is on disk now."""
    fixture = fixtures.load_fixture(path)
    strings = {kind: tuple(dict.fromkeys((*getattr(fixture.expect, kind), text)))}
    expect = replace(fixture.expect, **strings)  # type: ignore[arg-type]
    save(replace(fixture, expect=expect), path.parent, overwrite=True)
