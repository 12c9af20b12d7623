from dataclasses import replace

import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QDesktopServices, QTextCursor
from PySide6.QtWidgets import QLabel, QLineEdit

from citelight.domain.answer import Answer, Quote, Sentence
from citelight.domain.events import Status, Token
from citelight.evaluation import scoring
from citelight.system.process import ChildError
from citelight.text.terms import squeezed
from citelight.ui import theme
from citelight.ui.chat.turn import TurnView
from making import LEASE, SAMPLES, filler, text_under, write_pdf

FERRY = "The night ferry to the island leaves from pier nine at a quarter past eleven."


def assert_pdf_highlight(driver, path, sentence):
    pdf = driver.source.pages
    driver.until(lambda: pdf.is_drawn)
    assert squeezed(text_under(path, pdf.place.page, driver.highlighted_boxes())) == squeezed(sentence)
    seen = pdf.highlight_areas()[0].intersected(QRectF(pdf.viewport().rect())).toRect()
    picture = pdf.viewport().grab(seen).toImage()
    colours = [picture.pixelColor(x, y) for x in range(picture.width()) for y in range(picture.height())]
    assert theme.colour("highlight") in colours
    assert any(colour.lightness() < 130 for colour in colours)  # the print shows through


@pytest.mark.parametrize(("columns", "rotate"), [(1, 0), (2, 90)])
def test_drop_a_pdf_ask_and_click_through_to_the_highlight(models, launch, tmp_path, columns, rotate):
    paragraphs = [" ".join(filler(5, skip)) for skip in range(0, 200, 5)]
    paragraphs[31] += f" {FERRY} {filler(1, 300)[0]}"
    path = write_pdf(tmp_path / "Town guide.pdf", paragraphs, columns=columns, rotate=rotate)
    driver = launch()
    driver.add(path)
    view = driver.ask("From which pier does the night ferry leave?")
    assert view.answer.origin == "model"
    assert "nine" in view.text.toPlainText()
    assert [quote.text for quote in view.answer.citations] == [FERRY]

    driver.click_citation(view)
    assert driver.source.pages.place.page > 1
    assert_pdf_highlight(driver, path, FERRY)
    for _ in range(5):
        driver.click(driver.source.zoom_in)
    assert driver.source.pages.zoom > 3
    assert_pdf_highlight(driver, path, FERRY)


def test_check_a_text_and_click_through_to_what_contradicts_it(models, launch, tmp_path):
    path = write_pdf(tmp_path / "Town guide.pdf", [" ".join(filler(5)), FERRY])
    driver = launch()
    driver.add(path)
    driver.menu("Check a text…")
    assert not driver.dialog().go.isEnabled()
    driver.dialog().text.setPlainText("The night ferry leaves from pier two. The town has a <b>zoo</b> too.")
    driver.press("Check")
    driver.until(lambda: driver.chat.views and driver.chat.views[0].turn)
    view = driver.chat.views[0]
    assert [sentence.verdict for sentence in view.answer.sentences] == ["contradicted", "unsupported"]
    assert "The town has a <b>zoo</b> too." in view.text.toPlainText()
    assert view.warning.isVisible()
    driver.qtbot.wait(20)
    assert view.warning.y() < view.text.y()
    driver.click_citation(view)
    assert_pdf_highlight(driver, path, FERRY)


def test_everything_is_as_it_was_after_a_restart(models, launch, tmp_path):
    path = tmp_path / "lease.pdf"
    path.write_bytes(LEASE.read_bytes() + b"\n")  # an identical copy in Samples would stand in for it later
    driver = launch()
    driver.add(path)
    answer = driver.ask("How much notice must I give to end the lease?").answer
    driver.quit()

    driver = launch()
    driver.until(lambda: driver.chat.views)
    assert [collection.name for collection in driver.sidebar.collections.selected()] == ["My documents"]
    assert [chat.title for chat in driver.sidebar.chats.items] == ["How much notice must I give to end the lease?"]
    assert driver.documents()["lease.pdf"].status == "ready"
    assert driver.chat.views[0].answer == answer
    driver.qtbot.wait(20)
    driver.click_citation(driver.chat.views[0])
    assert_pdf_highlight(driver, path, answer.citations[0].text)

    write_pdf(path, filler(99))
    driver.click_citation(driver.chat.views[0])
    assert driver.source.problem.isVisible()
    assert "changed" in driver.source.problem.text()
    assert answer.citations[0].text in driver.source.saved_quote.text()


def test_other_formats_open_as_text_with_the_exact_highlight(encoders_only, launch, tmp_path):
    (path := tmp_path / "a.md").write_text(
        f"# 😀 Town\n\n{'𝑥 ' * 9}\n\n" + "\n\n".join([*filler(700), f"😀 Note. {FERRY} Fin."]), "utf-8"
    )
    driver = launch()
    driver.add(path, SAMPLES / "Staff handbook.docx")
    driver.click_citation(driver.ask("From which pier does the night ferry leave?"))
    text = driver.source.text
    (cursor,) = text.highlights()
    assert cursor.selectedText() == FERRY
    assert text.viewport().rect().contains(text.cursorRect(cursor))
    assert driver.source.page.text() == "2"
    driver.click(driver.source.previous_page)
    driver.until(lambda: text.toPlainText().startswith("😀 Town"))

    driver.click_citation(driver.ask("What is the limit for a hotel per night?"))
    assert [cursor.selectedText() for cursor in text.highlights()] == ["Hotel, per night", "£140", "Your manager"]
    assert text.highlights()[0].currentTable()


def test_moving_between_citations_and_pages_and_opening_the_file(encoders_only, launch, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.fileName()) or True)
    driver = launch()
    view = driver.ask("How much notice must be given to end the lease?")
    first, second, *_ = view.answer.citations
    driver.click_citation(view)
    driver.click(driver.source.next_citation)
    driver.until(lambda: not driver.source.is_loading)
    assert_pdf_highlight(driver, LEASE, second.text)
    driver.click(driver.source.previous_citation)
    driver.until(lambda: not driver.source.is_loading)
    assert (driver.source.quote, driver.source.page.text()) == (first, "2")
    driver.click(driver.source.previous_page)
    assert driver.source.page.text() == "1"
    driver.click(driver.source.next_page)
    assert driver.source.page.text() == "2"
    driver.click(driver.source.open_file)
    assert opened == ["Flat lease.pdf"]


def test_collections_are_created_renamed_and_deleted(encoders_only, launch, tmp_path):
    def names():
        return [collection.name for collection in driver.sidebar.collections.items]

    driver = launch()
    driver.click(driver.sidebar.new_collection)
    driver.dialog().findChild(QLineEdit).setText("Work")
    driver.press("OK")
    driver.until(lambda: names() == ["Samples", "Work"])
    (tmp_path / "empty.txt").touch()
    (tmp_path / "note.txt").write_text(FERRY)
    assert driver.drop(tmp_path, on=driver.chat.composer.field.viewport()) == Qt.DropAction.CopyAction
    driver.until(lambda: [file.status for file in driver.documents().values()] == ["skipped", "ready"])
    assert (
        driver.sidebar.documents.model().index(0).data(Qt.ItemDataRole.AccessibleDescriptionRole)
        == "The file is empty."
    )
    driver.click_row(driver.sidebar.documents, 0)
    driver.menu("Remove from collection…")
    driver.press("Remove")
    driver.until(lambda: list(driver.documents()) == ["note.txt"])
    driver.menu("Rename collection…")
    driver.dialog().findChild(QLineEdit).setText("samples")
    driver.press("OK")
    assert "already a collection" in driver.dialog().text()
    driver.press("OK")
    driver.menu("Rename collection…")
    driver.dialog().findChild(QLineEdit).setText("Office")
    driver.press("OK")
    driver.until(lambda: names() == ["Office", "Samples"])
    driver.menu("Delete collection…")
    driver.press("Delete")
    driver.until(lambda: names() == ["Samples"])
    assert (tmp_path / "note.txt").read_text() == FERRY


def test_stop_keeps_the_quote_and_the_next_question_works(models, launch):
    driver = launch()
    view = driver.type("How much notice must I give to end the lease?")
    driver.until(lambda: view.cards)
    driver.click(driver.chat.composer.send)
    driver.until(lambda: not driver.chat.is_answering)
    assert view.status.text() == "Stopped."
    assert "two months" in view.cards[0].quote.text
    assert "27" in driver.ask("How many days of annual leave do I get?").answer.text


def test_nothing_is_downloaded_before_the_user_agrees(launch, home):
    driver = launch()
    assert driver.chat.setup.download.isVisible()
    assert driver.chat.setup.download.text() == "Download (3.3 GB)"
    assert "once the download" in driver.ask("How much is the rent?").notice.text()
    assert driver.chat.composer.field.toPlainText() == "How much is the rent?"
    assert driver.chat.setup.decline.text() == "Quotes only (184 MB)"
    assert not (home.parent / "models").exists()


def test_an_unavailable_model_is_explained_and_another_offered(hub, encoders_only, launch):
    hub.refused.append("standard")
    driver = launch()
    setup = driver.chat.setup
    driver.click(setup.download)
    driver.until(setup.problem.isVisible)
    assert "403" in setup.problem.text()
    assert setup.download.text() == "Download (1.1 GB)"
    driver.click(setup.download)
    driver.until(setup.isHidden)
    assert driver.app.models.chosen == "light"
    # What this hub serves is no real model, so it also stands for a damaged one.
    view = driver.ask("How much is the rent?")
    assert "damaged" in view.notice.text()
    assert (view.turn.answer.origin, "£1,150" in view.text.toPlainText()) == ("quotes", True)


def test_scope_trace_and_marks(models, launch):
    driver = launch()
    driver.until(lambda: all(file.status == "ready" for file in driver.documents().values()))
    driver.click(driver.chat.composer.scope)
    ticks = driver.dialog().documents
    driver.dialog().findChild(QLineEdit).setText("HANDBOOK")
    ticks.setCurrentIndex(ticks.model().index(0))
    driver.qtbot.keyClick(ticks, Qt.Key.Key_Space)
    driver.press("Apply")
    assert driver.chat.composer.scope.text() == "Staff handbook.docx"
    refused = driver.ask("What does error E4 mean on the heat pump?")
    assert not refused.answer.found
    driver.click(refused.right)
    view = driver.ask("How many days of annual leave do I get?")
    driver.click(view.right)
    driver.click(view.how)
    assert "27 days of annual leave" in driver.dialog().prompt.text()
    driver.until(lambda: len(scoring.marked_cases(driver.app.library, driver.window.presenter.collection)) == 2)
    unanswerable, answerable = scoring.marked_cases(driver.app.library, driver.window.presenter.collection)
    assert (unanswerable.is_answerable, unanswerable.scope.documents[0].endswith("Staff handbook.docx")) == (
        False,
        True,
    )
    assert scoring.judge(answerable, view.answer).miss is None


def test_markup_in_a_question_a_file_name_or_an_answer_stays_text(qtbot, styled):
    markup = "<img src='a.png'> ![x](a.png) <a href='http://example.invalid'>y</a> [z](http://example.invalid)"
    quote = Quote("<b>name.txt", "", None, "", 0, markup)
    qtbot.addWidget(view := TurnView(markup))
    view.show_event(
        Answer(
            f"{markup} Wrong.",
            "model",
            (Sentence(markup, 0, "supported", (quote,)), Sentence("Wrong.", len(markup) + 1, "unsupported")),
        )
    )
    shown = view.text.toPlainText()
    assert shown.startswith(markup)
    assert shown.endswith("Wrong. (not in the sources)")
    cursor = QTextCursor(view.text.document())
    formats = []
    while cursor.movePosition(QTextCursor.MoveOperation.NextCharacter):
        formats.append(cursor.charFormat())
    assert {style.anchorHref() for style in formats} == {"", "1"}
    assert not any(style.isImageFormat() for style in formats)
    assert {label.textFormat() for label in view.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_settings_show_the_device_and_keep_the_choice(models, launch):
    driver = launch()
    driver.menu("Settings…")
    driver.until(lambda: driver.dialog().chat_device.text() == driver.app.models.devices().chat != "")
    driver.dialog().use_gpu.click()
    driver.until(lambda: not driver.app.models.use_gpu)
    driver.press("Done")
    assert driver.ask("How many days of annual leave do I get?").answer.device == "Processor"


def test_a_failure_of_the_gpu_is_told_once_and_the_chat_goes_on(models, launch):
    driver = launch()
    driver.ask("How much is the rent?")
    chat = driver.app.models.chat()
    chat.placement = replace(chat.placement, gpu="A graphics card")
    driver.app.models.search.gpu = "A graphics card"
    driver.app.models.search._on_gpu.call = chat._child.stream = failing_once(chat._child)
    view = driver.ask("How many days of annual leave do I get?")
    assert ("27" in view.answer.text, view.answer.origin) == (True, "model")
    assert "went on with the processor" in view.notice.text()
    assert not driver.ask("How much is the deposit?").answer.notice
    assert len(driver.chat.views) == 3


def failing_once(child):
    def fail(*arguments, **options):
        if options:
            del child.stream
        raise ChildError

    return fail


def test_what_is_withdrawn_leaves_no_word(qtbot, styled):
    qtbot.addWidget(view := TurnView("How much?"))
    view.show()
    for event in (Token("It is 12."), Status("Working it out…")):
        view.show_event(event)
    assert (view.text.isVisible(), view.status.text()) == (False, "Working it out…")
    view.show_event(Token("It is 13."))
    assert (view.text.toPlainText(), view.status.isVisible()) == ("It is 13.", False)
