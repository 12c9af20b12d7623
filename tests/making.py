"""Make documents and collections for tests."""

import io
import itertools
import time
from pathlib import Path

import pypdf
import pypdfium2
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

from citelight.domain.answer import Answer
from citelight.domain.question import Question, Scope
from citelight.system import paths

SAMPLES = paths.resources() / "samples"
LEASE = SAMPLES / "Flat lease.pdf"

_THINGS = ["orchard", "harbour", "library", "bakery", "railway", "museum", "vineyard", "foundry", "theatre", "garden"]
_DEEDS = ["was repainted", "hired an apprentice", "changed its hours", "bought new lamps", "held an open day"]
_TIMES = ["in early spring", "after the long storm", "before the autumn fair", "during a quiet winter"]


def filler(count, skip=0):
    """Distinct sentences about nothing much."""
    parts = itertools.cycle(itertools.product(_TIMES, _DEEDS, _THINGS))
    chosen = itertools.islice(enumerate(parts), skip, skip + count)
    return [f"The {thing} in district {i + 100} {deed} {time}." for i, (time, deed, thing) in chosen]


def write_pdf(path, paragraphs, *, columns=1, rotate=0, crop=0, header=None, password=None):
    width = 480 / columns
    frames = [Frame(58 + i * width, 70, width - 8, 690) for i in range(columns)]

    def margins(canvas, _):
        if header:
            canvas.setFont("Helvetica", 8)
            canvas.drawString(60, 800, header)
            canvas.drawString(280, 40, f"Page {canvas.getPageNumber()}")

    data = io.BytesIO()
    style = ParagraphStyle("body", fontName="Times-Roman", fontSize=12, leading=16, spaceAfter=10)
    template = BaseDocTemplate(data, pageTemplates=[PageTemplate(frames=frames, onPage=margins)])
    template.build([Paragraph(text, style) for text in paragraphs])
    writer = pypdf.PdfWriter(clone_from=data)
    for page in writer.pages:
        page.rotate(rotate)
        page.cropbox = pypdf.generic.RectangleObject([crop, crop * 1.5, 595 - crop / 2, 842])
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-256")
    writer.write(path)
    return path


def text_under(path, page_number, boxes):
    """The letters whose centres lie in these boxes, given as fractions of the page as it is shown.

    The rotation is worked out here, independently of the product's own transform.
    """
    with pypdfium2.PdfDocument(Path(path).read_bytes()) as pdf:
        page = pdf[page_number - 1]
        rotation = page.get_rotation()
        page.set_rotation(0)
        text = page.get_textpage()
        left, bottom, right, top = page.get_bbox()
        found = ""
        for i in range(text.count_chars()):
            a, b, c, d = text.get_charbox(i)
            x, y = ((a + c) / 2 - left) / (right - left), (top - (b + d) / 2) / (top - bottom)
            x, y = {0: (x, y), 90: (1 - y, x), 180: (1 - x, 1 - y), 270: (y, 1 - x)}[rotation]
            if any(x0 <= x <= x1 and y0 <= y <= y1 for x0, y0, x1, y1 in boxes):
                found += chr(pypdfium2.raw.FPDFText_GetUnicode(text.raw, i))
        return found.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def contents(library, collection):
    """All that a search can see of a collection, without the numbers that depend on the order of events."""
    found = {}
    for file in library.files.of(collection):
        passages = library.passages.of(file.document or 0)
        sql = "SELECT name, heading, body FROM keywords WHERE rowid = ?"
        keywords = [library.database.rows(sql, passage.id) for passage in passages]
        _, vectors = library.vectors.of_documents("english", [file.document or 0])
        found[file.path] = (file.status, file.reason, [p.text for p in passages], keywords, sorted(vectors.tolist()))
    return found


def assert_consistent(library, collection):
    """Nothing is left over, and Chroma holds exactly the collection's passages."""
    value = library.database.value
    assert value("PRAGMA integrity_check") == "ok"
    assert value("SELECT count(*) FROM documents WHERE id NOT IN (SELECT coalesce(document_id, 0) FROM files)") == 0
    assert value("SELECT count(*) FROM keywords") == value("SELECT count(*) FROM passages") == library.passages.count()
    assert value("SELECT count(*) FROM vectors WHERE key NOT IN (SELECT key FROM passages)") == 0
    ids, vectors = library.vectors.of_documents("english", [s.document for s in library.documents.sources(collection)])
    if ids:
        assert sorted(id_ for id_, _ in library.index.nearest(collection, vectors[0], len(ids) + 50)) == sorted(ids)


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Shelf:
    """A collection with a linked folder."""

    _numbers = itertools.count()

    def __init__(self, app, folder):
        self.app, self.folder = app, folder.resolve()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.id = app.library.collections.create(f"Shelf {next(self._numbers)}")

    def put(self, files=None):
        for name, content in (files or {}).items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.app.contents.add(self.id, [self.folder])
        list(self.app.index(self.id))
        return self

    def sync(self):
        """Returns each file's status."""
        self.app.contents.sync(self.id)
        list(self.app.index(self.id))
        return self.statuses()

    def statuses(self):
        return {name: file.status for name, file in self.files().items()}

    def files(self):
        return {file.path.relative_to(self.folder).as_posix(): file for file in self.app.library.files.of(self.id)}

    def question(self, text, history=(), **limits):
        return Question(text, Scope(limits.pop("collections", (self.id,)), **limits), tuple(history))

    def search(self, text, limit=4, **options):
        return self.app.search(self.question(text, **options), limit)

    def found(self, text, **options):
        return [hit.source.name for hit in self.search(text, **options).hits]

    def ask(self, text, request=None, **options) -> Answer:
        return list(self.app.ask(self.question(text, **options), request))[-1]
