import errno
import shutil
import threading
import time
from contextlib import closing

import pytest
from watchdog.events import EventsLostEvent
from watchdog.observers.api import BaseObserver

from citelight.app.facade import Citelight
from citelight.indexing import file_events
from making import LEASE, Shelf, until

NOTE = "The spare key is under the blue flowerpot."


def started(shelf):
    failures = []
    for start in (shelf.app.background.start, shelf.app.watch):
        start(lambda news: isinstance(news, Exception) and failures.append(news))

    def shows(expected):
        until(lambda: failures or shelf.statuses() == expected)
        assert not failures

    until(lambda: shelf.id in shelf.app._watcher._looked and not shelf.app._watcher._touched)
    return shows


@pytest.mark.parametrize("notices", ["sent", "past the limit", "on a share"])
def test_changes_are_followed(shelf, monkeypatch, tmp_path, notices):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    if notices == "past the limit":
        monkeypatch.setattr(BaseObserver, "schedule", refuse)
    elif notices == "on a share":
        drive = file_events.psutil.disk_partitions(all=True)[0]._replace(mountpoint=str(shelf.folder), fstype="cifs")
        monkeypatch.setattr(file_events.psutil, "disk_partitions", lambda all: [drive])
        monkeypatch.setattr(file_events._Handler, "dispatch", lambda *_: None)
    shows = started(shelf.put({"note.txt": NOTE, "gone.txt": "The cellar floods."}))
    (shelf.folder / "deep" / "er").mkdir(parents=True)
    (shelf.folder / "deep" / "er" / "new.txt").write_text("Bins go out on Monday.")
    (shelf.folder / "gone.txt").unlink()
    (shelf.folder / "note.txt").rename(shelf.folder / "keys.txt")
    shows({"deep/er/new.txt": "ready", "keys.txt": "ready"})
    away = shelf.folder.rename(tmp_path / "away")
    shows({"deep/er/new.txt": "unavailable", "keys.txt": "unavailable"})
    away.rename(shelf.folder)
    shows({"deep/er/new.txt": "ready", "keys.txt": "ready"})
    shutil.rmtree(shelf.folder / "deep")
    shows({"keys.txt": "ready"})


def test_a_dropped_file_that_word_saves_is_never_absent(shelf):
    (path := shelf.folder / "note.txt").write_text(NOTE)
    shelf.app.contents.add(shelf.id, [path])
    started(shelf)({"note.txt": "ready"})
    before = shelf.files()["note.txt"].id
    (shelf.folder / "~$note.txt").touch()
    (draft := shelf.folder / "~WRD0000.tmp").write_text("The spare key is with the neighbour.")
    backup = path.rename(shelf.folder / "~WRL0001.tmp")
    draft.rename(path)
    backup.unlink()
    until(lambda: "neighbour" in shelf.search("spare key").hits[0].passage.text)
    assert [file.id for file in shelf.files().values()] == [before]


def test_a_file_is_left_alone_while_it_is_being_copied(shelf, monkeypatch):
    shows = started(shelf.put())
    whole, copied = LEASE.read_bytes(), threading.Event()

    def copy():
        with (shelf.folder / "lease.pdf").open("wb", buffering=0) as file:
            while not copied.wait(0.05):
                file.write(whole[file.tell() : file.tell() + 1])
            file.write(whole[file.tell() :])

    monkeypatch.setattr("citelight.indexing.watcher.QUIET_SECONDS", 2)
    (copying := threading.Thread(target=copy)).start()
    time.sleep(0.2)
    (shelf.folder / "note.txt").write_text(NOTE)
    try:
        shows({"note.txt": "ready"})
    finally:
        copied.set()
        copying.join()
    shows({"lease.pdf": "ready", "note.txt": "ready"})


def test_a_burst_of_changes_whose_events_are_lost(shelf, monkeypatch):
    shows = started(shelf.put())
    real = file_events._Handler.dispatch
    for number in range(5000):
        if number == 2500:
            monkeypatch.setattr(file_events._Handler, "dispatch", lambda *_: None)
        (shelf.folder / f"{number}.txt").write_text(NOTE)
    real(file_events._Handler(shelf.app._watcher._touch), EventsLostEvent(str(shelf.folder)))
    until(lambda: not shelf.app.library.files.count_unsearchable(shelf.id) and len(shelf.files()) == 5000)
    shows({f"{number}.txt": "ready" for number in range(5000)})


def test_what_changed_while_closed_is_caught_up_with_and_a_pause_holds_only_the_reading(models, tmp_path):
    with closing(Citelight()) as app:
        shelf = Shelf(app, tmp_path).put({"note.txt": NOTE})
    (tmp_path / "note.txt").unlink()
    (tmp_path / "new.txt").write_text("Bins go out on Monday.")
    with closing(Citelight()) as shelf.app:
        shelf.app.background.pause(True)
        shows = started(shelf)
        shows({"new.txt": "waiting"})
        assert shelf.found("bins, spare key") == []
        shelf.app.background.pause(False)
        shows({"new.txt": "ready"})
