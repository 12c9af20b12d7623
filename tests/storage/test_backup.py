import os
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from citelight.app.facade import Citelight
from citelight.domain.question import Question, Scope
from citelight.storage import backup
from citelight.system.errors import CitelightError


@pytest.fixture
def saved(encoders_only, tmp_path):
    """With a file of which the library holds the only copy, and without one that was removed."""
    (attachment := Path(tempfile.gettempdir()) / "ferry.txt").write_text("The night ferry leaves from pier nine.")
    os.utime(attachment, (1.5e9, 1.5e9))
    (secret := tmp_path / "secret.txt").write_text("The xylophone is under the stairs.")
    with closing(Citelight()) as app:
        app.contents.add(collection := app.library.collections.create("Mail"), [attachment, secret], dropped=True)
        list(app.index())
        app.contents.remove(collection, [secret])
        backup.write(app.library, tmp_path / "all.citelight")
    return tmp_path / "all.citelight"


def test_a_backup_opens_whole_in_another_profile(saved, tmp_path, monkeypatch):
    assert b"xylophon" not in zipfile.ZipFile(saved).read("library.sqlite3")
    monkeypatch.setenv("CITELIGHT_HOME", str(other := tmp_path.resolve() / "other"))
    Citelight().close()
    backup.unpack(other, saved)
    backup.restore(other)
    with closing(Citelight()) as app:
        app.contents.sync(collection := app.library.collections.named("Mail"))
        list(app.index())
        (file,) = app.library.files.of(collection)
        assert (file.status, file.path.is_relative_to(other), file.path.is_file()) == ("ready", True, True)
        assert file.stamp.day.year == 2017
        assert "pier nine" in app.passages(Question("boat", Scope((collection,))), 3)[0].text
    assert not (other / "scratch").exists()


def test_a_damaged_backup_changes_nothing_and_a_damaged_library_is_restored(saved, home, tmp_path):
    whole = saved.read_bytes()
    for data in (b"", b"text", whole[:-99], whole[:200] + bytes(50) + whole[250:]):
        (broken := tmp_path / "broken.citelight").write_bytes(data)
        with pytest.raises(CitelightError, match="not a Citelight backup, or is damaged"):
            backup.unpack(home, broken)
    (home / "library.sqlite3").write_bytes(b"damaged" * 999)
    backup.unpack(home, saved)
    backup.restore(home)
    with closing(Citelight()) as app:
        assert [collection.name for collection in app.library.collections.all()] == ["Mail", "Samples"]
    assert [path.read_bytes()[:7] for path in home.glob("damaged-*/library.sqlite3")] == [b"damaged"]
