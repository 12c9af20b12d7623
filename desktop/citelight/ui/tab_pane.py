"""The middle pane, which shows the chat, the search or the documents."""

import functools
from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from citelight.ui.widgets import column, frame, row, tool


class TabPane(QFrame):
    def __init__(self, views: Mapping[str, tuple[str, Callable[[], QWidget]]]) -> None:
        """Take each view under its icon's name, as its title and a function that makes it when it is first wanted."""
        super().__init__()
        self.current = ""
        self._views = views
        self._stack = QStackedWidget()
        self.tabs = {
            icon: tool(icon, name, functools.partial(self.switch, icon), named=True)
            for icon, (name, _) in views.items()
        }
        for tab in self.tabs.values():
            tab.setCheckable(True)
            tab.setProperty("role", "tab")
        header = frame(row(*self.tabs.values(), None, spacing=4, margins=(14, 8, 8, 8)), "header")
        self.setLayout(column(header, self._stack, spacing=0))

    def switch(self, icon: str, *, takes_focus: bool = True) -> None:
        _title, make = self._views[icon]
        self.current, view = icon, make()
        if self._stack.indexOf(view) < 0:
            self._stack.addWidget(view)
        self._stack.setCurrentWidget(view)
        for other, tab in self.tabs.items():
            tab.setChecked(other == icon)
        if takes_focus:
            view.setFocus()
