import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from citelight.ui import desktop_services
from driving import LEFT
from making import LEASE, filler

FERRY = "The night ferry to the island leaves from pier nine."


def test_the_table_sorts_filters_moves_and_reveals(encoders_only, launch, tmp_path, monkeypatch, embedded):
    def names():
        return [file.name for file in view.files]

    (folder := tmp_path / "papers").mkdir()
    shutil.copy(LEASE, folder / "lease.pdf")
    for name, text in {"note 10.txt": FERRY, "note 9.txt": "Tea is at four.", "Café.txt": ""}.items():
        (folder / name).write_text(text)
    driver = launch()
    work = driver.app.library.collections.create("Work")
    driver.drop(folder)
    driver.until(lambda: "lease.pdf" in driver.documents() and not driver.app.background.is_working)
    driver.ready().click(driver.window.middle.tabs["table"])
    view = driver.window.documents
    assert names() == ["Café.txt", "lease.pdf", "note 9.txt", "note 10.txt"]
    assert [view.table.model().index(1, n).data() for n in (1, 2, 4)] == ["PDF", "2", "Ready"]
    for _ in range(2):
        view.order.actions()[2].trigger()
    assert names()[0] == "lease.pdf"
    view.field.setText("cafe skipped")
    assert names() == ["Café.txt"]
    view.field.setText("note")
    view.table.selectAll()

    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.fileName()) or True)
    monkeypatch.setattr(desktop_services.QProcess, "startDetached", lambda *_: opened.append("papers"))
    driver.menu("Show in folder")
    assert opened == ["papers"]

    embedded.clear()
    driver.menu("Move to another collection…")
    driver.dialog().choice.setCurrentText("Work")
    driver.press("Move")
    driver.until(lambda: not names())
    driver.app.contents.sync(driver.window.presenter.collection)
    assert not driver.ask("From which pier does the night ferry leave?").answer.found
    driver.window.show_collection(work)
    driver.until(lambda: [file.status for file in driver.documents().values()] == ["ready", "ready"])
    assert driver.ask("From which pier does the night ferry leave?").answer.citations[0].text == FERRY
    assert (embedded, len(list(folder.iterdir()))) == ([], 4)


def test_words_on_a_page_are_found_selected_copied_and_asked_about(encoders_only, launch):
    driver = launch().ready()
    source, pages = driver.source, driver.source.pages
    driver.open_document("Flat lease.pdf")
    driver.menu("Find…")
    source.finder.field.setText("two  MONTHS’ written")
    driver.until(lambda: source.finder.count.text() == "1 of 1" and pages.highlight_areas())
    assert pages.place.page == 2
    area = pages.highlight_areas()[0].toRect().adjusted(3, 3, -3, -3)
    driver.qtbot.mousePress(pages.viewport(), LEFT, pos=area.bottomRight())
    driver.qtbot.mouseMove(pages.viewport(), area.topLeft())
    driver.qtbot.mouseRelease(pages.viewport(), LEFT, pos=area.topLeft())
    driver.until(source.selected.ask_button.isVisible)
    driver.qtbot.keyClick(pages, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text() == "two months' written"
    driver.click(source.selected.ask_button)
    assert driver.chat.composer.field.toPlainText() == "About “two months' written”: "
    assert driver.chat.composer.scope.text() == "Flat lease.pdf"
    source.finder.field.setText("xylophone")
    driver.until(lambda: source.finder.count.text() == "No match")


def test_a_long_text_scrolls_on_and_is_searched_whole(encoders_only, launch, tmp_path):
    (path := tmp_path / "long.txt").write_text("\n\n".join([*filler(1300), FERRY]))
    driver = launch()
    driver.drop(path)
    driver.until(lambda: (file := driver.documents().get("long.txt")) and file.document)
    driver.open_document("long.txt")
    text, bar = driver.source.text, driver.source.text.verticalScrollBar()
    assert text.place.parts > 2
    while FERRY not in text.toPlainText():
        shown = text.place
        bar.triggerAction(bar.SliderAction.SliderToMaximum)
        line = text.cursorForPosition(text.rect().center()).block().text()
        driver.until(lambda shown=shown: text.place is not shown)
        assert text.cursorForPosition(text.rect().center()).block().text() == line
    driver.menu("Find…")
    driver.source.finder.field.setText(filler(1)[0])
    driver.until(text.highlights)
    assert (text.place.part, text.highlights()[0].selectedText()) == (1, filler(1)[0])


@pytest.mark.parametrize("rows", [2, 450])
def test_cells_are_copied_as_a_table(encoders_only, launch, tmp_path, rows):
    lines = ["Item,Cost", *(f"Nail {n},{n}" for n in range(rows))]
    (path := tmp_path / "costs.csv").write_text("\n".join(lines))
    driver = launch()
    driver.add(path)
    driver.open_document("costs.csv")
    driver.source.grid.table.selectAll()
    driver.click(driver.source.selected.copy_button)
    driver.until(lambda: QApplication.clipboard().text() == "\n".join(lines).replace(",", "\t"))
