"""The sidebar, the middle pane and the source side by side, at the widths that the user last gave them."""

from PySide6.QtWidgets import QSplitter, QWidget

from citelight.ui.saved_state import SavedState

_SIDEBAR_WIDTH, _SOURCE_PERCENT = 256, 54


class PaneSplitter(QSplitter):
    def __init__(self, sidebar: QWidget, middle: QWidget, state: SavedState, width: int) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._sidebar, self._middle, self._state = sidebar, middle, state
        self._source: QWidget | None = None
        self.addWidget(sidebar)
        self.addWidget(middle)
        self.setStretchFactor(1, 1)
        side = state.number("sidebar_width", _SIDEBAR_WIDTH)
        self.setSizes([side, width - side])
        self.splitterMoved.connect(self._remember)

    @property
    def is_source_open(self) -> bool:
        return self._source is not None and self._source.isVisible()

    def add_source(self, source: QWidget) -> None:
        self._source, side = source, self._sidebar.width()
        self.addWidget(source)
        self.setStretchFactor(2, 1)
        rest = self.width() - side
        width = rest * self._state.number("source_percent", _SOURCE_PERCENT) // 100
        self.setSizes([side, rest - width, width])

    def _remember(self) -> None:
        self._state.keep({"sidebar_width": self._sidebar.width()})
        if self._source and self.is_source_open:
            width = self._source.width()
            self._state.keep({"source_percent": width * 100 // (width + self._middle.width())})
