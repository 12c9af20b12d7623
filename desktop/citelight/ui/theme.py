"""Colours, type sizes and icons, light or dark as the system is."""

import functools
import tomllib
from string import Template

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from citelight.system import paths

_COLOURS: dict[str, dict[str, str]] = tomllib.loads((paths.resources() / "theme.toml").read_text("utf-8"))
TEXT_SIZES = (90, 100, 115, 130, 150)
"""The user can choose among these percentages."""
_SCALE = {"small": 0.9, "reading": 1.1, "title": 1.2, "display": 1.7}
_ROLES = {
    QPalette.ColorRole.Window: "window",
    QPalette.ColorRole.Base: "window",
    QPalette.ColorRole.AlternateBase: "card",
    QPalette.ColorRole.Button: "card",
    QPalette.ColorRole.WindowText: "text",
    QPalette.ColorRole.Text: "text",
    QPalette.ColorRole.ButtonText: "text",
    QPalette.ColorRole.PlaceholderText: "muted",
    QPalette.ColorRole.Highlight: "accent",
    QPalette.ColorRole.Accent: "accent",
    QPalette.ColorRole.HighlightedText: "on_accent",
    QPalette.ColorRole.Link: "accent",
}


def apply(application: QApplication, *, dark: bool) -> None:
    colours = _COLOURS["dark" if dark else "light"]
    palette = QPalette(QColor(colours["card"]), QColor(colours["window"]))
    for role, name in _ROLES.items():
        palette.setColor(role, QColor(colours[name]))
    application.setPalette(palette)
    sizes = {name: f"{font(name).pointSizeF():.1f}" for name in _SCALE}
    sheet = Template((paths.resources() / "theme.qss").read_text("utf-8"))
    application.setStyleSheet(sheet.substitute(colours | sizes, icons=(paths.resources() / "icons").as_posix()))


def follow_system(application: QApplication) -> None:
    def update() -> None:
        apply(application, dark=application.styleHints().colorScheme() == Qt.ColorScheme.Dark)

    application.setStyle("Fusion")
    base = application.font()
    base.setPointSizeF(max(base.pointSizeF(), 10))
    application.setFont(base)
    application.setProperty("usual_points", base.pointSizeF())
    application.styleHints().colorSchemeChanged.connect(update)
    update()


def set_text_size(percent: int) -> None:
    application, base = QApplication.instance(), QApplication.font()
    assert isinstance(application, QApplication)
    points = (application.property("usual_points") or base.pointSizeF()) * percent / 100
    if points != base.pointSizeF():
        base.setPointSizeF(points)
        application.setFont(base)
        apply(application, dark=_is_dark())


def _is_dark() -> bool:
    return QApplication.palette().window().color().lightness() < 128


def colour(name: str) -> QColor:
    return QColor(_COLOURS["dark" if _is_dark() else "light"][name])


def font(size: str) -> QFont:
    scaled = QApplication.font()
    scaled.setPointSizeF(scaled.pointSizeF() * _SCALE[size])
    return scaled


@functools.cache
def icon(name: str, tone: str = "muted") -> QIcon:
    return QIcon(_LineIcon(name, tone))


@functools.cache
def _drawing(name: str, ink: str) -> QSvgRenderer:
    source = (paths.resources() / "icons" / f"{name}.svg").read_bytes()
    return QSvgRenderer(source.replace(b"currentColor", ink.encode()))


class _LineIcon(QIconEngine):
    """Draws an icon when it is shown, so that it is sharp at any scale and follows the theme."""

    def __init__(self, name: str, tone: str) -> None:
        super().__init__()
        self._name, self._tone = name, tone

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        tone = "scroll" if mode == QIcon.Mode.Disabled and self._tone == "muted" else self._tone
        _drawing(self._name, colour(tone).name()).render(painter, QRectF(rect))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _LineIcon(self._name, self._tone)
