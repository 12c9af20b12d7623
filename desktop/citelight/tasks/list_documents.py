"""Questions about the collection itself, answered exactly from the library."""

from collections.abc import Iterator, Sequence

from citelight.domain.answer import Cell, Quote, Table
from citelight.domain.documents import Source
from citelight.domain.events import Event
from citelight.domain.files import File
from citelight.domain.filtering import name_order
from citelight.domain.request import ListDocuments, Order
from citelight.retrieval.sources import files_in
from citelight.system.paths import printable
from citelight.tasks.job import Job, counted, share
from citelight.tasks.mentions import mentions
from citelight.tasks.selection import is_called
from citelight.tasks.table_answer import opening_of, tabulated


def list_documents(job: Job, request: ListDocuments) -> Iterator[Event]:
    library, scope = job.library, job.question.scope
    sources = {source.document: source for id_ in scope.collections for source in library.documents.sources(id_)}
    sources |= job.sources
    files = everything = files_in(library, scope)
    facts = []
    if request.types:
        files = [file for file in files if file.path.suffix.lower()[1:] in request.types]
        facts.append(f"are {' or '.join(request.types).upper()} files")
    if request.called:
        files = [file for file in files if is_called(request.called, file.path, sources.get(file.document or 0))]
        facts.append(f"have “{request.called}” in their name, folder or title")
    if request.since:
        files = [file for file in files if file.stamp.day >= request.since]
        facts.append(f"were changed on or after {request.since}")
    if request.is_troubled:
        files = [file for file in files if file.has_problem]
        facts.append("could not be read in full")
    found: dict[int, Quote] = {}
    if request.terms:
        readable = [sources[file.document] for file in files if file.document in sources]
        each = [mentions(library, term, readable) for term in request.terms]
        found = {document: quote for one in reversed(each) for document, quote in one.items()}
        counts = {"any": range(1, len(each) + 1), "all": [len(each)], "none": [0]}[request.mention]
        files = [file for file in files if file.document and sum(file.document in one for one in each) in counts]
        joined = ("” and “" if request.mention == "all" else "” or “").join(request.terms)
        facts.append(f"{'do not mention' if request.mention == 'none' else 'mention'} “{joined}”")
    files = _ordered(files, request.order, sources)
    lead = _lead(files, everything, facts, request) + (job.unread_note() if request.terms else "")
    rows = (_row(f, sources.get(f.document or 0), found.get(f.document or 0)) for f in files[: request.most])
    has_mentions = request.terms and request.mention != "none"
    columns = ("Document", "First mention") if has_mentions else ("Document", "Changed", "Details")
    yield tabulated("collection", lead, Table(columns, tuple(rows)))


def _ordered(files: list[File], order: Order, sources: dict[int, Source]) -> list[File]:
    def length(file: File) -> tuple[int, int]:
        source = sources[file.document or 0]
        return source.pages or source.passages // 3, source.passages

    if order in ("longest", "shortest"):
        return sorted((file for file in files if file.document in sources), key=length, reverse=order == "longest")
    if order != "name":
        by_size = order in ("largest", "smallest")
        return sorted(files, key=lambda file: file.stamp[not by_size], reverse=order in ("newest", "largest"))
    return sorted(files, key=lambda file: name_order(file.name))


def _lead(files: Sequence[File], everything: Sequence[File], facts: list[str], request: ListDocuments) -> str:
    if facts:
        text = f"{len(files):,} of {counted(len(everything), 'document')} {' and '.join(facts)}."
    else:
        text = f"There {'is' if len(files) == 1 else 'are'} {counted(len(files), 'document')}."
        unread = sum(not file.document for file in files)
        text += f" {unread:,} of them {'has' if unread == 1 else 'have'} not been read." * bool(unread)
    if request.order == "name" or not files:
        return text
    by = ", by the day that the file was last changed" * (request.order in ("newest", "oldest"))
    if request.most == 1:
        return (
            f"{files[0].name} is the {request.order} of "
            f"{share(len(files), len(files), 'document')}{by}. {text * bool(facts)}"
        ).strip()
    return f"{text} The {request.order} come first{by}."


def _row(file: File, source: Source | None, mention: Quote | None) -> tuple[Cell, ...]:
    if mention:
        return Cell(file.name, mention), Cell(" ".join(mention.text.split()), mention)
    size = counted(source.pages, "page") if source and source.pages else f"{max(file.stamp.size // 1000, 1):,} kB"
    name = Cell(file.name, opening_of(source) if source else None, printable(file.location))
    return name, Cell(str(file.stamp.day)), Cell(size if source else file.reason or "Waiting to be read")
