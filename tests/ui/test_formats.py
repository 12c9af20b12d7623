import docx
import pptx
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from citelight.indexing import pictures
from citelight.ui import theme
from making import filler, write_pdf
from printing import holiday_photo, strip

FERRY = "The night ferry leaves from pier nine."
QUESTION = "From which pier does the night ferry leave?"


def test_a_row_is_cited_by_its_number_and_shown_in_a_grid(encoders_only, launch, tmp_path):
    rows = [f"Part {n},Depot {n % 7},{n}" for n in range(900)]
    rows[700] = "<b>Zebra lamp</b>,Lisbon,77"
    (path := tmp_path / "Stock é 😀.CSV").write_text("\n".join(["Stock list", "", "Item,Place,Count", *rows]), "utf-8")
    driver = launch()
    driver.add(path)
    view = driver.ask("In which place is the zebra lamp?")
    assert view.answer.citations[0].place == "row 704"
    driver.click_citation(view)
    driver.until(lambda: driver.source.grid.is_fitted)
    table = driver.source.grid.table
    model = table.model()
    assert [model.index(703, column).data() for column in range(3)] == ["<b>Zebra lamp</b>", "Lisbon", "77"]
    assert [model.headerData(column, Qt.Orientation.Horizontal) for column in range(3)] == ["Item", "Place", "Count"]
    picture = table.viewport().grab().toImage()
    colours = [picture.pixelColor(2, table.rowViewportPosition(row) + 3) for row in (702, 703, 704)]
    assert [colour == theme.colour("highlight") for colour in colours] == [False, True, False]
    table.scrollToTop()
    driver.until(lambda: model.index(0, 0).data() == "Stock list")
    assert model.headerData(0, Qt.Orientation.Horizontal) == "A"


def test_a_sideways_scan_is_shown_upright_with_its_highlight(encoders_only, launch, tmp_path):
    strip([*filler(1), FERRY]).rotate(90, expand=True).save(path := tmp_path / "scan.jpg")
    driver = launch()
    driver.add(path)
    driver.click_citation(driver.ask(QUESTION))
    pages = driver.source.pages
    driver.until(lambda: pages.is_drawn)
    first, *_, last = areas = pages.highlight_areas()
    assert len(areas) == len(FERRY.split()) and first.right() < last.left()
    picture = pages.viewport().grab(first.united(last).toRect()).toImage()
    colours = [picture.pixelColor(x, y) for x in range(picture.width()) for y in range(picture.height())]
    assert theme.colour("highlight") in colours and any(colour.lightness() < 130 for colour in colours)


def test_words_in_a_picture_in_word_are_highlighted_on_that_picture(encoders_only, launch, tmp_path):
    strip([FERRY]).save(picture := tmp_path / "sign.png")
    document = docx.Document()
    document.add_paragraph(*filler(1))
    document.add_picture(str(picture))
    document.save(path := tmp_path / "Trip.docx")
    driver = launch()
    driver.add(path)
    view = driver.ask(QUESTION)
    assert view.answer.citations[0].place.startswith("picture 1")
    driver.click_citation(view)
    driver.until(lambda: driver.source.pages.is_drawn)
    assert len(driver.source.pages.highlight_areas()) == len(FERRY.split())


def test_a_slide_is_cited_by_its_number(encoders_only, launch, tmp_path):
    deck = pptx.Presentation()
    for text in (*filler(2), FERRY):
        deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = text
    deck.save(path := tmp_path / "Trip.pptx")
    driver = launch()
    driver.add(path)
    view = driver.ask(QUESTION)
    assert view.cards[0].accessibleName() == "Trip.pptx  ·  slide 3"
    driver.click_citation(view)
    assert [cursor.selectedText() for cursor in driver.source.text.highlights()] == [FERRY]


def test_a_password_is_asked_for_with_what_will_be_kept(encoders_only, launch, tmp_path):
    driver = launch()
    driver.drop(write_pdf(tmp_path / "Payslip.pdf", [FERRY], password="right"))
    dialog = driver.dialog()
    assert any("kept in your library" in label.text() for label in dialog.findChildren(QLabel))
    dialog.field.setText("wrong")
    driver.press("Unlock")
    driver.until(dialog.problem.isVisible)
    driver.press("Not now")
    driver.click_row(driver.sidebar.documents, 0)
    driver.until(driver.source.unlock.isVisible)
    driver.click(driver.source.unlock)
    driver.dialog().field.setText("right")
    driver.press("Unlock")
    driver.until(lambda: driver.documents()["Payslip.pdf"].status == "ready" and driver.source.pages.is_drawn)
    assert not driver.source.problem.isVisible()


def test_problems_can_be_listed_alone_and_retried_and_pictures_are_asked_about(
    encoders_only, launch, tmp_path, monkeypatch
):
    monkeypatch.setattr(pictures, "MOST_UNASKED", 1)
    for name in ("old.pages", "good.txt", "broken.docx"):
        (tmp_path / name).write_text(FERRY)
    for number in range(2):
        holiday_photo(number, (90, 60)).save(tmp_path / f"{number}.jpg")
    driver = launch()
    problems = driver.sidebar.problems
    driver.drop(tmp_path)
    driver.until(lambda: problems.only.text().startswith("4 "))
    driver.click(problems.only)
    assert list(driver.documents()) == ["0.jpg", "1.jpg", "broken.docx", "old.pages"]
    retried = []
    real = driver.app.contents.read_again
    monkeypatch.setattr(driver.app.contents, "read_again", lambda files: real(files) or retried.extend(files))
    driver.click(problems.retry)
    driver.until(lambda: [file.name for file in retried] == ["broken.docx", "old.pages"])
    driver.click(problems.read_pictures)
    driver.until(lambda: [(f.reason or "")[:7] for f in driver.sidebar.files[:2]] == ["No text"] * 2)
    assert not problems.read_pictures.isVisible()
