"""Write the desktop entry, description and icons that the menu, "Open with" and the software centre show."""

import shutil
from pathlib import Path
from xml.sax.saxutils import escape

from citelight.ui.application import APP_ID
from distribution import icon
from distribution.associations import MEDIA_TYPES
from distribution.project import SUMMARY

COMMENT = "Ask questions about your own documents, offline"
DESCRIPTION = (
    "Drop in contracts, reports and scans, and ask. Every sentence of an answer",
    "leads with one click to the highlighted words on the original page. When",
    "the documents hold no answer, it says so. Nothing leaves the computer.",
)
_ENTRY = f"""[Desktop Entry]
Type=Application
Name=Citelight
Comment={COMMENT}
Exec=citelight %F
Icon={APP_ID}
Terminal=false
Categories=Office;
Keywords=documents;search;questions;PDF;
StartupWMClass=Citelight
InitialPreference=0
MimeType={"".join(f"{kind};" for kind in dict.fromkeys(MEDIA_TYPES.values()))}
"""
_METAINFO = f"""<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>{APP_ID}</id>
  <name>Citelight</name>
  <summary>{COMMENT}</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description><p>{escape(SUMMARY)}.</p><p>{escape(" ".join(DESCRIPTION))}</p></description>
  <launchable type="desktop-id">{APP_ID}.desktop</launchable>
  <provides><binary>citelight</binary></provides>
  <content_rating type="oars-1.1"/>
</component>
"""


def write(share: Path) -> None:
    for name, text in {f"applications/{APP_ID}.desktop": _ENTRY, f"metainfo/{APP_ID}.metainfo.xml": _METAINFO}.items():
        (share / name).parent.mkdir(parents=True)
        (share / name).write_text(text, "utf-8")
    icons = share / "icons" / "hicolor"
    for size in (48, 128, 256):
        icon.write(icons / f"{size}x{size}" / "apps" / f"{APP_ID}.png", size)
    (icons / "scalable" / "apps").mkdir(parents=True)
    shutil.copyfile(icon.SVG, icons / "scalable" / "apps" / f"{APP_ID}.svg")
