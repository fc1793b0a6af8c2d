"""The Fixtures tab: a folder's results, kept up to date, and the open fixture's differences."""

import html
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from PySide6.QtCore import QFileSystemWatcher, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTextBrowser, QWidget

from mantis_core import fixtures
from mantis_core.fixtures import Fixture
from mantis_desktop.window import dialogs, fixture_jobs
from mantis_desktop.window.context import Context
from mantis_desktop.window.fixture_jobs import Stamps, Verdict
from mantis_desktop.window.report import Row, Rows
from mantis_desktop.window.rows_view import RowsView
from mantis_desktop.window.splitters import Splitter
from mantis_desktop.window.theme import Colours
from mantis_desktop.window.widgets import (
    STRETCH,
    counted,
    fill,
    label,
    one_line,
    plain_tooltip,
    row,
    side_bar,
    tool_button,
)

SETTLE_MS = 200
"""An editor saves a file in several steps."""
_COLUMNS = {"Result": 8, "Fixture": 18, "Type": 13, "Precision": 9, "Recall": 7, "F1": 7}


class FixturesPanel(QWidget):
    open_requested = Signal(object)
    selector_chosen = Signal(str)
    difference_changed = Signal(object, object)
    """The selectors of the open fixture's missing and extra text."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._session = context, context.session
        self._stamps: dict[Path, Stamps] = {}
        self._verdicts: dict[Path, Verdict] = {}
        self._open_verdict: Verdict | None = None
        self._started = False
        self._watcher = QFileSystemWatcher(self)
        self._settle = QTimer(self, interval=SETTLE_MS, singleShot=True)
        self.list = RowsView("Fixtures", _COLUMNS, context.theme, "No fixtures here. Save a capture as one.")
        self.total = label(role="muted")
        self.total.setContentsMargins(8, 0, 0, 2)
        self.detail = QTextBrowser(openLinks=False)
        self.detail.setPlaceholderText("Click a fixture to open it and see its differences.")
        self.detail.setAccessibleName("Fixture differences")
        self.detail.document().setDocumentMargin(12)
        buttons = [
            tool_button(context.commands[name], text=True)
            for name in ("fixtures_folder", "run_fixtures", "save_fixture")
        ]
        halves = Splitter(Qt.Orientation.Horizontal, self.list, self.detail)
        halves.setSizes([1100, 1000])
        fill(self, row(side_bar(*buttons, STRETCH, self.total), halves, spacing=0))
        self.setFocusProxy(self.list)
        self._connect()

    @property
    def folder(self) -> Path:
        return Path(self._context.settings.fixtures_folder or fixtures.shipped_folder())

    def use_folder(self, folder: Path) -> None:
        self._context.settings.fixtures_folder = "" if folder == fixtures.shipped_folder() else str(folder)
        self.run_all()
        self._context.commands["show_fixtures"].trigger()

    def run_all(self) -> None:
        self._started = True
        self._verdicts.clear()
        self._scan()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._started:
            self.run_all()

    def _connect(self) -> None:
        self._watcher.fileChanged.connect(lambda: self._settle.start())
        self._watcher.directoryChanged.connect(lambda: self._settle.start())
        self._settle.timeout.connect(self._scan)
        self.list.chosen.connect(lambda index: self.open_requested.emit(list(self._stamps)[index]))
        self.detail.anchorClicked.connect(self._follow_passage)
        self._session.rendered.connect(self._check_open_fixture)
        self._context.theme.changed.connect(self._show_detail)
        self._context.commands.on(
            run_fixtures=self.run_all,
            shipped_fixtures=lambda: self.use_folder(fixtures.shipped_folder()),
            fixtures_folder=lambda: dialogs.choose_folder(self, "Fixtures Folder", str(self.folder), self.use_folder),
        )

    def _scan(self) -> None:
        self._context.errands.run("fixtures", fixture_jobs.scan, self.folder, done=self._on_scanned, failed=self._fail)

    def _fail(self, problem: str) -> None:
        self._stamps = {}
        self._show_list()
        self._context.complain(problem)

    def _on_scanned(self, stamps: dict[Path, Stamps]) -> None:
        changed = {path for path in stamps if stamps[path] != self._stamps.get(path)}
        self._stamps = stamps
        self._verdicts = {
            path: verdict for path, verdict in self._verdicts.items() if path in stamps and path not in changed
        }
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)
        parts = {str(each) for path, files in stamps.items() for each in (path.parent, *files)}
        self._watcher.addPaths([*parts | {str(self.folder)}])
        if (fixture := self._session.fixture) and fixture.path in changed:
            self._context.errands.run(
                "reopen", fixtures.load_fixture, fixture.path, done=self._reopen, failed=self._context.complain
            )
        self._check_next()

    def _reopen(self, stored: Fixture) -> None:
        fixture = self._session.fixture
        if fixture is None or fixture.path != stored.path:
            return
        if (stored.source, stored.url, stored.options) == (fixture.source, fixture.url, fixture.options):
            self._session.fixture = stored  # Only its expectations changed, so unsaved tuning stays.
            self._check_open_fixture()
        else:
            self.open_requested.emit(stored.path)

    def _check_next(self) -> None:
        self._show_list()
        if path := next((path for path in self._stamps if path not in self._verdicts), None):

            def record(verdict: Verdict) -> None:
                self._verdicts[path] = verdict
                self._check_next()

            def record_fault(problem: str) -> None:
                record(Verdict(fixtures.fixture_name(path), "other", (problem,), None, (), (), ()))

            self._context.errands.run("fixtures", fixture_jobs.check, path, done=record, failed=record_fault)

    def _show_list(self) -> None:
        verdicts = self._verdicts.values()
        scroll, current = self.list.verticalScrollBar().value(), self._session.fixture
        self.list.show_rows(Rows(_row(path, self._verdicts.get(path)) for path in self._stamps))
        if current and current.path in self._stamps:
            self.list.selectRow(list(self._stamps).index(current.path))
        self.list.verticalScrollBar().setValue(scroll)
        text = f"{sum(not verdict.failures for verdict in verdicts)} of {len(self._stamps)} pass"
        if len(verdicts) < len(self._stamps):
            text = f"{len(verdicts)} of {len(self._stamps)} checked"
        elif scores := [verdict.figures[2] for verdict in verdicts if verdict.figures]:
            text += f"\nMean F1 {fmean(scores):.3f}"
        place = one_line(self.folder.name, 18) if self._context.settings.fixtures_folder else "Shipped"
        self.total.setText(f"{place}\n{text}")
        self.total.setToolTip(plain_tooltip(str(self.folder)))

    def _check_open_fixture(self) -> None:
        """Score it with the options and corrections on show, so that tuning has an effect at once."""
        fixture, job = self._session.fixture, self._session.shown
        if job and not fixture:
            self.list.clearSelection()
        if fixture and job:
            tuned = replace(fixture, options=job.extract)
            self._context.runner.run(
                "verdict", fixture_jobs.check, tuned, done=self._on_verdict, failed=self._context.complain
            )
        elif self._open_verdict or "verdict" in self._context.runner.channels:
            self._context.runner.cancel("verdict")
            self._on_verdict(None)

    def _on_verdict(self, verdict: Verdict | None) -> None:
        self._open_verdict = verdict
        self._show_detail()
        self.difference_changed.emit(verdict.missing if verdict else (), verdict.extra if verdict else ())

    def _show_detail(self) -> None:
        if self._open_verdict:
            lines = _describe(self._open_verdict, self._session.fixture_is_tuned, self._context.theme.colours)
            self.detail.setHtml("".join(f"<p style='margin:0 0 4px'>{line}</p>" for line in lines))
        else:
            self.detail.clear()

    def _follow_passage(self, link: QUrl) -> None:
        if self._open_verdict and (selector := self._open_verdict.diff[int(link.path())][2]):
            self.selector_chosen.emit(selector)


def _row(path: Path, verdict: Verdict | None) -> Row:
    if verdict is None:
        return Row(("…", fixtures.fixture_name(path), "", "", "", ""), tone="muted")
    figures = [f"{figure:.3f}" for figure in verdict.figures] if verdict.figures else ["–"] * 3
    outcome, tone = ("✗ Fail", "bad") if verdict.failures else ("✓ Pass", "accent")
    return Row((outcome, verdict.name, verdict.page_type, *figures), tone=tone)


def _describe(verdict: Verdict, is_tuned: bool, colours: Colours) -> Iterator[str]:
    """The lines of the detail view, as HTML."""

    def coloured(text: str, colour: str) -> str:
        return f"<span style='color:{colour}'>{html.escape(one_line(text, 400))}</span>"

    outcome = coloured("Fails", colours.bad) if verdict.failures else coloured("Passes", colours.accent)
    unsaved = " with changes that are not saved" if is_tuned else ""
    yield f"<b>{coloured(verdict.name, colours.text)} &nbsp;{outcome}</b>{unsaved}"
    if verdict.figures:
        figures = "Precision {:.3f}, recall {:.3f}, F1 {:.3f}.".format(*verdict.figures)
        counts = f"{counted(len(verdict.missing), 'passage')} missing, {len(verdict.extra):,} extra."
        yield coloured(f"{figures} {counts if verdict.diff else 'The same as the gold text.'}", colours.muted)
    else:
        yield coloured("It has no gold selector, and so no score.", colours.muted)
    for failure in verdict.failures:
        yield coloured(f"✗ {failure}", colours.bad)
    looks = {
        "missing": ("− missing", colours.bad, colours.bad_tint),
        "extra": ("+ extra", colours.warn, colours.warn_tint),
    }
    for index, (kind, text, _) in enumerate(verdict.diff):
        sign, colour, tint = looks.get(kind, ("", colours.muted, colours.surface))
        style = f"color:{colour};background:{tint};text-decoration:none"
        yield f"<a href='passage:{index}' style='{style}'><b>{sign}</b> {html.escape(text)}</a>"
