"""The form in which a fixture's expectations are written."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLineEdit, QPlainTextEdit, QWidget

from mantis_core.errors import OptionError
from mantis_core.fixtures import PAGE_TYPES, Expectations, Fixture
from mantis_desktop.window import dialogs
from mantis_desktop.window.widgets import push_button, row


class FixtureDialog(dialogs.FormDialog):
    submits_later = True

    def __init__(self, parent: QWidget, fixture: Fixture, folder: Path, html: str | None) -> None:
        """`html` is the page's source, where the fixture can hold that in place of its snapshot."""
        introduction = "A fixture is this page, with the options in use and what converting it must give."
        super().__init__(parent, "Save as Fixture", introduction, "Save")
        self.setMinimumWidth(620)
        self._fixture, self._html = fixture, html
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
        self._add_expectations(fixture.expect)

    def fixture(self) -> Fixture:
        if not self.name.text().strip() or not self.folder.text().strip():
            raise OptionError("A fixture needs a name and a folder.")
        gold = self.gold.text().strip() or None
        pairs = (line.partition(":") for line in _lines(self.metadata))
        expect = Expectations(
            contains=_strings(self.contains, self._fixture.expect.contains),
            omits=_strings(self.omits, self._fixture.expect.omits),
            metadata={key.strip(): value.strip() or None for key, _, value in pairs},
            warnings=tuple(self.warnings.text().replace(",", " ").split()) if self.check_warnings.isChecked() else None,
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

    def _add_expectations(self, expect: Expectations) -> None:
        hint = "One string a line. To add one from the page, select it and right-click."
        self.contains = self._add_lines("Must &appear", expect.contains, hint)
        self.omits = self._add_lines("Must n&ot appear", expect.omits, hint)
        metadata = tuple(f"{key}: {value or ''}" for key, value in expect.metadata.items())
        self.metadata = self._add_lines("&Metadata", metadata, "title: …")
        self.check_warnings = QCheckBox("Exactly these:")
        self.check_warnings.setChecked(expect.warnings is not None)
        self.warnings = QLineEdit(", ".join(expect.warnings or ()), placeholderText="None")
        self.warnings.setAccessibleName("Warning codes")
        self.warnings.setEnabled(self.check_warnings.isChecked())
        self.check_warnings.toggled.connect(self.warnings.setEnabled)
        self.add("Warnings", row(self.check_warnings, self.warnings))
        self.gold = self.add_line("&Gold selector", expect.gold_selector or "", "Its visible text is the right content")
        self.gold.setToolTip("Precision, recall and F1 are measured against the visible text of what this matches")
        self.min_f1 = QDoubleSpinBox(decimals=3, maximum=1, singleStep=0.01)
        self.min_f1.setSpecialValueText("None")
        self.min_f1.setValue(expect.min_f1 or 0)
        self.add("Minimum &F1", self.min_f1)

    def _add_lines(self, text: str, lines: tuple[str, ...], hint: str) -> QPlainTextEdit:
        field = QPlainTextEdit("\n".join(map(_on_one_line, lines)), placeholderText=hint, tabChangesFocus=True)
        field.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        field.setFixedHeight(self.fontMetrics().height() * 4 + 18)
        self.add(text, field)
        return field

    def _choose_folder(self) -> None:
        dialogs.choose_folder(self, "Fixtures Folder", self.folder.text(), lambda path: self.folder.setText(str(path)))


def _on_one_line(text: str) -> str:
    return "↵".join(text.splitlines()).strip()


def _lines(field: QPlainTextEdit) -> list[str]:
    return list(dict.fromkeys(line.strip() for line in field.toPlainText().splitlines() if line.strip()))


def _strings(field: QPlainTextEdit, stored: tuple[str, ...]) -> tuple[str, ...]:
    """A string that was not edited keeps its line breaks and its indentation."""
    originals = {_on_one_line(text): text for text in stored}
    return tuple(originals.get(line, line.replace("↵", "\n")) for line in _lines(field))
