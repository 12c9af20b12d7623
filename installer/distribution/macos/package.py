"""Put the .app in a disk image, and have Apple notarise it if there are keys."""

import os
from pathlib import Path

from citelight.models.catalogue import Model
from distribution.macos.bundle import IDENTITY, NAME
from distribution.project import BUILD, DIST, empty_folder, package_name, run

TOOLS = ("ditto", "hdiutil", "codesign", "xcrun")


def build(app: Path, chat: Model | None) -> list[Path]:
    disk = empty_folder(BUILD / "macos")
    run("ditto", app.with_name(NAME), disk / NAME)
    run("codesign", "--verify", "--deep", "--strict", disk / NAME)
    (disk / "Applications").symlink_to("/Applications")
    image = DIST / f"{package_name('macos', chat)}.dmg"
    run(
        "hdiutil", "create", "-ov", "-volname", "Citelight", "-fs", "HFS+", "-format", "ULMO", "-srcfolder", disk, image
    )
    if IDENTITY:
        run("codesign", "--sign", IDENTITY, "--timestamp", image)
        if profile := os.environ.get("CITELIGHT_NOTARY_PROFILE"):
            run("xcrun", "notarytool", "submit", image, "--keychain-profile", profile, "--wait")
            run("xcrun", "stapler", "staple", image)  # which fails if Apple refused it
    return [image]
