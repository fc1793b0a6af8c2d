"""Save as fixture, and expectations added from a selection."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from mantis_core import fixtures
from mantis_core.fixtures import Fixture
from mantis_desktop.files import data_dir
from mantis_desktop.window import fixture_jobs
from mantis_desktop.window.context import Context
from mantis_desktop.window.fixture_dialog import FixtureDialog
from mantis_desktop.window.opener import Opener
from mantis_desktop.window.widgets import one_line


class FixtureEditor(QObject):
    saved = Signal(Path)

    def __init__(self, context: Context, opener: Opener, selected_text: Callable[[], str]) -> None:
        super().__init__(context.window)
        self._context, self._session = context, context.session
        self._opener, self._selected_text = opener, selected_text
        self._noted: dict[str, list[str]] = {"contains": [], "omits": []}
        """Strings for a fixture that has not been saved yet."""
        context.commands.on(
            save_fixture=self._begin,
            must_contain=lambda: self._expect("contains", "must appear"),
            must_omit=lambda: self._expect("omits", "must not appear"),
        )
        self._session.rendered.connect(self._on_rendered)
        self._on_rendered()

    def _on_rendered(self) -> None:
        job = self._session.shown
        self._context.commands.enable(
            bool(job and job.source.kind in ("html", "snapshot")), "save_fixture", "must_contain", "must_omit"
        )
        if self._session.source is None:
            self._noted = {"contains": [], "omits": []}

    def _own_path(self) -> Path | None:
        """The open fixture's file, unless it is one of those that are installed with Mantis."""
        path = self._session.fixture.path if self._session.fixture else None
        shipped = (
            path is not None
            and not self._context.settings.fixtures_folder
            and path.is_relative_to(fixtures.shipped_folder())
        )
        return None if shipped else path

    def _expect(self, kind: str, words: str) -> None:
        text = " ".join(self._selected_text().split())
        if not text:
            self._context.say("Select some text in the page or the Markdown first.")
        elif path := self._own_path():
            message = f"The fixture now says that “{one_line(text, 60)}” {words}."
            self._context.errands.run(
                f"store {kind} {text}",
                fixture_jobs.add_expectation,
                *(path, kind, text),
                done=lambda _: self._context.say(message),
                failed=self._context.complain,
            )
        else:
            self._noted[kind].append(text)
            self._context.say(f"“{one_line(text, 60)}” {words}. Save as Fixture stores it.")

    def _begin(self) -> None:
        job, rendering, opened = self._session.shown, self._session.rendering, self._opener.opened
        if not (job and rendering):
            return
        if fixture := self._session.fixture:
            options = replace(job.extract, rule_name=None)
            if not self._opener.edited:
                self._ask(replace(fixture, options=options), None)
            elif opened:
                self._ask(replace(fixture, options=options, source=opened.original.text, is_snapshot=False), None)
            return
        html = opened.original.text if opened and opened.source is None else None
        name = one_line(rendering.title or "", fixtures.MAX_NAME_CHARS)
        is_paste = opened is not None and opened.document.mode == "paste"
        self._context.runner.run(
            "draft",
            fixture_jobs.draft,
            *(job, name, is_paste),
            done=lambda drafted: self._ask(drafted, html),
            failed=self._context.complain,
        )

    def _ask(self, fixture: Fixture, html: str | None) -> None:
        own = self._own_path()
        folder = own.parent if own else Path(self._context.settings.fixtures_folder or data_dir() / "fixtures")
        contains, omits = (
            (*fixture.expect.contains, *self._noted["contains"]),
            (*fixture.expect.omits, *self._noted["omits"]),
        )
        fixture = replace(
            fixture,
            sample=fixture.sample if own else None,
            expect=replace(fixture.expect, contains=contains, omits=omits),
        )
        dialog = FixtureDialog(self._context.window, fixture, folder, html)

        def save() -> None:
            edited, target = dialog.fixture(), Path(os.path.expanduser(dialog.folder.text().strip())).absolute()  # noqa: PTH111
            same_file = own is not None and target == own.parent and edited.name == fixture.name
            self._context.errands.run(
                "store fixture", fixture_jobs.save, edited, target, same_file, done=finish, failed=refuse
            )

        def finish(path: Path) -> None:
            if isValid(dialog):
                dialog.close()
            self._context.say(f"Saved {path}.")
            self.saved.emit(path)

        def refuse(problem: str) -> None:
            (dialog.refuse if isValid(dialog) else self._context.complain)(problem)

        dialog.ask(save)
