import shutil
import sqlite3
from contextlib import closing

import pytest

from citelight.api.app import Citelight
from citelight.errors import CitelightError
from citelight.library.database import MIGRATIONS, Database
from citelight.library.store import Library
from citelight.models.searchers import SearchModels
from making import Shelf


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
        database.run("INSERT INTO collections VALUES (1, 'Home', 'home')")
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


@pytest.mark.parametrize("harm", ["none", "deleted", "garbled", "unsealed"])
def test_chroma_is_kept_or_rebuilt_without_embedding_again(models, home, tmp_path, monkeypatch, harm):
    with closing(Citelight()) as app:
        shelf = Shelf(app, tmp_path).put({"pets.txt": "Dogs are welcome.", "car.txt": "Parking costs extra."})
        vector = app.models.search.embed(["a puppy"])[0]
    if harm == "deleted":
        shutil.rmtree(home / "chroma")
    elif harm == "garbled":
        for file in (home / "chroma").rglob("*.*"):
            file.write_bytes(b"rubbish" * 99)
    elif harm == "unsealed":
        (home / "chroma.seal").unlink()
    monkeypatch.delattr(SearchModels, "embed_passages")
    with closing(Citelight()) as app:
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
