import ast
import re
import sys
import tomllib
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAction
from PySide6.QtWidgets import QApplication, QWidget

import citelight
from citelight.storage import backup
from citelight.system import paths

LONG = "עברית ארוכה مرحبا " + "W" * 120


def luminance(colour):
    channels = (int(colour[i : i + 2], 16) / 255 for i in (1, 3, 5))
    red, green, blue = (c / 12.92 if c < 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("look", ["light", "dark"])
def test_text_has_the_contrast_that_wcag_aa_asks_for(look):
    colours = tomllib.loads((paths.resources() / "theme.toml").read_text("utf-8"))[look]
    grounds = ("window", "sidebar", "card", "hover", "tint")
    pairs = [(ink, ground) for ink in ("text", "muted", "accent", "warning") for ground in grounds]
    for pair in [*pairs, ("on_accent", "accent"), ("warning", "warning_tint"), ("text", "warning_tint")]:
        low, high = sorted(luminance(colours[name]) + 0.05 for name in pair)
        assert high / low >= 4.5, pair


def test_long_and_right_to_left_text_fits_the_smallest_window_and_all_is_named(encoders_only, launch, tmp_path):
    (path := tmp_path / f"{LONG}.txt").write_text(f"The ferry leaves from pier nine. {LONG}", "utf-8")
    driver = launch()
    window = driver.window
    window.show_collection(driver.app.library.collections.create(LONG[:100]))
    driver.add(path)
    view = driver.ask(f"From which pier does the ferry leave? {LONG}")
    driver.open_document(path.name)
    driver.menu("Find…")
    for _ in range(4):
        driver.menu("Larger text")
    for name in ("table", "search", "chat"):
        window.middle.switch(name)
        window.resize(1024, 640)
        driver.qtbot.wait(50)
        assert (window.width(), window.height()) == (1024, 640)
        reachable = [
            w for w in window.findChildren(QWidget) if w.isVisible() and w.focusPolicy() & Qt.FocusPolicy.TabFocus
        ]
        assert [w for w in reachable if not QAccessible.queryAccessibleInterface(w).text(QAccessible.Text.Name)] == []
    assert view.width() < driver.chat.width()
    size = view.text.font().pointSizeF()
    driver.quit()
    assert launch().window.font().pointSizeF() == size > 14


def test_the_panes_keep_their_widths(encoders_only, launch):
    def widths():
        driver.window.resize(1400, 700)
        driver.ready().open_document("Flat lease.pdf")
        driver.qtbot.wait(50)
        return [driver.sidebar.width(), driver.source.width()]

    driver = launch()
    usual = widths()
    for handle, position in ((1, 220), (2, 900)):
        driver.window.centralWidget().moveSplitter(position, handle)
    chosen = widths()
    driver.quit()
    driver = launch()
    assert widths() == pytest.approx(chosen, abs=15) != usual


def test_the_keyboard_alone_goes_from_a_question_to_its_source(encoders_only, launch):
    driver = launch()
    driver.window.activateWindow()
    driver.until(driver.chat.composer.field.hasFocus)
    view = driver.ask("How much is the rent?")
    for _ in range(60):
        if QApplication.focusWidget() is not view.cards[0]:
            driver.qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
    driver.qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    driver.until(lambda: driver.source.pages.is_drawn)
    for pane in (driver.source, driver.sidebar, driver.chat):
        driver.qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_F6)
        assert pane.isAncestorOf(QApplication.focusWidget())
    actions = driver.window.findChildren(QAction)
    keys = [a.shortcut().toString() for a in actions if a.shortcutContext() != Qt.ShortcutContext.WidgetShortcut]
    assert len(set(filter(None, keys))) == len(list(filter(None, keys)))


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_leaves_the_app_open_with_a_report_that_quotes_nothing(encoders_only, launch, monkeypatch):
    def fail():
        raise KeyError("The secret of the document")

    driver = launch()
    monkeypatch.setattr(sys, "excepthook", driver.window.tell_of_exception)
    QTimer.singleShot(0, fail)
    driver.press("Copy report")
    report = QApplication.clipboard().text()
    assert "KeyError" in report and "ui/test_finish.py" in report
    assert "secret" not in report and str(Path(__file__).parent) not in report
    driver.press("Go on")
    with monkeypatch.context() as patch:
        patch.setattr(driver.app, "ask", lambda *_, **__: fail())
        assert "secret" not in driver.ask("How much is the rent?").notice.text()
        driver.press("Go on")
    assert driver.ask("How much is the rent?").answer.found


def test_a_backup_made_in_settings_replaces_the_library(encoders_only, launch, choose_path, tmp_path, home):
    driver = launch()
    answer = driver.ask("How much is the rent?").answer
    path = choose_path(tmp_path / "all.citelight")
    driver.menu("Settings…")
    driver.press("Back up…")
    driver.until(path.exists)
    driver.menu("Delete collection…")
    driver.press("Delete")
    driver.menu("Restore a backup…")
    driver.press("Replace")
    driver.until(lambda: driver.window.backups.is_restoring)
    driver.quit()
    backup.restore(home)
    driver = launch()
    driver.until(lambda: [collection.name for collection in driver.sidebar.collections.items] == ["Samples"])
    driver.click_row(driver.sidebar.chats, 0)
    driver.until(lambda: driver.chat.views)
    assert driver.chat.views[0].answer == answer
    assert driver.ask("How much is the deposit?").answer.found


def test_the_window_has_no_words_that_a_translator_cannot_reach():
    def bare(node):
        is_lookup = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "trn")
        if isinstance(node, ast.Constant) and re.search(r"[A-Za-z]{2} [a-z]{2}", str(node.value)):
            yield node.value
        elif not is_lookup and not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            for child in ast.iter_child_nodes(node):
                yield from bare(child)

    files = (Path(citelight.__file__).parent / "ui").rglob("*.py")
    found = {text for path in files for text in bare(ast.parse(path.read_bytes())) if "<" not in text}
    assert found == {"calendar month", "count distinct"}  # which are a query's operators
