"""A control for every extraction and Markdown option. `only`, `exclude` and `keep` are the corrections."""

from dataclasses import dataclass, fields, replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QScrollArea, QSpinBox, QWidget

from mantis_core.options import ExtractOptions, MarkdownOptions
from mantis_desktop.window.session import Session
from mantis_desktop.window.widgets import STRETCH, column, label, push_button, row

MAX_COUNT = 999_999_999


@dataclass(frozen=True, slots=True)
class Option:
    name: str
    text: str
    choices: dict[Any, str] | None = None
    step: int = 0
    """Set for a number."""


STRATEGY_NAMES = {
    "auto": "Automatic",
    "article": "Article",
    "composite": "Landing page",
    "feed": "Feed or thread",
    "linklist": "List of links",
    "page": "Page, no furniture",
    "all": "Everything visible",
}
GROUPS = {
    "Extraction": (
        Option("strategy", "Strategy", STRATEGY_NAMES),
        Option("fragment", "Treat as", {None: "Automatic", False: "A whole page", True: "A fragment"}),
        Option("max_blocks", "Most blocks", step=10),
        Option("min_text_length", "Shortest block", step=10),
    ),
    "Include": (
        Option("include_links", "Links"),
        Option("include_images", "Images"),
        Option("include_tables", "Tables"),
    ),
    "Block": (
        Option("block_ads", "Ads"),
        Option("block_cookie_banners", "Cookie banners"),
        Option("block_chats", "Chat widgets"),
        Option("block_popups", "Pop-ups"),
    ),
    "Markdown": (
        Option("images", "Images", {"alt": "As images", "links": "As links", "omit": "Left out"}),
        Option("max_chars", "Most characters", step=1000),
        Option("budget", "When too long", {"cut": "Cut the end", "outline": "Keep the outline"}),
    ),
    "Write": (
        Option("frontmatter", "Frontmatter"),
        Option("source_safety", "Safety note in it"),
        Option("tables", "Tables"),
    ),
}
_MARKDOWN_FIELDS = {each.name for each in fields(MarkdownOptions)}


def changed_options(session: Session) -> int:
    """How many options are not at their default."""
    return sum(
        getattr(options, each.name) != each.default
        for options in (session.extract, session.markdown)
        for each in fields(options)
    )


def set_option(session: Session, name: str, value: Any) -> None:
    if name in _MARKDOWN_FIELDS:
        session.set_options(session.extract, replace(session.markdown, **{name: value}))
    else:
        session.set_options(replace(session.extract, **{name: value}), session.markdown)


class OptionsForm(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self._session = session
        self.controls: dict[str, QWidget] = {}
        self.reset_button = push_button("Reset", lambda: session.set_options(ExtractOptions(), MarkdownOptions()))
        groups = [self._group(title, options) for title, options in GROUPS.items()]
        reset = column(self.reset_button, STRETCH)
        self.setWidget(row(*groups, STRETCH, reset, name="sheet", margins=(16, 10, 16, 6), spacing=36))
        self.setAccessibleName("Options")
        self.setFocusProxy(self.controls["strategy"])
        self._show_values()
        session.options_changed.connect(self._show_values)

    def _group(self, title: str, options: tuple[Option, ...]) -> QWidget:
        group = QWidget()
        form = QFormLayout(group)
        form.setContentsMargins(0, 0, 0, 0)
        form.setHorizontalSpacing(12)
        form.setVerticalSpacing(5)
        form.addRow(label(title, "heading"))
        for option in options:
            control = self.controls[option.name] = self._control(option)
            control.setAccessibleName(f"{title}: {option.text}")
            control.setToolTip(option.name)
            control.setFixedHeight(self.fontMetrics().height() + 10)
            if isinstance(control, QCheckBox):
                form.addRow(control)
            else:
                form.addRow(option.text, control)
        return group

    def _control(self, option: Option) -> QWidget:
        if option.choices:
            values, menu = list(option.choices), QComboBox()
            menu.addItems(list(option.choices.values()))
            menu.currentIndexChanged.connect(lambda index: set_option(self._session, option.name, values[index]))
            return menu
        if option.step:
            unset = 0 if option.name == "min_text_length" else None
            number = QSpinBox(maximum=MAX_COUNT, singleStep=option.step)
            number.setSpecialValueText("No limit")
            number.valueChanged.connect(lambda value: set_option(self._session, option.name, value or unset))
            return number
        switch = QCheckBox(option.text)
        switch.toggled.connect(lambda checked: set_option(self._session, option.name, checked))
        return switch

    def _show_values(self) -> None:
        for option in (option for options in GROUPS.values() for option in options):
            control = self.controls[option.name]
            owner = self._session.markdown if option.name in _MARKDOWN_FIELDS else self._session.extract
            value = getattr(owner, option.name)
            control.blockSignals(True)
            if isinstance(control, QComboBox):
                control.setCurrentIndex(list(option.choices or ()).index(value))
            elif isinstance(control, QSpinBox) and control.value() != (value or 0):
                control.setValue(min(value or 0, MAX_COUNT))
            elif isinstance(control, QCheckBox):
                control.setChecked(value)
            control.blockSignals(False)
        self.reset_button.setEnabled(changed_options(self._session) > 0)
