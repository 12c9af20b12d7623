"""What the window does differently in a package."""

import shutil
import subprocess
import sys

from PySide6.QtWidgets import QAbstractButton

from citelight.models.catalogue import CHAT
from citelight.system import paths

OPENED_WITH = """
from PySide6.QtGui import QFileOpenEvent
from citelight.ui.application import Application
app = Application()
app.sendEvent(app, QFileOpenEvent("early.pdf"))
app.processEvents()
app.hand_files_to(lambda paths: print(*paths))
for name in ("one.pdf", "two.pdf"):
    app.sendEvent(app, QFileOpenEvent(name))
app.processEvents()
"""


def buttons(dialog):
    return {button.accessibleName() or button.text() for button in dialog.findChildren(QAbstractButton)}


def test_the_first_start_welcomes_and_answers_without_a_download(shipped, launch):
    driver = launch()
    setup = driver.chat.setup
    assert setup.welcome.isVisible() and setup.download.text() == "Download (2.5 GB)"
    view = driver.ask("How much notice must I give to end the lease?")
    assert "two months" in view.answer.text and view.answer.citations
    assert setup.download.isVisible() and not setup.welcome.isVisible()
    driver.quit()
    assert not launch().chat.setup.welcome.isVisible()


def test_a_shipped_chat_model_needs_no_setting_up_and_cannot_be_deleted(shipped, launch):
    CHAT["light"].path(shipped).write_bytes(b"GGUF")
    driver = launch()
    assert not driver.chat.setup.isVisible()
    driver.window.models.manage()
    assert not {"Download Light", "Delete Light"} & buttons(driver.dialog())


def test_about_shows_the_licences_as_text(launch, tmp_path, monkeypatch):
    driver = launch()
    driver.menu("About Citelight")
    assert "Licences" not in buttons(driver.dialog())
    driver.press("Close")
    resources = shutil.copytree(paths.resources(), tmp_path / "resources")
    (resources / "NOTICES.txt").write_text(notice := "<b>Zoë</b> <zoe@example.org>", "utf-8")
    monkeypatch.setattr(paths, "resources", lambda: resources)
    driver.menu("About Citelight")
    driver.press("Licences")
    assert driver.dialog().text.toPlainText() == notice


def test_files_that_macos_opens_with_it_arrive_together_and_none_is_lost():
    said = subprocess.run([sys.executable, "-c", OPENED_WITH], capture_output=True, text=True).stdout
    assert said.splitlines() == ["early.pdf", "one.pdf two.pdf"]
