import threading

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QPushButton

from citelight.tasks.extract import task
from invoices import invoices


def press(driver, view, name):
    driver.until(lambda: not driver.chat.is_answering)
    driver.click(
        next(b for b in view.findChildren(QPushButton) if name in (b.text(), b.accessibleName()) and b.isVisible())
    )


def answered(driver):
    driver.until(lambda: not driver.chat.is_answering)
    driver.qtbot.wait(20)
    return driver.chat.views[-1]


def test_a_table_fills_stops_resumes_is_saved_and_exports(encoders_only, launch, tmp_path, monkeypatch):
    (folder := tmp_path / "bills").mkdir()
    for name, (content, _) in invoices(4).items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    driver = launch()
    driver.add(*folder.iterdir())
    real = task.cell_for

    def cell(job, source, *rest):
        if source.name == "bill 3.pdf" and not job.earlier:
            job.stop.wait(60)
        return real(job, source, *rest)

    monkeypatch.setattr(task, "cell_for", cell)
    driver.menu("Ask each document…")
    driver.dialog().questions.setPlainText("Amount due\nInvoice number")
    driver.press("Fill in the table")
    view = driver.chat.views[-1]
    driver.until(lambda: view.table.model().rowCount() == 2)
    driver.click(driver.chat.composer.send)
    driver.until(lambda: not driver.chat.is_answering)
    driver.quit()

    driver = launch()
    driver.until(lambda: driver.chat.views)
    view = driver.chat.views[0]
    driver.qtbot.wait(20)
    press(driver, view, "Resume")
    driver.until(lambda: view.table.model().rowCount() == 4 and not driver.chat.is_answering)
    assert (len(driver.chat.views), view.route.text()) == (1, "Asked of each document")
    index = view.table.model().index(3, 1)
    driver.qtbot.mouseClick(view.table.viewport(), Qt.MouseButton.LeftButton, pos=view.table.visualRect(index).center())
    assert view.table.model().cell(index).quote
    driver.until(lambda: driver.source.text.highlights())
    assert driver.source.text.highlights()[0].selectedText() in view.table.model().data(index)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), "Text table (*.csv)"))
    press(driver, view, "Export…")
    driver.until((tmp_path / "out.csv").exists)
    assert "INV-1004" in (tmp_path / "out.csv").read_text("utf-8")


def test_a_calculation_asks_back_is_corrected_and_is_charted(encoders_only, launch, tmp_path, script):
    (path := tmp_path / "costs.csv").write_text("Room,Net cost,Gross cost\nHall,1,2\nLoft,30,40\nHall,5,6\n")
    sums = {f"""SELECT SUM("{name}") FROM "costs" WHERE "Room" = 'Hall';""": 1 for name in ("Net cost", "Gross cost")}
    script({"SQL:": sums, "Answered from:": "many rows"})
    driver = launch()
    driver.add(path)
    press(driver, driver.ask("What is the total cost for the hall?"), "The sum of Gross cost, where Room is “Hall”")
    view = answered(driver)
    assert view.text.toPlainText().startswith("The result is 8.")
    driver.click_citation(view)
    assert driver.source.grid.place.highlights == {2, 4}

    press(driver, view, "Change…")
    dialog = driver.dialog()
    assert (dialog.column.currentText(), dialog.conditions[0].value.currentText()) == ("Gross cost", "Hall")
    dialog.conditions[0].column.setCurrentText("Net cost")
    assert not dialog.go.isEnabled()
    dialog.conditions[0].test.setCurrentText("≥")
    dialog.conditions[0].value.setCurrentText("5")
    dialog.groups.setCurrentText("Room")
    driver.press("Calculate")
    view = answered(driver)
    view.table.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    assert [[cell.text for cell in row] for row in view.table.model().rows] == [["Loft", "40"], ["Hall", "6"]]
    press(driver, view, "Chart")
    short, long = (bar.width() for bar in view.chart.bars())
    assert view.chart.isVisible() and round(40 * short / long) == 6
    press(driver, driver.chat.views[0], "Search instead")
    assert answered(driver).answer.route == "search"


def test_two_selected_versions_are_compared(encoders_only, launch, tmp_path):
    for number, days in ((1, 30), (2, 14)):
        (tmp_path / f"terms v{number}.txt").write_text(f"We paint the hall. Bills are due in {days} days.")
    driver = launch()
    driver.add(*tmp_path.glob("terms*"))
    driver.sidebar.documents.select({file.id for name, file in driver.documents().items() if "terms" in name})
    driver.menu("Compare")
    assert [cell.text for cell in answered(driver).table.model().rows[0]] == [
        "“30” became “14”",
        "Bills are due in 30 days.",
        "Bills are due in 14 days.",
    ]


def test_long_work_goes_on_behind_another_chat_and_another_collection(encoders_only, launch, monkeypatch):
    real, may_go_on = task.cell_for, threading.Event()

    def cell(job, source, *rest):
        while source.name != "Flat lease.pdf" and not (may_go_on.wait(0.02) or job.stop.is_set()):
            pass
        return real(job, source, *rest)

    monkeypatch.setattr(task, "cell_for", cell)
    driver = launch()
    driver.until(lambda: [file.status for file in driver.sidebar.files] == ["ready"] * 3)
    home = driver.window.presenter.collection
    driver.chat.ask("Who is it for?", "each")
    driver.until(
        lambda: (
            driver.titles()
            and " of 3" in driver.sidebar.chats.model().look(driver.sidebar.chats.model().index(0)).count
        )
    )
    driver.window.new_chat()
    waiting = driver.type("How much is the rent?")
    assert "Waiting" in waiting.status.text()
    driver.click(driver.chat.composer.send)
    assert (driver.chat.is_answering, driver.chat.composer.field.toPlainText()) == (False, "How much is the rent?")
    driver.window.show_collection(driver.app.library.collections.create("Other"))
    driver.until(lambda: not driver.titles())
    driver.window.show_collection(home)
    driver.until(lambda: driver.chat.is_answering and driver.chat.views)
    driver.window.new_chat()
    may_go_on.set()
    driver.until(
        lambda: not driver.chat.queue.pending and [chat.id > 0 for chat in driver.sidebar.chats.items] == [True]
    )
    driver.click_row(driver.sidebar.chats, 0)
    driver.until(lambda: driver.chat.views)
    assert (len(driver.chat.views[0].answer.table.rows), driver.chat.views[0].answer.stopped) == (3, False)


def test_this_means_the_document_in_view(encoders_only, launch):
    driver = launch()
    driver.until(lambda: [file.status for file in driver.sidebar.files] == ["ready"] * 3)
    driver.click_row(driver.sidebar.documents, list(driver.documents()).index("Flat lease.pdf"))
    assert {quote.name for quote in driver.ask("Summarise this").answer.citations} == {"Flat lease.pdf"}
    driver.menu("List the documents")
    driver.until(lambda: not driver.chat.is_answering)
    assert driver.chat.views[-1].table.model().rowCount() == 3
