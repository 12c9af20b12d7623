import subprocess
import sys

from PySide6.QtWidgets import QFileDialog

from making import filler

FERRY = "The night ferry to the island leaves from pier nine."
QUESTION = "From which pier does the night ferry leave?"


def statuses(driver):
    return {name: file.status for name, file in driver.documents().items()}


def test_an_edit_reaches_the_window_and_the_old_citation_shows_its_saved_quote(encoders_only, launch, tmp_path):
    (path := tmp_path / "ferry.txt").write_text(FERRY)
    driver = launch()
    driver.add(path)
    view, before = driver.ask(QUESTION), driver.documents()["ferry.txt"].document
    path.write_text(FERRY.replace("nine", "four"))
    driver.until(lambda: driver.documents()["ferry.txt"].document != before)
    driver.click_citation(view)
    assert "has changed" in driver.source.problem.text()
    assert FERRY in driver.source.saved_quote.text()
    assert "pier four" in driver.ask(QUESTION).answer.text


def test_a_moved_folder_is_found_again(encoders_only, launch, tmp_path, monkeypatch):
    (folder := tmp_path / "papers").mkdir()
    (folder / "ferry.txt").write_text(FERRY)
    driver = launch()
    driver.drop(folder)
    driver.until(lambda: statuses(driver) == {"ferry.txt": "ready"})
    moved = folder.rename(tmp_path / "archive")
    driver.until(lambda: driver.window.status.text.text() == "1 unavailable")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(moved))
    driver.click_row(driver.sidebar.documents, 0)
    driver.menu("Find its folder…")
    driver.until(lambda: statuses(driver) == {"ferry.txt": "ready"})
    (moved / "new.txt").write_text("Bins go out on Monday.")
    driver.until(lambda: statuses(driver) == {"ferry.txt": "ready", "new.txt": "ready"})


def test_remove_offers_to_delete_the_chats_that_quote_it(encoders_only, launch, tmp_path):
    (path := tmp_path / "ferry.txt").write_text(FERRY)
    driver = launch()
    driver.add(path)
    driver.ask(QUESTION)
    driver.until(lambda: driver.sidebar.chats.items)
    driver.click_row(driver.sidebar.documents, 0)
    driver.menu("Remove from collection…")
    assert not driver.dialog().checkBox().isChecked()
    driver.dialog().checkBox().click()
    driver.press("Remove")
    driver.until(lambda: not (driver.sidebar.chats.items or driver.documents() or driver.chat.views))
    assert path.read_text() == FERRY


def test_pause_and_resume(encoders_only, launch, tmp_path):
    (path := tmp_path / "long.txt").write_text("\n\n".join(filler(6000)))
    driver = launch()
    status = driver.window.status
    driver.drop(path)
    driver.until(lambda: status.pause.isVisible() and "long.txt" in driver.documents())
    driver.click(status.pause)
    driver.until(lambda: "paused" in status.text.text() and not driver.app.background._busy)
    assert statuses(driver) == {"long.txt": "waiting"}
    assert status.pause.text() == "Resume"
    driver.click(status.pause)
    driver.until(lambda: statuses(driver) == {"long.txt": "ready"} and status.pause.isHidden())


def test_a_second_launch_hands_its_files_over_and_a_command_says_busy(encoders_only, launch, tmp_path):
    (tmp_path / "é ferry.txt").write_text(FERRY)
    driver = launch()
    citelight = [sys.executable, "-m", "citelight"]
    second = subprocess.Popen([*citelight, "é ferry.txt"], cwd=tmp_path)
    driver.until(lambda: second.poll() is not None)
    assert second.returncode == 0
    driver.until(lambda: statuses(driver) == {"é ferry.txt": "ready"})
    refused = subprocess.run([*citelight, "sync"], capture_output=True, text=True)
    assert (refused.returncode, "library is busy" in refused.stderr) == (1, True)
