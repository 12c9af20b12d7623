import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from citelight.app.facade import Citelight
from citelight.app.viewer import SourceGoneError
from citelight.domain.answer import Quote
from citelight.domain.files import Ground
from citelight.indexing import reader, sync, temporary_files
from citelight.system import cloud
from citelight.system.errors import CitelightError
from citelight.system.process import Limits
from making import LEASE, Shelf, assert_consistent, filler, write_pdf

NOTE = "The spare key is under the blue flowerpot."
CELLAR = "The cellar floods in spring."


@pytest.fixture
def parsed(monkeypatch):
    names, real = [], reader.content_of
    monkeypatch.setattr(
        reader, "content_of", lambda child, path, *rest: names.append(path.name) or real(child, path, *rest)
    )
    return names


def test_new_changed_renamed_and_deleted_files(shelf, embedded, parsed):
    shelf.put({"note.txt": NOTE, "gone.txt": CELLAR, "old/deep.txt": "Bins go out on Monday."})
    (shelf.folder / "gone.txt").unlink()
    (shelf.folder / "note.txt").rename(shelf.folder / "Keys.txt")
    (shelf.folder / "old").rename(shelf.folder / "new")
    embedded.clear()
    parsed.clear()
    assert shelf.sync() == {"Keys.txt": "ready", "new/deep.txt": "ready"}
    assert embedded == parsed == []
    assert "gone.txt" not in shelf.found(CELLAR)


def test_deleting_the_last_file_or_folder_is_a_deletion(shelf):
    shelf.put({"note.txt": NOTE, "deep/cellar.txt": CELLAR})
    (shelf.folder / "note.txt").unlink()
    shutil.rmtree(shelf.folder / "deep")
    assert shelf.sync() == {}


def test_a_missing_folder_or_an_empty_mount_point_drops_nothing(shelf, tmp_path, embedded, parsed):
    shelf.put({"note.txt": NOTE, "deep/cellar.txt": CELLAR})
    embedded.clear()
    parsed.clear()
    away = shelf.folder.rename(tmp_path / "away")
    assert set(shelf.sync().values()) == {"unavailable"}
    shelf.folder.mkdir()
    (shelf.folder / ".DS_Store").touch()
    assert list(shelf.sync().values()) == ["unavailable"] * 2
    assert shelf.found("spare key")[0] == "note.txt"
    shutil.rmtree(shelf.folder)
    away.rename(shelf.folder)
    assert list(shelf.sync().values()) == ["ready"] * 2
    assert embedded == parsed == []


@pytest.mark.parametrize(
    ("was", "other_is_there", "expected"),
    [
        ("another drive", False, {"new.txt": "ready", "note.txt": "unavailable", "cellar.txt": "unavailable"}),
        ("another drive", True, {"new.txt": "ready", "cellar.txt": "ready"}),
        ("a drive inside", True, {"new.txt": "ready", "note.txt": "unavailable", "cellar.txt": "ready"}),
    ],
)
def test_a_file_is_deleted_only_if_its_own_drive_is_there(shelf, was, other_is_there, expected):
    files = shelf.put({"note.txt": NOTE, "cellar.txt": CELLAR}).files().values()
    device, inode, _ = next(iter(files)).ground
    ground = Ground(device + 1, inode + 1, device + 1) if was == "another drive" else Ground(device, inode, device + 1)
    shelf.app.library.files.set_ground((file, ground, None) for file in files)
    (shelf.folder / "new.txt").write_text("Holiday plans.")
    for name in ["note.txt"] + ["cellar.txt"] * (not other_is_there):
        (shelf.folder / name).unlink()
    assert shelf.sync() == expected


def test_a_moved_folder_is_relinked_with_nothing_read_again(shelf, tmp_path, embedded, parsed):
    shelf.put({"note.txt": NOTE, "deep/cellar.txt": CELLAR, "private.txt": "The code is 4471.", "lost.txt": "Lost."})
    shelf.app.contents.remove(shelf.id, [shelf.folder / "private.txt"])
    old, shelf.folder = shelf.folder, shutil.copytree(shelf.folder, tmp_path / "moved", copy_function=shutil.copyfile)
    shutil.rmtree(old)
    (shelf.folder / "lost.txt").unlink()
    shelf.app.contents.sync(shelf.id)
    embedded.clear()
    parsed.clear()
    with pytest.raises(CitelightError, match="None of the files"):
        shelf.app.contents.relink(shelf.id, old, shelf.folder / "deep")
    shelf.app.contents.relink(shelf.id, old, shelf.folder)
    assert shelf.sync() == {"note.txt": "ready", "deep/cellar.txt": "ready"}
    assert embedded == parsed == []
    assert shelf.app.library.folders.of(shelf.id) == [shelf.folder]


def test_what_the_user_removed_stays_removed_until_it_is_added_by_name(shelf):
    shelf.put({"note.txt": NOTE, "private.txt": "The code is 4471.", "drafts/a.txt": CELLAR})
    shelf.app.contents.remove(shelf.id, [shelf.folder / "private.txt", shelf.folder / "drafts"])
    shelf.put({"private.txt": "The code is 5."})
    secret = (shelf.folder / "private.txt").rename(shelf.folder / "secret.txt")
    assert shelf.sync() == {"note.txt": "ready"}
    assert shelf.put({"secret.txt": "The code is now 99."}).statuses() == {"note.txt": "ready"}
    shelf.app.contents.add(shelf.id, [secret, shelf.folder / "drafts"])
    assert len(shelf.sync()) == 3


def test_it_stays_removed_under_another_letter_case_where_the_old_name_still_finds_it(shelf, monkeypatch):
    shelf.put({"note.txt": NOTE, "private.txt": "The code is 4471."})
    shelf.app.contents.remove(shelf.id, [shelf.folder / "private.txt"])
    (shelf.folder / "private.txt").rename(shelf.folder / "Private.txt")
    stamp = sync._stamp
    monkeypatch.setattr(sync, "_stamp", lambda path: stamp(path.replace("private.txt", "Private.txt")))
    assert shelf.sync() == {"note.txt": "ready"}


def test_a_dropped_file_is_followed_without_its_neighbours(shelf):
    for name in ("note.txt", "other.txt"):
        (shelf.folder / name).write_text(f"{NOTE} {name}")
    shelf.app.contents.add(shelf.id, [shelf.folder / "note.txt"])
    assert shelf.sync() == {"note.txt": "ready"}
    renamed = (shelf.folder / "note.txt").rename(shelf.folder / "keys.txt")
    assert shelf.sync() == {"keys.txt": "ready"}
    renamed.unlink()
    (shelf.folder / "other.txt").unlink()
    assert shelf.sync() == {}


def test_nested_folders_loops_and_clutter(shelf):
    clutter = ["~$report.docx", ".~lock.a.odt#", "~WRL0001.tmp", "#a.txt#", "a.txt~", ".svn/a.txt", "CVS/a.txt"]
    shelf.put({"inner/note.txt": NOTE, "CVs/anna.txt": CELLAR} | dict.fromkeys(clutter, "x"))
    if os.name == "posix":
        (shelf.folder / "inner" / "loop").symlink_to(shelf.folder)
        (shelf.folder / "knot").symlink_to(shelf.folder / "knot")
        os.mkfifo(shelf.folder / "pipe.txt")
    shelf.app.contents.add(shelf.id, [shelf.folder / "inner"])
    assert shelf.sync() == {"CVs/anna.txt": "ready", "inner/note.txt": "ready"}
    (shelf.folder / "inner").rename(shelf.folder / "renamed")
    assert shelf.sync() == {"CVs/anna.txt": "ready", "renamed/note.txt": "ready"}


def test_the_apps_own_data_is_never_indexed(models, home):
    with closing(Citelight()) as app:
        assert Shelf(app, home.parent).put({"note.txt": NOTE}).statuses() == {"note.txt": "ready"}
        with pytest.raises(CitelightError, match="own data"):
            app.contents.add(1, [home])


@pytest.mark.parametrize(
    ("about", "expected"),
    [
        ({"st_file_attributes": 0x400020}, True),
        ({"st_file_attributes": 0x80420}, False),
        ({"st_flags": 0x40000020}, True),
        ({"st_flags": 0x20}, False),
    ],
)
def test_a_placeholder_is_known_by_its_flags(about, expected):
    assert cloud.is_placeholder(SimpleNamespace(**about)) == expected


def test_a_placeholder_is_never_opened(shelf, monkeypatch):
    source = shelf.put({"lease.pdf": LEASE.read_bytes(), "note.txt": NOTE}).files()["lease.pdf"]
    (shelf.folder / "new.txt").write_text(CELLAR)
    (shelf.folder / "note.txt").rename(shelf.folder / ".note.txt.icloud")
    with monkeypatch.context() as online:
        for module in ("indexing.walk", "indexing.missing_files", "readers.formats", "app.viewer"):
            online.setattr(f"citelight.{module}.is_placeholder", lambda about: not about.st_mode & 0o40000)
        online.setattr(reader, "digest", lambda path: pytest.fail(f"{path} was opened"))
        assert list(shelf.sync().values()) == ["unavailable"] * 3
        assert all("cloud" in file.reason for file in shelf.files().values())
        assert shelf.found("notice to end the lease")[0] == "lease.pdf"
        with pytest.raises(SourceGoneError):
            shelf.app.viewer.at_start(source)
    assert shelf.sync() == {"lease.pdf": "ready", "new.txt": "ready", "note.txt": "unavailable"}


@pytest.mark.parametrize("name", ["note.txt", "note.pdf"])
def test_a_file_that_changes_under_the_reader_waits_and_keeps_its_old_text(shelf, monkeypatch, name):
    whole = LEASE.read_bytes() if name.endswith("pdf") else b"The rent is due on the first of the month."
    old = shelf.put({name: whole + b"\n"}).files()[name].document
    real = reader.content_of

    def meanwhile(child, path, *rest):
        try:
            return real(child, path, *rest)
        finally:
            path.write_bytes(whole)

    with monkeypatch.context() as copying:
        copying.setattr(reader, "content_of", meanwhile)
        file = shelf.put({name: whole[:20]}).files()[name]
    assert (file.status, file.document, "being written" in file.reason) == ("waiting", old, True)
    assert shelf.sync() == {name: "ready"}


def test_a_file_that_hung_the_reader_is_left_alone_until_it_changes_or_the_user_asks(shelf, monkeypatch, parsed):
    with monkeypatch.context() as slow:
        slow.setattr(reader, "LIMITS", Limits(seconds=0, memory_bytes=2**40))
        shelf.put({"a.txt": NOTE, "b.txt": CELLAR})
    parsed.clear()
    assert (shelf.sync(), parsed) == ({"a.txt": "failed", "b.txt": "failed"}, [])
    (shelf.folder / "a.txt").write_text(f"{NOTE}\n")
    assert shelf.sync() == {"a.txt": "ready", "b.txt": "failed"}
    shelf.app.contents.read_again([shelf.files()["b.txt"]])
    assert shelf.sync() == {"a.txt": "ready", "b.txt": "ready"}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("C:/Users/a/AppData/Local/Microsoft/Windows/INetCache/Content.Outlook/X1/a.pdf", True),
        ("/Users/a/Library/Containers/com.apple.mail/Data/Library/Mail Downloads/1/a.pdf", True),
        ("/home/a/.cache/.fr-Xy12/a.pdf", True),
        ("{temporary}/Temp1_papers.zip/papers", True),
        ("{temporary}/9f2c_papers.zip.4a1/a.pdf", True),
        ("{temporary}/work/a.pdf", False),
        ("/home/a/Documents/papers.zip/a.pdf", False),
    ],
)
def test_temporary_places(path, expected):
    folder = Path(tempfile.gettempdir()).resolve()
    assert temporary_files.is_temporary(Path(path.format(temporary=folder)), dropped=False) == expected


def test_an_attachment_outlives_its_temporary_file_until_it_is_removed(shelf):
    (attachment := Path(tempfile.gettempdir(), "lease.pdf")).write_bytes(LEASE.read_bytes())
    (copy,) = shelf.app.contents.add(shelf.id, [attachment], dropped=True)
    assert shelf.app.contents.add(shelf.id, [attachment], dropped=True) == [copy]
    attachment.unlink()
    shelf.folder = copy.parent
    assert shelf.sync() == {"lease.pdf": "ready"}
    assert shelf.app.viewer.at_start(shelf.files()["lease.pdf"]).sizes
    (saved_beside := copy.with_name("my notes.txt")).write_text(NOTE)
    shelf.app.contents.remove(shelf.id, [copy])
    shelf.sync()
    assert list(copy.parent.iterdir()) == [saved_beside]


def test_a_citation_is_not_drawn_on_a_new_version_that_waits_to_be_read(shelf):
    hit = shelf.put({"lease.pdf": LEASE.read_bytes()}).search("notice").hits[0]
    write_pdf(shelf.folder / "lease.pdf", filler(200))
    shelf.app.contents.sync(shelf.id)
    with pytest.raises(SourceGoneError, match="changed"):
        shelf.app.viewer.at_quote(Quote.of(hit.source, hit.passage))


def test_a_file_that_is_read_and_deleted_during_a_sync_leaves_nothing(shelf, monkeypatch):
    (shelf.folder / "note.txt").write_text(NOTE)
    shelf.app.contents.add(shelf.id, [shelf.folder])
    real = sync._look_at_disk

    def slow(*arguments):
        list(shelf.app.index(shelf.id))
        (shelf.folder / "note.txt").unlink()
        return real(*arguments)

    monkeypatch.setattr(sync, "_look_at_disk", slow)
    assert shelf.sync() == {}
    assert_consistent(shelf.app.library, shelf.id)


@pytest.mark.skipif(os.name != "posix", reason="Windows numbers each drive differently")
def test_another_stick_at_the_same_mount_point_deletes_nothing(shelf, monkeypatch):
    monkeypatch.setattr(os.path, "ismount", lambda path: path == str(shelf.folder))
    shelf.put({"note.txt": NOTE, "readme.txt": CELLAR, "gone.txt": "Gone."})
    (shelf.folder / "gone.txt").unlink()
    assert "gone.txt" not in shelf.sync()
    (shelf.folder / "note.txt").unlink()
    (shelf.folder / "readme.txt").write_text("Another stick.")
    assert shelf.sync()["note.txt"] == "unavailable"
