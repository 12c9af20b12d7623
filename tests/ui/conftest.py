import pytest
from PySide6.QtWidgets import QFileDialog

from citelight.models import recommendation
from citelight.ui import theme
from driving import Driver


@pytest.fixture(scope="session")
def styled(qapp):
    theme.follow_system(qapp)


@pytest.fixture(autouse=True)
def computer(monkeypatch):
    """An ordinary laptop, whatever the tests run on."""
    monkeypatch.setattr(recommendation, "this_computer", lambda _: recommendation.Computer(8200, 4, 50_000))


@pytest.fixture
def choose_path(monkeypatch):
    """Answer the system's file dialogs."""

    def choose(path):
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_, **__: str(path))
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_, **__: (str(path), ""))
        return path

    return choose


@pytest.fixture
def launch(qtbot, styled):
    drivers = []

    def start():
        drivers.append(Driver(qtbot))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.quit()
    theme.set_text_size(100)
