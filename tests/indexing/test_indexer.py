import shutil
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest

from citelight.app.facade import Citelight
from citelight.indexing import reader
from citelight.system.errors import CitelightError
from citelight.system.process import Limits
from making import LEASE, Shelf, filler, until

NOTE = "The spare key is under the blue flowerpot."


def test_bad_files_get_a_reason_and_the_others_go_on(shelf):
    shelf.put(
        {
            "a.pdf": b"%PDF-1.4 junk",
            "b.txt": b"",
            "c.xyz": "x",
            "deep/é 😀.TXT": NOTE,
            "~$lock.docx": "x",
            ".git/a.txt": "x",
        }
    )
    files = shelf.files()
    assert {name: file.status for name, file in files.items()} == {
        "a.pdf": "failed",
        "b.txt": "skipped",
        "c.xyz": "skipped",
        "deep/é 😀.TXT": "ready",
    }
    assert all(bool(file.reason) == (file.status != "ready") for file in files.values())


def test_a_file_that_exhausts_the_reader_is_stopped(shelf, monkeypatch):
    monkeypatch.setattr(reader, "LIMITS", Limits(seconds=600, memory_bytes=1))
    assert "too much time or memory" in shelf.put({"a.txt": NOTE}).files()["a.txt"].reason


def test_keywords_find_a_document_before_its_vectors_are_made(shelf, embedded):
    (shelf.folder / "note.txt").write_text(NOTE)
    shelf.app.contents.add(shelf.id, [shelf.folder])
    steps = shelf.app.index(shelf.id)
    next(step for step in steps if step.stage == "embedding")
    steps.close()
    assert not embedded
    assert shelf.files()["note.txt"].status == "waiting"
    assert shelf.found("flowerpot") == ["note.txt"]


def test_a_copy_embeds_nothing_and_an_edit_only_what_changed(shelf, embedded):
    paragraphs = [" ".join(filler(6, skip)) for skip in range(0, 180, 6)]
    shelf.put({"long.txt": "\n\n".join(paragraphs)})
    assert len(embedded) > 10
    embedded.clear()
    shutil.copy(shelf.folder / "long.txt", shelf.folder / "copy.txt")
    shelf.put()
    assert embedded == []
    paragraphs[12] = paragraphs[12].replace("district", "borough")
    shelf.put({"long.txt": "\n\n".join(paragraphs)})
    assert len(embedded) == 1
    assert "borough" in embedded[0]


def test_a_changed_file_replaces_its_old_text(shelf):
    shelf.put({"note.txt": NOTE}).put({"note.txt": "The spare key is now with the neighbour at number nine."})
    assert ["neighbour" in hit.passage.text for hit in shelf.search("Where is the spare key?").hits] == [True]


def test_removing_forgets_the_text_and_leaves_the_file(shelf):
    shelf.put({"note.txt": NOTE, "lease.pdf": LEASE.read_bytes()})
    shelf.app.contents.remove(shelf.id, [shelf.folder / "note.txt"])
    assert "note.txt" not in shelf.found("Where is the spare key?")
    assert list(shelf.files()) == ["lease.pdf"]
    assert (shelf.folder / "note.txt").read_text() == NOTE
    with pytest.raises(CitelightError, match="not in this collection"):
        shelf.app.contents.remove(shelf.id, [shelf.folder / "other.txt"])


def test_a_question_waits_for_reading_that_a_change_of_model_has_interrupted(encoders_only, tmp_path):
    with closing(Citelight()) as app, ThreadPoolExecutor(1) as pool:
        shelf = Shelf(app, tmp_path)
        (tmp_path / "note.txt").write_text(NOTE)
        app.contents.add(shelf.id, [tmp_path])
        question = "Where is the spare key?"
        assert not shelf.ask(question).found
        steps = []
        with app.background.held():  # as the window does, or a second round would already be due
            app.background.start(steps.append)
        until(lambda: steps)
        with app.background.interrupted():
            wait([asked := pool.submit(shelf.ask, question)], timeout=0.5)
        assert "flowerpot" in asked.result().text
