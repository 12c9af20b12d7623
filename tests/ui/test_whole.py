from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QPushButton

from citelight.tasks.extract import asking
from invoices import invoices


def press(driver, view, name):
    driver.until(lambda: not driver.chat.is_answering)
    driver.click(next(b for b in view.findChildren(QPushButton) if b.text() == name and b.isVisible()))


def test_a_table_fills_stops_resumes_is_saved_and_exports(encoders_only, launch, tmp_path, monkeypatch):
    (folder := tmp_path / "bills").mkdir()
    for name, (content, _) in (made := invoices(4)).items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    driver = launch()
    driver.add(*folder.iterdir())
    real = asking._cell

    def cell(job, source, *rest):
        if source.name == "bill 3.pdf" and not job.earlier:
            job.stop.wait(60)
        return real(job, source, *rest)

    monkeypatch.setattr(asking, "_cell", cell)
    driver.menu("Ask each document…")
    driver.dialog().questions.setPlainText("Total\nInvoice number")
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
    driver.until(lambda: driver.source.text.highlights())
    assert made["bill 4.txt"][1]["total"] in driver.source.text.highlights()[0].selectedText()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), "Text table (*.csv)"))
    press(driver, view, "Export…")
    driver.until((tmp_path / "out.csv").exists)
    assert "INV-1004" in (tmp_path / "out.csv").read_text("utf-8")


def test_a_calculation_asks_back_and_can_be_redone_as_a_search(encoders_only, launch, tmp_path):
    (path := tmp_path / "costs.csv").write_text("Room,Net cost,Gross cost\nHall,1,2\nLoft,3,4\nHall,5,6\n")
    driver = launch()
    driver.add(path)
    press(driver, driver.ask("What is the total cost for the hall?"), "Gross cost")
    driver.until(lambda: not driver.chat.is_answering)
    view = driver.chat.views[-1]
    assert "is 8." in view.text.toPlainText()
    driver.qtbot.wait(20)
    driver.click_citation(view)
    assert driver.source.grid.place.highlights == {2, 4}
    press(driver, driver.chat.views[0], "Search instead")
    driver.until(lambda: not driver.chat.is_answering)
    assert driver.chat.views[-1].answer.route == "search"
    driver.menu("Calculate in a sheet…")
    driver.dialog().condition.setText("Loft")
    driver.press("Calculate")
    driver.until(lambda: not driver.chat.is_answering)
    assert driver.chat.views[-1].answer.text.startswith("The sum of Net cost where Room is Loft is 3.")


def test_this_means_the_document_in_view(encoders_only, launch):
    driver = launch()
    driver.until(lambda: [file.status for file in driver.sidebar.files] == ["ready"] * 3)
    driver.click_row(driver.sidebar.documents, list(driver.documents()).index("Flat lease.pdf"))
    assert {quote.name for quote in driver.ask("Summarise this").answer.citations} == {"Flat lease.pdf"}
    driver.menu("List the documents")
    driver.until(lambda: not driver.chat.is_answering)
    assert driver.chat.views[-1].table.model().rowCount() == 3
