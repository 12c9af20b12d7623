import io
from contextlib import closing

import pypdf
import pytest

from citelight.app.facade import Citelight
from citelight.domain.answer import Quote
from citelight.indexing import pictures, reader
from citelight.system.errors import LockedError
from making import Shelf, filler, write_pdf
from packing import mail
from printing import as_pdf, holiday_photo, strip

FERRY = "The night ferry leaves from pier nine."
VAULT = "The vault code is xylophonic quagmire."


@pytest.fixture
def recognised(monkeypatch):
    """The pages that are given to text recognition."""
    seen, real = [], reader.scan_of

    def scan(child, address, page, stop=None):
        found = real(child, address, page, stop)
        seen.append((address.path.name, page))
        return found

    monkeypatch.setattr(reader, "scan_of", scan)
    return seen


def png(picture):
    picture.save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def kept_anywhere(home, word):
    return any(word in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_scans_wait_for_quick_files_go_on_after_a_restart_and_are_read_once(encoders_only, home, tmp_path, recognised):
    writer = pypdf.PdfWriter(clone_from=as_pdf(io.BytesIO(), [strip([text]) for text in (VAULT, *filler(2))]))
    writer.append(write_pdf(io.BytesIO(), [FERRY]))
    writer.write(tmp_path / "long.pdf")
    (tmp_path / "short.png").write_bytes(png(strip(filler(1, 50))))
    with closing(Citelight()) as app:
        shelf = Shelf(app, tmp_path)
        app.contents.add(shelf.id, [tmp_path])
        with closing(app.index()) as steps:
            assert next(step for step in steps if step.stage == "scanning").total == 4
            early = shelf.ask("Which pier does the night ferry leave from?")
            assert (early.citations[0].place, "still to be read" in early.notice) == ("page 4", True)
            next(step for step in steps if step.stage == "scanning" and step.done == 1)
            (tmp_path / "note.txt").write_text("Bins go out on Monday.")
            app.contents.sync(shelf.id)
            next(step for step in steps if step.stage == "scanning" and step.done == 2)
            assert shelf.statuses() == {"long.pdf": "waiting", "note.txt": "ready", "short.png": "ready"}
    with closing(Citelight()) as shelf.app:
        assert set(shelf.sync().values()) == {"ready"}
        assert shelf.ask("What is the vault code?").citations[0].text == VAULT
        assert shelf.app.viewer.at_quote(early.citations[0]).highlights
        (tmp_path / "long.pdf").rename(tmp_path / "Moved.PDF")
        shelf.sync()
        other = Shelf(shelf.app, tmp_path).put()
        assert other.found("vault code")[0] == "Moved.PDF"
        assert recognised == [("short.png", 1), ("long.pdf", 1), ("long.pdf", 2), ("long.pdf", 3)]
        (tmp_path / "Moved.PDF").unlink()
        shelf.sync(), other.sync()
        assert not kept_anywhere(home, b"ylophon")


def test_a_scan_that_is_attached_to_a_message_is_cited_and_shown(shelf):
    shelf.put({"a.eml": mail("From the scanner", "Attached.", {"scan.png": png(strip([FERRY]))}).as_bytes()})
    (hit, *_) = shelf.search("night ferry pier").hits
    quote = Quote.of(hit.source, hit.passage)
    place = shelf.app.viewer.at_quote(quote)
    assert (quote.place, place.member, len(place.highlights)) == ("attachment scan.png, page 1", (0,), 7)
    assert shelf.app.viewer.picture(place, 1, (400, 62)).width == 400


def test_many_pictures_wait_for_a_yes(shelf, monkeypatch, recognised):
    monkeypatch.setattr(pictures, "MOST_UNASKED", 2)
    photos = {f"{n}.png": png(holiday_photo(n, (90, 60))) for n in range(3)}
    shelf.put(photos | {"note.txt": FERRY})
    (shelf.folder / "0.png").rename(shelf.folder / "beach.png")
    shelf.put()
    held = [file for file in shelf.files().values() if file.is_held]
    assert (len(held), recognised, shelf.statuses()["note.txt"]) == (3, [], "ready")
    shelf.app.contents.read_again(held)
    shelf.sync()
    assert {file.reason for file in shelf.files().values()} == {None, "No text was found in this picture."}
    shelf.put()
    assert len(recognised) == 3


def test_a_cut_picture_says_that_it_is_damaged_and_retry_looks_again(shelf, recognised):
    shelf.put({"cut.png": png(strip([FERRY]))[:2000]})
    (file,) = shelf.files().values()
    assert "damaged" in file.reason
    shelf.app.contents.read_again([file])
    shelf.sync()
    assert len(recognised) == 2


@pytest.mark.parametrize("is_attached", [False, True])
def test_a_password_opens_a_file_and_is_not_stored(encoders_only, home, tmp_path, is_attached):
    data = write_pdf(io.BytesIO(), [FERRY], password="pässword-7731").getvalue()
    files = {"a.eml": mail("Payslip", "Hello.", {"a.pdf": data}).as_bytes()} if is_attached else {"a.pdf": data}
    with closing(Citelight()) as app:
        shelf = Shelf(app, tmp_path).put(files)
        (file,) = shelf.files().values()
        assert file.is_locked and "password" in file.reason
        with pytest.raises(LockedError, match="did not open"):
            app.contents.unlock(shelf.id, file.path, "wrong")
        app.contents.unlock(shelf.id, file.path, "pässword-7731")
        shelf.sync()
        quote = shelf.ask("Which pier does the night ferry leave from?").citations[0]
        assert app.viewer.at_quote(quote).highlights
    assert not kept_anywhere(home, b"word-7731")
    with closing(Citelight()) as shelf.app:
        shelf.app.contents.read_again([file])
        assert (list(shelf.sync().values()), shelf.files()[file.name].reason) == (["ready"], None)
        place = shelf.app.viewer.at_quote(quote)
        assert (place.is_locked, place.highlight) == (True, (quote.start, quote.end))


def test_attachments_with_different_passwords_are_opened_one_by_one(shelf):
    files = {f"{word}.pdf": write_pdf(io.BytesIO(), [FERRY], password=word).getvalue() for word in ("one", "two")}
    shelf.put({"a.eml": mail("Payslips", "Hello.", files).as_bytes()})
    for word in ("two", "one"):
        assert f"{word}.pdf" in shelf.files()["a.eml"].reason
        shelf.app.contents.unlock(shelf.id, shelf.folder / "a.eml", word)
        shelf.sync()
    assert shelf.files()["a.eml"].reason is None
