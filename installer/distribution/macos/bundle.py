"""Give PyInstaller the .app's Info.plist and signing options."""

import os
from pathlib import Path

from citelight.ui.application import APP_ID
from distribution.associations import MEDIA_TYPES
from distribution.project import OLDEST_MACOS, VERSION

NAME = "Citelight.app"
IDENTITY = os.environ.get("CITELIGHT_MACOS_IDENTITY", "")
"""This names a Developer ID in the keychain. Without one, PyInstaller signs ad hoc."""
_PLACES = ("DesktopFolder", "DocumentsFolder", "DownloadsFolder", "NetworkVolumes", "RemovableVolumes")


def signing() -> dict[str, str]:
    entitlements = Path(__file__).with_name("entitlements.plist")
    return {"codesign_identity": IDENTITY, "entitlements_file": str(entitlements)} if IDENTITY else {}


def description() -> dict[str, object]:
    opens = {"CFBundleTypeRole": "Viewer", "LSHandlerRank": "Alternate"}
    return {
        "bundle_identifier": APP_ID,
        "version": VERSION,
        "info_plist": {
            "CFBundleName": "Citelight",
            "CFBundleDisplayName": "Citelight",
            "CFBundleVersion": VERSION,
            "LSApplicationCategoryType": "public.app-category.productivity",
            "LSMinimumSystemVersion": OLDEST_MACOS,
            "NSHighResolutionCapable": True,
            "NSPrincipalClass": "NSApplication",
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": "Document", "CFBundleTypeExtensions": list(MEDIA_TYPES), **opens},
                {"CFBundleTypeName": "Folder", "LSItemContentTypes": ["public.folder"], **opens},
            ],
            **{f"NS{place}UsageDescription": "Citelight reads the documents that you added." for place in _PLACES},
        },
    }
