import pytest

from citelight.ui import theme
from driving import Driver


@pytest.fixture(scope="session")
def styled(qapp):
    theme.follow_system(qapp)


@pytest.fixture
def launch(qtbot, styled):
    drivers = []

    def start():
        drivers.append(Driver(qtbot))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.quit()
