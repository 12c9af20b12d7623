"""When a reader changes, a library reads its files again and loses nothing."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citelight.app.viewer import SourceGoneError
from citelight.domain.answer import Quote, Sentence
from citelight.indexing import pictures, reader
from citelight.indexing.reader_updates import queue_outdated
from citelight.readers import formats
from citelight.readers.file_types import VERSIONS
from citelight.storage import turns
from citelight.storage.moved_quotes import new_start
from citelight.system.errors import UnreadableError
from making import LEASE, assert_consistent, filler, text_under, write_pdf
from packing import mail, mailbox, zipped

NOTE = "The spare key is under the blue flowerpot."


@pytest.fixture
def raise_versions(monkeypatch):
    def raise_(*readers):
        for name in readers or VERSIONS:
            monkeypatch.setitem(VERSIONS, name, VERSIONS[name] + 1)

    return raise_


@pytest.fixture
def put_with_older_reader(shelf, tmp_path, monkeypatch):
    """Adds a file, of which the library is given the text of other content."""

    def put(name, content, as_if):
        (other := tmp_path / name).write_text(as_if, "utf-8")
        real = reader.content_of
        with monkeypatch.context() as patch:
            patch.setattr(reader, "content_of", lambda child, _, *rest: real(child, other, *rest))
            shelf.put({name: content})
        (source,) = shelf.app.library.documents.sources_of(shelf.files()[name].document)
        return source

    return put


def quote_at(library, source, start, length):
    passage = next(p for p in library.passages.of(source.document) if p.start <= start < p.end)
    return Quote.of(source, passage, (start - passage.start, start - passage.start + length))


def test_only_affected_files_are_read_again_and_stay_searchable(shelf, put_with_older_reader, raise_versions, embedded):
    long = "\n\n".join(" ".join(filler(6, skip)) for skip in range(0, 60, 6))
    put_with_older_reader("a.txt", f"{long}\n\n{NOTE}", f"{long}\n\n{NOTE.replace('blue', 'red blue')}")
    shelf.put({"b.md": "Bins go out on Monday.", "c.eml": mail("Key", "See it.", {"a.txt": b"Words."}).as_bytes()})
    before = {name: file.document for name, file in shelf.files().items()}
    embedded.clear()
    raise_versions("plain")
    queue_outdated(shelf.app.library)
    assert set(shelf.statuses().values()) == {"ready"}
    assert "red blue" in shelf.search("flowerpot").hits[0].passage.text
    assert set(shelf.sync().values()) == {"ready"}
    assert NOTE in shelf.search("flowerpot").hits[0].passage.text
    assert [name for name, file in shelf.files().items() if file.document != before[name]] == ["a.txt", "c.eml"]
    assert len(embedded) == 1
    assert not list(shelf.app.index(shelf.id))
    assert_consistent(shelf.app.library, shelf.id)


def test_files_that_were_refused_are_read_and_many_pictures_wait(shelf, raise_versions, monkeypatch):
    def refuse(path):
        raise UnreadableError("It is not read.")

    with monkeypatch.context() as patch:
        patch.setattr(formats, "check", refuse)
        shelf.put({"a.zip": zipped({"a.txt": NOTE})} | {f"{number}.jpg": "x" for number in range(3)})
    monkeypatch.setattr(pictures, "MOST_UNASKED", 2)
    raise_versions()
    assert shelf.sync()["a.zip"] == "ready"
    assert sum(file.is_held for file in shelf.files().values()) == 3


def test_a_locked_missing_or_failing_file_keeps_its_text(shelf, raise_versions, monkeypatch, tmp_path):
    locked = write_pdf(tmp_path / "a.pdf", ["The safe holds a sextant."], password="tern").read_bytes()
    message = mail("Safe", "See it.", {"a.pdf": locked}).as_bytes()
    shelf.put({"a.pdf": locked, "b.eml": message, "gone.txt": NOTE, "huge.txt": "Bins go out on Monday."})
    for name in ("a.pdf", "b.eml"):
        shelf.app.contents.unlock(shelf.id, shelf.folder / name, "tern")
    shelf.sync()
    before = {name: file.document for name, file in shelf.files().items()}
    shelf.app.library.passwords.clear()
    (shelf.folder / "gone.txt").unlink()
    raise_versions()
    real = reader.content_of

    def content_of(child, path, *rest):
        if path.name == "huge.txt":
            raise UnreadableError("It takes too much memory.")
        return real(child, path, *rest)

    monkeypatch.setattr(reader, "content_of", content_of)
    list(shelf.app.index(shelf.id))
    assert {name: (f.document, f.status) for name, f in shelf.files().items()} == {
        name: (document, "ready") for name, document in before.items()
    }
    assert "too much memory" in shelf.files()["huge.txt"].reason
    for name in ("a.pdf", "b.eml"):
        assert "password" in shelf.files()[name].reason
        shelf.app.contents.unlock(shelf.id, shelf.folder / name, "tern")
        list(shelf.app.index(shelf.id))
        file = shelf.files()[name]
        assert (file.document != before[name], file.reason, file.is_locked) == (True, None, False)
        assert "sextant" in shelf.app.library.layout.text(file.document)


def test_old_citations_highlight_their_own_words_or_none(shelf, put_with_older_reader, raise_versions):
    library, row = shelf.app.library, "Tern\t{}\t310"
    new = "Notice is thirty days.\n\nAgreed.\n\nThe fee is due.\n\nAgreed.\n\nBoat\tBerth\tFee\n"
    new += "\n".join(map(row.format, ("A1", "A3", "A4")))
    old = new.replace("is thirty", "is ninety thirty").replace("A3", "A2\t310\nTern\tA3")
    source = put_with_older_reader("a.txt", new, old)
    first_row = quote_at(library, source, old.index("Tern\tA1"), 11)
    quotes = (
        quote_at(library, source, old.rindex("Agreed."), 7),
        replace(first_row, others=((12, 23), (24, 35))),
        quote_at(library, source, 0, 29),
        quote_at(library, source, old.index("The fee"), 15),
    )
    answer = replace(shelf.ask("What is the fee?"), sentences=(Sentence("So.", 0, "supported", quotes),))
    turn = turns.save(library, shelf.id, None, "What?", answer)
    raise_versions()
    shelf.sync()
    saved = turns.load(library, turn.chat)[0].answer.sentences[0].citations
    assert [quote.text for quote in saved] == [quote.text for quote in quotes]
    assert shelf.app.viewer.at_quote(saved[0]).highlight[0] == new.rindex("Agreed.")
    assert [new[start:end] for start, end in shelf.app.viewer.at_quote(saved[1]).others] == [row.format("A3")]
    # An answer that is still on the screen has its old offsets.
    assert shelf.app.viewer.at_quote(quotes[3]).highlight[0] == new.index("The fee")
    for quote in (saved[2], quotes[0]):
        with pytest.raises(SourceGoneError, match="read again"):
            shelf.app.viewer.at_quote(quote)


@given(st.lists(st.tuples(st.sampled_from(["Yes. ", "No. ", "Paid. "]), st.booleans()), min_size=1), st.data())
def test_a_span_moves_only_to_the_same_words(pieces, data):
    old, new = "".join(text for text, _ in pieces), "".join(text for text, is_kept in pieces if is_kept)
    start = data.draw(st.integers(0, len(old) - 1))
    end = data.draw(st.integers(start + 1, len(old)))
    moved = new_start(old, new, (start, end))
    assert moved is None or new.startswith(old[start:end], moved)
    assert new_start(old, f"Title: {old}", (start, end)) is not None


def test_a_citation_opens_the_member_at_its_place(shelf):
    files = {"lease.pdf": LEASE.read_bytes(), "costs.xls": b"Item\tCost\nPaint\t4\nVarnish\t9\n", "note.txt": NOTE}
    shelf.put({"a.mbox": mailbox([mail("Hello", "Nothing."), mail("Papers", "Here.", {"papers.zip": zipped(files)})])})
    library = shelf.app.library
    (source,) = library.documents.sources(shelf.id)
    text = library.layout.text(source.document)
    page, grid, note = (
        shelf.app.viewer.at_quote(quote_at(library, source, text.index(words), len(words)))
        for words in ("Residential Lease", "Item: Varnish", NOTE)
    )
    assert text_under(LEASE, page.page, page.highlights).replace(" ", "") == "ResidentialLease"
    assert (grid.highlights, text[slice(*note.highlight)]) == ({3}, NOTE)
