import pytest

from citelight.readers import formats


@pytest.fixture
def saved(tmp_path):
    """Reads a file with this name and content."""

    def read(name, content):
        (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return formats.read(path)

    return read
