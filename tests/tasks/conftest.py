import pytest

from invoices import invoices
from making import SAMPLES, Shelf


@pytest.fixture(scope="module")
def office(shared_app, tmp_path_factory):
    """35 invoices, the three samples, and one file that cannot be read."""
    files = {name: content for name, (content, _) in invoices(35).items()}
    files |= {path.name: path.read_bytes() for path in SAMPLES.iterdir()} | {"old.pages": "x"}
    return Shelf(shared_app, tmp_path_factory.mktemp("office")).put(files)
