"""Draw the app's icon in each system's format."""

from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from bootstrap.environment import ROOT

SVG = ROOT / "resources" / "icons" / "citelight.svg"
_MACOS_MARGIN = 0.07
"""Icons in the Dock leave this much of each side free."""


def write(path: Path, size: int = 1024) -> Path:
    """Save the icon as .png, .ico or .icns, according to the path, and return the path."""
    drawn = QImage(size, size, QImage.Format.Format_ARGB32)
    drawn.fill(0)
    margin = size * _MACOS_MARGIN if path.suffix == ".icns" else 0
    with QPainter(drawn) as painter:
        QSvgRenderer(str(SVG)).render(painter, QRectF(margin, margin, size - 2 * margin, size - 2 * margin))
    picture: Image.Image = ImageQt.fromqimage(drawn)
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path)
    return path
