import docx
import pypdf
from markdown_it import MarkdownIt
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QToolTip

from citelight.app import transcript
from citelight.domain.answer import Answer, Quote, Sentence
from making import SAMPLES

RENT, LEAVE = "How much is the rent?", "How many days of annual leave do I get?"


def test_chats_are_searched_renamed_deleted_and_brought_back(encoders_only, launch):
    driver = launch()
    answer = driver.ask(RENT).answer
    driver.menu("New chat")
    driver.ask(LEAVE)
    driver.until(lambda: driver.titles() == [LEAVE, RENT])
    driver.click(driver.sidebar.find_chat)
    driver.qtbot.keyClicks(driver.sidebar.chat_filter, "1,150 RENT")
    driver.until(lambda: driver.titles() == [RENT])
    driver.click_row(driver.sidebar.chats, 0)
    driver.click(driver.sidebar.find_chat)
    driver.menu("Rename chat…")
    driver.dialog().findChild(QLineEdit).setText("Money")
    driver.press("OK")
    driver.until(lambda: driver.titles() == [LEAVE, "Money"])
    driver.menu("Delete chat")
    driver.until(lambda: driver.titles() == [LEAVE])
    driver.click(driver.sidebar.undo)
    driver.until(lambda: driver.titles() == [LEAVE, "Money"] and driver.chat.views)
    driver.menu("Delete chat")
    driver.until(lambda: driver.titles() == [LEAVE])
    driver.window.activateWindow()
    driver.chat.setFocus()
    driver.until(driver.chat.composer.field.hasFocus)
    driver.qtbot.keyClick(driver.chat.composer.field, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    driver.until(lambda: driver.chat.views)
    assert driver.chat.views[0].answer == answer


def test_an_answer_is_previewed_copied_edited_and_retried(encoders_only, launch):
    driver = launch()
    view = driver.ask(RENT)
    quote, point = view.answer.citations[0], view.text.link_centre(0)
    QApplication.sendEvent(view.text.viewport(), QHelpEvent(QEvent.Type.ToolTip, point, view.text.mapToGlobal(point)))
    assert "£1,150" in QToolTip.text()
    driver.click(view.copy)
    assert f"[1] Flat lease.pdf, page 1: “{quote.text}”" in QApplication.clipboard().text()
    driver.click(view.edit)
    assert driver.chat.composer.field.toPlainText() == RENT
    assert "£1,325" in driver.ask("How much is the deposit?").answer.text
    driver.click(view.retry)
    driver.until(lambda: len(driver.chat.views) == 3 and driver.chat.views[2].turn)
    assert driver.chat.views[2].answer.text == view.answer.text


def test_a_chat_is_exported_with_its_references(encoders_only, launch, choose_path, tmp_path):
    readers = {
        "md": lambda path: MarkdownIt().render(path.read_text("utf-8")),
        "DOCX": lambda path: " ".join(paragraph.text for paragraph in docx.Document(path).paragraphs),
        "pdf": lambda path: pypdf.PdfReader(path).pages[0].extract_text(),
    }
    driver = launch()
    driver.ask(RENT)
    driver.until(driver.titles)
    for suffix, read in readers.items():
        path = choose_path(tmp_path / f"chat.{suffix}")
        driver.menu("Export chat…")
        driver.until(path.exists)
        text = " ".join(read(path).split())
        assert all(words in text for words in (RENT, "£1,150", "[1] Flat lease.pdf, page 1"))


def test_an_export_keeps_markup_as_text_and_doubts_as_doubts():
    markup = "<img src=x> ![a](b.png) [c](http://example.invalid) `d` www.example.invalid"
    quote = Quote("<b>.txt", "", None, "", 0, markup)
    sentences = Sentence(markup, 0, "supported", (quote,)), Sentence("Wrong.", len(markup) + 1, "unsupported")
    pieces = transcript.of_chat(markup, [(f"1. {markup}", Answer(f"{markup} Wrong.", "model", sentences))])
    tokens = [
        token for block in MarkdownIt().parse(transcript.as_markdown(pieces).decode()) for token in block.children or ()
    ]
    assert {token.type for token in tokens} == {"text"}
    assert f"{markup} [1] Wrong. (not in the sources)" in [token.content for token in tokens]


def test_suggestions_come_from_the_documents_and_have_answers(encoders_only, launch, tmp_path):
    (sheet := tmp_path / "sales.csv").write_text("Id,Region,Amount\n1,North,£10\n2,South,£32\n", "utf-8")
    driver = launch()
    driver.add(sheet, SAMPLES / "Staff handbook.docx")
    # The handbook alone gives three too, and may be read first.
    driver.until(lambda: any("sales.csv" in offer.accessibleName() for offer in driver.chat.opening.suggestions))
    assert driver.chat.opening.suggestions[0].accessibleName() == "What is the total Amount in sales.csv?"
    assert driver.chat.opening.suggestions[1].accessibleName().startswith("Summarise the section “")
    answers = []
    for number in range(3):
        driver.menu("New chat")
        driver.click(driver.chat.opening.suggestions[number])
        driver.until(lambda: not driver.chat.is_answering)
        answers.append(driver.chat.views[0].answer)
    assert "42" in answers[0].text
    assert all(answer.citations for answer in answers)


def test_typing_an_at_sign_picks_a_document(encoders_only, launch):
    driver = launch().ready()
    composer = driver.chat.composer
    for typed, limit in (("Ask hr@staff: @staff HAND", "Staff handbook.docx"), ("or @lea", "2 documents")):
        driver.qtbot.keyClicks(composer.field, typed)
        driver.qtbot.keyClick(composer.mentions.list, Qt.Key.Key_Return)
        assert composer.scope.text() == limit
    assert (composer.field.toPlainText(), driver.chat.views) == (
        "Ask hr@staff: Staff handbook.docx or Flat lease.pdf ",
        [],
    )
    driver.menu("New chat")
    assert composer.scope.text() == "All documents"


def test_search_shows_passages_without_an_answer(encoders_only, launch):
    driver = launch().ready()
    driver.click(driver.window.middle.tabs["search"])
    search = driver.window.search
    driver.qtbot.keyClicks(search.field, "deposit")
    driver.until(lambda: search.cards and search.cards[0].isVisible())
    assert {card.quote.name for card in search.cards} == {"Flat lease.pdf"}
    driver.click(search.cards[0])
    driver.until(lambda: driver.source.pages.highlight_areas())
    driver.click_row(driver.sidebar.documents, 0)
    driver.menu("Remove from collection…")
    driver.press("Remove")
    driver.until(lambda: search.status.text().startswith("Nothing matches"))
    assert not driver.titles()
