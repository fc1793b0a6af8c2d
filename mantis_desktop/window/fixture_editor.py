"""Save as fixture, and expectations added from a selection."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLineEdit, QPlainTextEdit, QWidget

from mantis_core import fixtures
from mantis_core.errors import OptionError
from mantis_core.fixtures import PAGE_TYPES, Expectations, Fixture
from mantis_desktop.files import data_dir
from mantis_desktop.window import dialogs, fixture_jobs, jobs
from mantis_desktop.window.context import Context
from mantis_desktop.window.opener import Opener
from mantis_desktop.window.widgets import one_line, push_button, row

DEFAULT_MIN_F1 = 0.9
_PAGE_TYPE_OF = {"docs": "documentation", "recipe": "article", "newsletter": "article"}


class FixtureDialog(dialogs.FormDialog):
    def __init__(self, parent: QWidget, fixture: Fixture, folder: Path, html: str | None) -> None:
        """`html` is the page's source, where the fixture can hold that in place of its snapshot."""
        introduction = "A fixture is this page, with the options in use and what converting it must give."
        super().__init__(parent, "Save as Fixture", introduction, "Save")
        self.setMinimumWidth(620)
        self._fixture, self._html, expect = fixture, html, fixture.expect
        self.name = self.add_line("&Name", fixture.name)
        self.folder = QLineEdit(str(folder))
        self.folder.setAccessibleName("Folder")
        self.add("Folder", row(self.folder, push_button("Choose…", self._choose_folder)))
        self.page_type, self.stored_as = QComboBox(), QComboBox()
        self.page_type.addItems(PAGE_TYPES)
        self.page_type.setCurrentText(fixture.page_type)
        self.add("Page &type", self.page_type)
        self.stored_as.addItems(["The snapshot" if fixture.is_snapshot else "The HTML"] + ["The HTML"] * bool(html))
        self.add("&Store", self.stored_as)
        self.contains = self._add_lines("Must &appear", expect.contains, "One string a line")
        self.omits = self._add_lines("Must n&ot appear", expect.omits, "One string a line")
        metadata = tuple(f"{key}: {value or ''}" for key, value in expect.metadata.items())
        self.metadata = self._add_lines("&Metadata", metadata, "title: …")
        self.check_warnings = QCheckBox(f"Must be exactly: {', '.join(expect.warnings or ()) or 'none'}")
        self.check_warnings.setChecked(expect.warnings is not None)
        self.add("&Warnings", self.check_warnings)
        self.gold = self.add_line("&Gold selector", expect.gold_selector or "", "Its visible text is the right content")
        self.min_f1 = QDoubleSpinBox(decimals=3, maximum=1, singleStep=0.01)
        self.min_f1.setSpecialValueText("None")
        self.min_f1.setValue(expect.min_f1 or 0)
        self.add("Minimum &F1", self.min_f1)

    def fixture(self) -> Fixture:
        if not self.name.text().strip() or not self.folder.text().strip():
            raise OptionError("A fixture needs a name and a folder.")
        gold = self.gold.text().strip() or None
        pairs = (line.partition(":") for line in _lines(self.metadata))
        expect = Expectations(
            contains=_lines(self.contains),
            omits=_lines(self.omits),
            metadata={key.strip(): value.strip() or None for key, _, value in pairs},
            warnings=(self._fixture.expect.warnings or ()) if self.check_warnings.isChecked() else None,
            gold_selector=gold,
            min_f1=(self.min_f1.value() or None) if gold else None,
        )
        fixture = replace(
            self._fixture, name=self.name.text().strip(), page_type=self.page_type.currentText(), expect=expect
        )
        if self._html and self.stored_as.currentIndex():
            # A snapshot records that it was a paste; HTML has to be told.
            pasted = self._fixture.page_type == "paste" and fixture.options.fragment is None
            options = replace(fixture.options, fragment=True) if pasted else fixture.options
            return replace(fixture, source=self._html, is_snapshot=False, options=options)
        return fixture

    def _add_lines(self, text: str, lines: tuple[str, ...], hint: str) -> QPlainTextEdit:
        field = QPlainTextEdit("\n".join(lines), placeholderText=hint, tabChangesFocus=True)
        field.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        field.setFixedHeight(self.fontMetrics().height() * 4 + 18)
        self.add(text, field)
        return field

    def _choose_folder(self) -> None:
        dialogs.choose_folder(self, "Fixtures Folder", self.folder.text(), lambda path: self.folder.setText(str(path)))


class FixtureEditor(QObject):
    saved = Signal(Path)

    def __init__(self, context: Context, opener: Opener, selected_text: Callable[[], str]) -> None:
        super().__init__(context.window)
        self._context, self._session, self._opener, self._selected_text = (
            context,
            context.session,
            opener,
            selected_text,
        )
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
                f"expect {kind} {text}",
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
        options = replace(job.extract, rule_name=None)
        if fixture := self._session.fixture:
            if not self._opener.edited:
                self._ask(replace(fixture, options=options), None)
            elif opened:
                self._ask(replace(fixture, options=options, source=opened.original.text, is_snapshot=False), None)
            return
        html = opened.original.text if opened and opened.source is None else None

        def ask(expect: Expectations) -> None:
            kind = "paste" if opened and opened.document.mode == "paste" else expect.metadata.get("contentType") or ""
            kind = _PAGE_TYPE_OF.get(kind, kind if kind in PAGE_TYPES else "other")
            expect = replace(expect, min_f1=DEFAULT_MIN_F1)
            name = one_line(rendering.title or "", fixtures.MAX_NAME_CHARS)
            self._ask(Fixture(name, job.source.text, True, job.source.url, kind, options=options, expect=expect), html)

        self._context.runner.run("expectations", jobs.expectations, job, done=ask, failed=self._context.complain)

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
            edited, target = dialog.fixture(), Path(dialog.folder.text().strip()).absolute()
            same_file = own is not None and target == own.parent and edited.name == fixture.name
            stored = fixtures.save_fixture(edited, target, overwrite=same_file)
            self._context.say(f"Saved {stored.path}.")
            self.saved.emit(stored.path)

        dialog.ask(save)


def _lines(field: QPlainTextEdit) -> tuple[str, ...]:
    return tuple(dict.fromkeys(line.strip() for line in field.toPlainText().splitlines() if line.strip()))
