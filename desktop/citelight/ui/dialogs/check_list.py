"""A list of names to tick, quick at any length."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QStringListModel, Qt
from PySide6.QtWidgets import QListView


class _Model(QStringListModel):
    def __init__(self, names: Sequence[str], ticked: Iterable[int]) -> None:
        super().__init__(names)
        self.names, self.ticked = names, set(ticked)
        self.shown: Sequence[int] = range(len(names))

    def flags(self, index: QModelIndex | QPersistentModelIndex) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: QModelIndex | QPersistentModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        number = self.shown[index.row()]
        if role == Qt.ItemDataRole.CheckStateRole:
            return Qt.CheckState.Checked if number in self.ticked else Qt.CheckState.Unchecked
        return self.names[number] if role == Qt.ItemDataRole.DisplayRole else None

    def setData(self, index: QModelIndex | QPersistentModelIndex, value: object, role: int = 0) -> bool:
        number = self.shown[index.row()]
        if Qt.CheckState(value) == Qt.CheckState.Checked:
            self.ticked.add(number)
        else:
            self.ticked.discard(number)
        self.dataChanged.emit(index, index)
        return True


class CheckList(QListView):
    def __init__(self, name: str, names: Sequence[str], ticked: Iterable[int]) -> None:
        super().__init__()
        self._model = _Model(names, ticked)
        self.setModel(self._model)
        self.setProperty("role", "field")
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def ticked(self) -> set[int]:
        return self._model.ticked

    def narrow(self, text: str) -> None:
        wanted = text.casefold()
        self._model.shown = [i for i, name in enumerate(self._model.names) if wanted in name.casefold()]
        self._model.setStringList([self._model.names[i] for i in self._model.shown])
