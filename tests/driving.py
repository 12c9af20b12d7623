"""Use the real window as a person would."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

from citelight.app.facade import Citelight
from citelight.ui.window import Window

PATIENCE = 120_000
LEFT = Qt.MouseButton.LeftButton


class Driver:
    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.app = Citelight()
        self.window = Window(self.app)
        self.chat, self.sidebar = self.window.chat, self.window.sidebar
        self.window.show()
        self._is_open = True
        self.until(lambda: self.sidebar.collections.items)

    @property
    def source(self):
        return self.window.source

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def quit(self):
        if self._is_open:
            self._is_open = False
            self.window.close()
            self.app.close()
            self.window.deleteLater()

    def drop(self, *paths, on=None):
        """Offered as a move, as file managers do. Returns the action that the window took."""
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        rest = (Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.ShiftModifier)
        target = on or self.chat
        QApplication.sendEvent(target, QDragEnterEvent(QPointF(9, 9), *rest))
        QApplication.sendEvent(target, drop := QDropEvent(QPointF(9, 9), *rest))
        return drop.dropAction()

    def documents(self):
        return {file.name: file for file in self.sidebar.documents.items}

    def ready(self):
        self.until(lambda: all(file.status != "waiting" for file in self.documents().values()))
        return self

    def titles(self):
        return [chat.title for chat in self.sidebar.chats.items]

    def open_document(self, name):
        self.click_row(self.sidebar.documents, list(self.documents()).index(name))
        self.until(lambda: self.source.isVisible() and not self.source.is_loading)

    def add(self, *paths):
        self.drop(*paths)
        names = [path.name for path in paths]
        self.until(
            lambda: all(name in (files := self.documents()) and files[name].status != "waiting" for name in names)
        )

    def type(self, question):
        self.chat.composer.field.setPlainText(question)
        self.qtbot.keyClick(self.chat.composer.field, Qt.Key.Key_Return)
        return self.chat.views[-1]

    def ask(self, question):
        view = self.type(question)
        self.until(lambda: not self.chat.is_answering)
        self.qtbot.wait(20)  # for the layout
        return view

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(widget, LEFT)

    def click_citation(self, view, number=0):
        self.qtbot.mouseClick(view.text.viewport(), LEFT, pos=view.text.link_centre(number))
        self.until(lambda: self.source.isVisible() and not self.source.is_loading)

    def click_row(self, rows, number):
        self.qtbot.mouseClick(rows.viewport(), LEFT, pos=rows.visualRect(rows.model().index(number)).center())

    def menu(self, name):
        next(action for action in self.window.findChildren(QAction) if action.text() == name).trigger()

    def dialog(self):
        self.until(lambda: any(dialog.isVisible() for dialog in self.window.findChildren(QDialog)))
        return next(dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible())

    def press(self, name):
        self.click(
            next(
                button
                for button in self.dialog().findChildren(QAbstractButton)
                if name in (button.text().replace("&", ""), button.accessibleName())
            )
        )

    def highlighted_boxes(self):
        """Where the highlight is painted, as fractions of the page on screen."""
        pdf = self.source.pages
        page = pdf.page_area(pdf.place.page)
        return [
            (
                (area.left() - page.left()) / page.width(),
                (area.top() - page.top()) / page.height(),
                (area.right() - page.left()) / page.width(),
                (area.bottom() - page.top()) / page.height(),
            )
            for area in pdf.highlight_areas()
        ]
