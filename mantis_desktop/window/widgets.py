"""Small parts that the panes share. Text given to any of them stays text: pages write much of it."""

import html
import unicodedata
from collections.abc import Callable, Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QFont, QPainter, QPalette
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from mantis_desktop.window.theme import ICON_SIZE, Theme

Remedy = tuple[str, Callable[[], object]]
Margins = tuple[int, int, int, int]
STRETCH = None


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def push_button(text: str, clicked: Callable[[], object]) -> QPushButton:
    button = QPushButton(text, autoDefault=False)
    button.clicked.connect(lambda: clicked())
    return button


def tool_button(action: QAction, *, text: bool = False) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setAccessibleName(action.text().replace("&", ""))
    button.setIconSize(QSize(ICON_SIZE, ICON_SIZE))
    if text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def row(*parts: QWidget | None, name: str = "", margins: Margins = (0, 0, 0, 0), spacing: int = 6) -> QFrame:
    """Parts side by side; `STRETCH` takes up the slack."""
    return _box(QHBoxLayout(), parts, name, margins, spacing)


def column(*parts: QWidget | None, name: str = "", margins: Margins = (0, 0, 0, 0), spacing: int = 0) -> QFrame:
    return _box(QVBoxLayout(), parts, name, margins, spacing)


def side_bar(*parts: QWidget | None) -> QFrame:
    """Buttons in a column, for a tab of the panel, which has width to spare and no height."""
    for part in filter(None, parts):
        part.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
    bar = column(*parts, name="side", margins=(6, 6, 6, 6), spacing=1)
    bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
    return bar


def fill(widget: QWidget, *parts: QWidget, grow: QWidget | None = None) -> None:
    """Stack parts from the top of `widget` to its bottom."""
    layout = QVBoxLayout(widget)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for part in parts:
        layout.addWidget(part, int(part is grow))


def _box(layout: QBoxLayout, parts: Iterable[QWidget | None], name: str, margins: Margins, spacing: int) -> QFrame:
    frame = QFrame()
    frame.setObjectName(name)
    frame.setLayout(layout)
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch()
        else:
            layout.addWidget(part)
    return frame


def set_tone(widget: QWidget, tone: str) -> None:
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def paint_hint(view: QAbstractScrollArea, text: str) -> None:
    """Say, in the middle of an empty view, why it is empty."""
    with QPainter(view.viewport()) as painter:
        painter.setFont(QFont(view.window().font().family()))
        painter.setPen(view.palette().color(QPalette.ColorRole.PlaceholderText))
        painter.drawText(view.viewport().rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)


def keep_tab_order(view: QWidget, after: QWidget) -> None:
    """A web view takes keys through a child that it makes late, and Qt then puts both last in the tab order."""
    view.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    QWidget.setTabOrder(after, view)


def one_line(text: str, limit: int) -> str:
    """Text for a title, a menu or a message: short, and with nothing that reorders or breaks it."""
    shown = "".join(
        " " if unicodedata.category(each) in ("Cc", "Cs") or _reorders(each) else each for each in text[: limit * 4]
    )
    shown = " ".join(shown.split())
    return shown if len(shown) <= limit else f"{shown[: limit - 1]}…"


def _reorders(character: str) -> bool:
    return unicodedata.bidirectional(character) in ("LRE", "RLE", "LRO", "RLO", "LRI", "RLI", "FSI")


def plain_tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML whenever it looks like HTML."""
    return f"<p>{html.escape(one_line(text, 600))}</p>"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


class _SteadyTabBar(QTabBar):
    """Keeps room for a tab's count, so that tabs stay under the pointer from one page to the next."""

    def tabSizeHint(self, index: int) -> QSize:
        size, width = super().tabSizeHint(index), self.fontMetrics().horizontalAdvance
        spare = width(self.tabData(index) or "") - width(self.tabText(index))
        return QSize(size.width() + max(spare, 0), size.height())


class Tabs:
    """A tab bar and its pages, apart, so that buttons can share the bar's strip."""

    def __init__(self, name: str, pages: dict[str, QWidget], counted: Iterable[str] = ()) -> None:
        self._names, self._pages = list(pages), pages
        self.bar = _SteadyTabBar(drawBase=False, expanding=False)
        self.bar.setAccessibleName(name)
        self.pages = QStackedWidget()
        for title, page in pages.items():
            self.bar.setTabData(self.bar.addTab(title), f"{title}  000" if title in counted else "")
            self.pages.addWidget(page)
        self.bar.currentChanged.connect(self.pages.setCurrentIndex)

    @property
    def current(self) -> str:
        return self._names[self.bar.currentIndex()]

    @property
    def page(self) -> QWidget:
        return self._pages[self.current]

    def show(self, name: str) -> None:
        if name in self._names:
            self.bar.setCurrentIndex(self._names.index(name))

    def focus(self, name: str) -> None:
        self.show(name)
        self.page.setFocus()

    def annotate(self, name: str, note: str) -> None:
        self.bar.setTabText(self._names.index(name), f"{name}  {note}".rstrip())

    def strip(self, *extras: QWidget) -> QFrame:
        strip = row(self.bar, STRETCH, *extras, name="strip", margins=(6, 0, 8, 0), spacing=4)
        strip.setMinimumHeight(38)
        if layout := strip.layout():
            layout.setAlignment(self.bar, Qt.AlignmentFlag.AlignBottom)
        return strip


class Notices(QWidget):
    """Bars that each say one thing, and offer what can be done about it."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._bars: dict[str, tuple[QFrame, QLabel, Callable[[], None]]] = {}
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)
        theme.changed.connect(self._restyle)

    def post(self, key: str, text: str, tone: str, *remedies: Remedy, dismissible: bool = True) -> None:
        """Show a bar in place of any with this key. `tone` is `info`, `warn` or `bad`."""
        self.withdraw(key)
        symbol, message = QLabel(), label(one_line(text, 500), wrap=True)
        message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        buttons: list[QWidget] = [push_button(*remedy) for remedy in remedies]
        dismiss = QAction("Dismiss", message)
        dismiss.triggered.connect(lambda: self.withdraw(key))
        bar = row(
            symbol,
            message,
            *buttons,
            *([tool_button(dismiss)] if dismissible else []),
            name="notice",
            margins=(12, 4, 8, 4),
            spacing=8,
        )
        bar.setProperty("tone", tone)
        message.setSizePolicy(QSizePolicy.Policy.Expanding, message.sizePolicy().verticalPolicy())

        def draw_icons() -> None:
            colour = getattr(self._theme.colours, tone, None)
            symbol.setPixmap(self._theme.icon("warning" if colour else "info", colour).pixmap(ICON_SIZE))
            dismiss.setIcon(self._theme.icon("close"))

        draw_icons()
        self._bars[key] = bar, message, draw_icons
        self._layout.addWidget(bar)

    def withdraw(self, *keys: str) -> None:
        """Take down these bars, or all."""
        for key in keys or tuple(self._bars):
            if key in self._bars:
                bar = self._bars.pop(key)[0]
                bar.hide()
                bar.deleteLater()

    def texts(self) -> dict[str, str]:
        return {key: message.text() for key, (_, message, _) in self._bars.items()}

    def _restyle(self) -> None:
        for _, _, draw_icons in self._bars.values():
            draw_icons()
