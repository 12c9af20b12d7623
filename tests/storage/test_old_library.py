"""A library and a backup that the first release saved still open, with everything in them.

That release made both files in format_1. `profile.zip` holds its library folder, without Chroma's index, beside a
linked folder of documents. The folder that they lay in is written as /placeholder, and the drive's numbers as ones.
"""

import json
import os
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from citelight.app.facade import Citelight
from citelight.app.viewer import GridPlace, PagePlace, TextPlace
from citelight.domain.question import Question, Scope
from citelight.indexing import reader
from citelight.storage import backup, turns
from citelight.system import settings
from making import assert_consistent

SAVED = Path(__file__).parent / "format_1"
PLACEHOLDER = "/placeholder/"
MODIFIED_NS = 15 * 10**17


@pytest.fixture
def profile(models, home):
    """The folder that holds the old library and its documents."""
    folder = home.parent.resolve()
    with zipfile.ZipFile(SAVED / "profile.zip") as archive:
        for name in archive.namelist():
            os.utime(archive.extract(name, folder), ns=(MODIFIED_NS, MODIFIED_NS))
    with closing(sqlite3.connect(home / "library.sqlite3")) as database, database:
        for table in ("files", "folders", "exclusions", "copies"):
            for (stored,) in database.execute(f"SELECT path FROM {table}").fetchall():
                path = folder / stored.decode().removeprefix(PLACEHOLDER)
                database.execute(f"UPDATE {table} SET path = ? WHERE path = ?", (os.fsencode(path), stored))
        in_json = json.dumps(f"{folder}{os.sep}").strip('"')
        database.execute("UPDATE turns SET answer = replace(answer, ?, ?)", (PLACEHOLDER, in_json))
    return folder


def assert_whole(app):
    """Check the collections, documents and chats, and return the answers."""
    library = app.library
    assert [collection.name for collection in library.collections.all()] == ["Home", "Trips"]
    home, trips = map(library.collections.named, ("Home", "Trips"))
    list(app.index())
    for collection, names in ((home, ["costs.csv", "lease.pdf", "receipt.png"]), (trips, ["ferry.txt"])):
        assert {file.name: file.status for file in library.files.of(collection)} == dict.fromkeys(names, "ready")
        assert_consistent(library, collection)
    assert [path.name for path in library.folders.of(home)] == ["documents"]
    assert [path.name for path in library.exclusions.of(home)] == ["private.txt"]
    assert "Harbour Heating" in app.passages(Question("Who serviced the boiler?", Scope((home,))), 1)[0].text
    assert "pier nine" in app.passages(Question("boat", Scope((trips,))), 1)[0].text
    (copy,) = library.files.of(trips)
    assert copy.path.is_relative_to(library.home)
    assert copy.path.read_text("utf-8") == "The night ferry leaves from pier nine.\n"

    chats = [*reversed(library.chats.of(home)), *library.chats.of(trips)]
    titles = ["The flat", "What is the total amount for the kitchen?", "Where does the night ferry leave from?"]
    assert [chat.title for chat in chats] == titles
    saved = [turn for chat in chats for turn in turns.load(library, chat.id)]
    assert [(turn.answer.sentences[0].text, turn.answer.sentences[0].verdict, turn.is_right) for turn in saved] == [
        ("The monthly rent is 950 pounds.", "supported", True),
        ("Harbour Heating serviced the boiler.", "supported", None),
        ("The sum of Amount where Room is Kitchen is 165.", "calculated", None),
        ("The night ferry leaves from pier nine.", "supported", None),
    ]
    return [turn.answer for turn in saved]


def assert_citations_open(app, answers):
    lease, scan, table, copy = (app.viewer.at_quote(answer.sentences[0].citations[0]) for answer in answers)
    assert [type(place) for place in (lease, scan, table, copy)] == [PagePlace, PagePlace, GridPlace, TextPlace]
    assert lease.highlights
    assert scan.highlights
    assert table.highlights == {2, 3}
    assert len(app.library.scans.of(scan.source.digest)) == 1


def test_a_library_of_format_1_opens_whole(profile, home, embedded, monkeypatch):
    monkeypatch.delattr(reader, "scan_of")  # nothing is recognised again
    assert settings.load(home) == settings.Settings(chat_model="tiny", use_gpu=False)
    with closing(Citelight()) as app:
        for collection in app.library.collections.all():
            app.contents.sync(collection.id)
        assert not app.library.files.count_unread(None)
        before = app.library.database.rows("SELECT id FROM documents")
        assert_citations_open(app, assert_whole(app))
        assert set(before).isdisjoint(app.library.database.rows("SELECT id FROM documents"))  # all were read again
    assert not embedded


def test_a_backup_of_format_1_is_restored_whole(models, home, tmp_path, embedded):
    home.mkdir()
    backup.unpack(home.resolve(), SAVED / "backup.citelight")
    backup.restore(home.resolve())
    with zipfile.ZipFile(SAVED / "profile.zip") as archive:
        archive.extractall(tmp_path)
    with closing(Citelight()) as app:
        answers = assert_whole(app)
        collection = app.library.collections.named("Home")
        (lost,) = app.library.folders.of(collection)
        app.contents.relink(collection, lost, tmp_path / "documents")
        list(app.index())
        assert_citations_open(app, answers)
    assert not embedded
