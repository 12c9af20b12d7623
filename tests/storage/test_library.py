import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from citelight.app.facade import Citelight
from citelight.models.search_models import SearchModels
from citelight.storage.database import MIGRATIONS, Database
from citelight.storage.library import Library
from citelight.system.errors import CitelightError
from making import Shelf, assert_consistent, filler


@pytest.fixture
def library(home):
    with closing(Library(home, "english")) as opened:
        yield opened


def test_collection_names_are_unique_whatever_their_case(library):
    home = library.collections.create("  Häuser ")
    assert library.collections.named("HÄUSER") == home
    with pytest.raises(CitelightError, match="already"):
        library.collections.create("häuser")
    with pytest.raises(CitelightError, match="needs a name"):
        library.collections.rename(home, " ")
    library.collections.rename(home, "'; DROP TABLE files; --")
    assert [collection.name for collection in library.collections.all()] == ["'; DROP TABLE files; --"]


def test_an_answer_for_a_deleted_chat_is_dropped(library):
    collection = library.collections.create("Home")
    chat, _ = library.chats.save(collection, None, "First?", "{}")
    library.collections.delete(collection)
    assert library.chats.save(collection, chat, "Second?", "{}") is None
    assert library.chats.turns(chat) == []


def test_a_second_process_may_look_but_not_open(library, home):
    library.collections.create("Home")
    with pytest.raises(CitelightError, match="busy"):
        Library(home, "english")
    with closing(Library(home, "english", look_only=True)) as looker:
        assert looker.collections.find("Home")


def test_a_migration_is_all_or_nothing_and_follows_a_backup(tmp_path):
    path = tmp_path / "library.sqlite3"
    with closing(Database(path)) as database:
        database.run("INSERT INTO collections (name, folded_name) VALUES ('Home', 'home')")
        version = database.value("PRAGMA user_version")
    later = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    (later / "9998_next.sql").write_text("ALTER TABLE collections ADD colour TEXT; NONSENSE;")
    with pytest.raises(sqlite3.Error):
        Database(path, later)
    (later / "9998_next.sql").write_text("ALTER TABLE collections ADD colour TEXT;")
    with closing(Database(path, later)) as database:
        assert database.rows("SELECT name, colour FROM collections") == [("Home", None)]
    with closing(Database(path.with_suffix(f".v{version}.backup"))) as backup:
        assert backup.value("SELECT name FROM collections") == "Home"
    with pytest.raises(CitelightError, match="newer Citelight"):
        Database(path)


@pytest.mark.parametrize("harm", ["none", "deleted", "garbled", "unsealed", "a file", "garbled under its seal"])
def test_chroma_is_kept_or_rebuilt_without_embedding_again(models, home, tmp_path, monkeypatch, harm):
    with closing(Citelight()) as app:
        shelf = Shelf(app, tmp_path).put({"pets.txt": "Dogs are welcome.", "car.txt": "Parking costs extra."})
        vector = app.models.search.embed(["a puppy"])[0]
    if harm == "deleted":
        shutil.rmtree(home / "chroma")
    elif harm == "a file":
        shutil.rmtree(home / "chroma")
        (home / "chroma").touch()
    elif harm.startswith("garbled"):
        for file in (home / "chroma" / str(shelf.id)).rglob("*.*"):
            about = file.stat()
            file.write_bytes(b"\xfe" * about.st_size)
            if harm.endswith("seal"):
                os.utime(file, ns=(about.st_atime_ns, about.st_mtime_ns))
    elif harm == "unsealed":
        (home / "chroma" / f"{shelf.id}.seal").unlink()
    monkeypatch.delattr(SearchModels, "embed_passages")
    with closing(Citelight()) as app:
        app.library.index.nearest(shelf.id, vector, 5)
        assert bool(list(app.index(shelf.id))) == (harm != "none")
        (nearest, _), _ = app.library.index.nearest(shelf.id, vector, 5)
        assert app.library.passages.get([nearest])[nearest].text == "Dogs are welcome."


def test_a_crash_of_chroma_costs_no_search_and_no_vector(shelf, monkeypatch):
    shelf.put({"pets.txt": "Dogs are welcome.", "car.txt": "Parking costs extra."})
    monkeypatch.delattr(SearchModels, "embed_passages")
    shelf.app.library.index._child._process.kill()
    assert shelf.found("Are dogs welcome?")[0] == "pets.txt"
    list(shelf.app.index(shelf.id))
    assert shelf.found("puppy")[0] == "pets.txt"


def test_a_full_disk_is_a_message_and_the_work_goes_on_when_there_is_room(shelf, monkeypatch):
    shelf.put({"pets.txt": "Dogs are welcome."})
    database = shelf.app.library.database
    pages = [database.value("PRAGMA page_count") + 4]
    real = Database._connection.fget

    def limited(self):
        real(self).execute(f"PRAGMA max_page_count = {pages[0]}")
        return real(self)

    monkeypatch.setattr(Database, "_connection", property(limited))
    with pytest.raises(CitelightError, match="disk is full"):
        shelf.put({"long.txt": "\n\n".join(filler(400))})
    assert shelf.statuses() == {"long.txt": "waiting", "pets.txt": "ready"}
    pages[0] = 10**6
    assert shelf.sync() == {"long.txt": "ready", "pets.txt": "ready"}
    assert_consistent(shelf.app.library, shelf.id)


def test_a_folder_that_cannot_be_written_is_a_message(home, monkeypatch):
    with closing(Library(home, "english")) as library:
        library.collections.create("Home")
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, **rest: connect(f"{path.as_uri()}?mode=ro", uri=True, **rest))
    with pytest.raises(CitelightError, match="read-only"):
        Library(home, "english")
    monkeypatch.setattr(sqlite3, "connect", connect)
    with closing(Library(home, "english")) as library:
        assert library.collections.find("Home")


@pytest.mark.skipif(os.name != "posix", reason="Windows has no modes")
def test_the_folder_is_made_private_even_if_it_was_there(home):
    home.mkdir()
    home.chmod(0o755)
    Library(home, "english").close()
    assert home.stat().st_mode & 0o777 == 0o700
