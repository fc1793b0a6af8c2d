"""Light and dark colours, and icons drawn in them."""

from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

APPEARANCES = ("system", "light", "dark")
ICON_SIZE = 18
_RESOURCES = files("mantis_resources")


@dataclass(frozen=True, slots=True)
class Colours:
    chrome: str
    surface: str
    hover: str
    border: str
    edge: str
    text: str
    muted: str
    faint: str
    accent: str
    solid: str
    tint: str
    selection: str
    warn: str
    warn_tint: str
    picked: str
    bad: str
    bad_tint: str
    link: str
    code: str


LIGHT = Colours(
    chrome="#f3f5f3", surface="#ffffff", hover="#e5e9e6", border="#dde2de", edge="#c8cfca",
    text="#1d2420", muted="#5a655e", faint="#98a29c", accent="#176c42", solid="#1b7a4b",
    tint="#e0f2e7", selection="#b5dfc5", warn="#855400", warn_tint="#fdf3d7", bad="#b02a22",
    bad_tint="#fce8e5", picked="#fbe0a0", link="#1a5fb4", code="#8a3fa0",
)  # fmt: skip
DARK = Colours(
    chrome="#202523", surface="#171b19", hover="#2f3632", border="#313834", edge="#454e49",
    text="#e2e8e4", muted="#9ca8a1", faint="#68736c", accent="#68d39b", solid="#23804f",
    tint="#1e3a2b", selection="#2d5f44", warn="#efc05d", warn_tint="#3a3018", bad="#ff958a",
    bad_tint="#44231f", picked="#5e4713", link="#7fb5fa", code="#d9a5ea",
)  # fmt: skip


class Theme(QObject):
    """Dresses one window, and follows the system unless an appearance is chosen."""

    changed = Signal()

    def __init__(self, window: QWidget, appearance: str) -> None:
        super().__init__(window)
        self._window = window
        self._appearance = appearance
        self._system = QApplication.styleHints().colorScheme()
        self.colours = self._wanted()
        self._apply()
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def choose(self, appearance: str) -> None:
        self._appearance = appearance
        self._refresh()

    def icon(self, name: str, colour: str | None = None) -> QIcon:
        return _icon(name, colour or self.colours.text, self._window.devicePixelRatioF())

    def _follow_system(self, scheme: Qt.ColorScheme) -> None:
        self._system = scheme
        self._refresh()

    def _wanted(self) -> Colours:
        system_is_dark = self._system == Qt.ColorScheme.Dark
        return DARK if self._appearance == "dark" or (self._appearance == "system" and system_is_dark) else LIGHT

    def _refresh(self) -> None:
        if (wanted := self._wanted()) != self.colours:
            self.colours = wanted
            self._apply()
            self.changed.emit()

    def _apply(self) -> None:
        QApplication.setPalette(_palette(self.colours))
        sheet = Template((_RESOURCES / "window.qss").read_text("utf-8"))
        icons = Path(str(_RESOURCES / "icons")).as_posix()
        self._window.setStyleSheet(sheet.substitute(asdict(self.colours), icons=icons))


def app_icon() -> QIcon:
    return QIcon(str(_RESOURCES / "icons" / "mantis.svg"))


@cache
def _icon(name: str, colour: str, screen_scale: float) -> QIcon:
    drawing = (_RESOURCES / "icons" / f"{name}.svg").read_text("utf-8")
    renderer = QSvgRenderer(drawing.replace("currentColor", colour).encode())
    icon = QIcon()
    for scale in {1, 2, screen_scale}:
        for mode, opacity in ((QIcon.Mode.Normal, 0.85), (QIcon.Mode.Disabled, 0.3)):
            pixmap = QPixmap(round(ICON_SIZE * scale), round(ICON_SIZE * scale))
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setOpacity(opacity)
                renderer.render(painter)
            icon.addPixmap(pixmap, mode)
    return icon


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.chrome), QColor(colours.chrome))
    text_roles = (role.WindowText, role.Text, role.ButtonText)
    for roles, colour in (
        ((*text_roles, role.ToolTipText, role.HighlightedText), colours.text),
        ((role.Base, role.ToolTipBase), colours.surface),
        ((role.AlternateBase,), colours.chrome),
        ((role.Highlight,), colours.selection),
        ((role.PlaceholderText,), colours.muted),
        ((role.Link,), colours.link),
        ((role.Accent,), colours.solid),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in text_roles:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.faint))
    return palette
