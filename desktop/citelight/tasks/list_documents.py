"""Answer questions about the collection itself, exactly, from the library."""

from collections.abc import Iterator, Sequence

from citelight.domain.answer import Cell, Quote, Table
from citelight.domain.documents import Source
from citelight.domain.events import Event
from citelight.domain.files import File
from citelight.domain.filtering import name_order
from citelight.domain.request import ListDocuments, Order
from citelight.retrieval.sources import files_in
from citelight.system.paths import printable
from citelight.system.translation import tr, trn
from citelight.tasks.job import Job
from citelight.tasks.mentions import mentions
from citelight.tasks.selection import is_called
from citelight.tasks.table_answer import opening_of, tabulated

_SORTED: dict[Order, str] = {
    "newest": tr("The newest come first, by the day that the file was last changed."),
    "oldest": tr("The oldest come first, by the day that the file was last changed."),
    "longest": tr("The longest come first."),
    "shortest": tr("The shortest come first."),
    "largest": tr("The largest come first."),
    "smallest": tr("The smallest come first."),
}


def list_documents(job: Job, request: ListDocuments) -> Iterator[Event]:
    library, scope = job.library, job.question.scope
    sources = {source.document: source for id_ in scope.collections for source in library.documents.sources(id_)}
    sources |= job.sources
    everything = files_in(library, scope)
    files = [file for file in everything if _matches(file, sources.get(file.document or 0), request)]
    first_mentions: dict[int, Quote] = {}
    if request.terms:
        readable = [sources[file.document] for file in files if file.document in sources]
        by_term = [mentions(library, term, readable) for term in request.terms]
        first_mentions = {document: quote for found in reversed(by_term) for document, quote in found.items()}
        counts = {"any": range(1, len(by_term) + 1), "all": [len(by_term)], "none": [0]}[request.mention]
        files = [file for file in files if file.document and sum(file.document in found for found in by_term) in counts]
    files = _ordered(files, request.order, sources)
    lead = _lead(files, len(everything), request)
    if request.terms:
        lead += job.unread_note()
    rows = (_row(f, sources.get(f.document or 0), first_mentions.get(f.document or 0)) for f in files[: request.most])
    has_mentions = request.terms and request.mention != "none"
    columns = (tr("Document"), tr("First mention")) if has_mentions else (tr("Document"), tr("Changed"), tr("Details"))
    yield tabulated("collection", lead, Table(columns, tuple(rows)))


def _matches(file: File, source: Source | None, request: ListDocuments) -> bool:
    """Return whether the file meets those of the request's conditions that need no search of its text."""
    return (
        (not request.types or file.path.suffix.lower()[1:] in request.types)
        and (not request.called or is_called(request.called, file.path, source))
        and (not request.since or file.stamp.day >= request.since)
        and (not request.is_troubled or file.has_problem)
    )


def _ordered(files: list[File], order: Order, sources: dict[int, Source]) -> list[File]:
    def length(file: File) -> tuple[int, int]:
        source = sources[file.document or 0]
        return source.pages or source.passages // 3, source.passages

    if order in ("longest", "shortest"):
        return sorted((file for file in files if file.document in sources), key=length, reverse=order == "longest")
    if order in ("largest", "smallest"):
        return sorted(files, key=lambda file: file.stamp.size, reverse=order == "largest")
    if order in ("newest", "oldest"):
        return sorted(files, key=lambda file: file.stamp.modified_ns, reverse=order == "newest")
    return sorted(files, key=lambda file: name_order(file.name))


def _lead(files: Sequence[File], total: int, request: ListDocuments) -> str:
    """Return the sentences above the table, which say how many documents match and how they are sorted."""
    conditions = tr(" and ").join(_conditions(request))
    if conditions:
        count = trn(
            "{found:,} of {n:,} document {conditions}.",
            "{found:,} of {n:,} documents {conditions}.",
            total,
            found=len(files),
            conditions=conditions,
        )
    else:
        count = _count_of_all(files)
    if request.order == "name" or not files:
        return count
    if request.most == 1:
        first = _first_in_order(request.order, files[0].name, len(files))
        return f"{first} {count}" if conditions else first
    return f"{count} {_SORTED[request.order]}"


def _conditions(request: ListDocuments) -> Iterator[str]:
    """Yield each condition as a clause that completes "3 of 10 documents …"."""
    if request.types:
        yield tr("are {types} files", types=tr(" or ").join(request.types).upper())
    if request.called:
        yield tr("have “{words}” in their name, folder or title", words=request.called)
    if request.since:
        yield tr("were changed on or after {day}", day=request.since)
    if request.is_troubled:
        yield tr("could not be read in full")
    if request.terms:
        conjunction = tr(" and ") if request.mention == "all" else tr(" or ")
        terms = conjunction.join(f"“{term}”" for term in request.terms)
        yield (
            tr("do not mention {terms}", terms=terms)
            if request.mention == "none"
            else tr("mention {terms}", terms=terms)
        )


def _count_of_all(files: Sequence[File]) -> str:
    sentences = [trn("There is {n:,} document.", "There are {n:,} documents.", len(files))]
    if unread := sum(not file.document for file in files):
        sentences.append(trn("{n:,} of them has not been read.", "{n:,} of them have not been read.", unread))
    return " ".join(sentences)


def _first_in_order(order: Order, name: str, count: int) -> str:
    return {
        "newest": trn(
            "{name} is the newest of the one document, by the day that the file was last changed.",
            "{name} is the newest of all {n:,} documents, by the day that the file was last changed.",
            count,
            name=name,
        ),
        "oldest": trn(
            "{name} is the oldest of the one document, by the day that the file was last changed.",
            "{name} is the oldest of all {n:,} documents, by the day that the file was last changed.",
            count,
            name=name,
        ),
        "longest": trn(
            "{name} is the longest of the one document.",
            "{name} is the longest of all {n:,} documents.",
            count,
            name=name,
        ),
        "shortest": trn(
            "{name} is the shortest of the one document.",
            "{name} is the shortest of all {n:,} documents.",
            count,
            name=name,
        ),
        "largest": trn(
            "{name} is the largest of the one document.",
            "{name} is the largest of all {n:,} documents.",
            count,
            name=name,
        ),
        "smallest": trn(
            "{name} is the smallest of the one document.",
            "{name} is the smallest of all {n:,} documents.",
            count,
            name=name,
        ),
    }[order]


def _row(file: File, source: Source | None, mention: Quote | None) -> tuple[Cell, ...]:
    if mention:
        return Cell(file.name, mention), Cell(" ".join(mention.text.split()), mention)
    name = Cell(file.name, opening_of(source) if source else None, printable(file.location))
    return name, Cell(str(file.stamp.day)), Cell(_details(file, source))


def _details(file: File, source: Source | None) -> str:
    if not source:
        return file.reason or tr("Waiting to be read")
    if source.pages:
        return trn("{n:,} page", "{n:,} pages", source.pages)
    return tr("{size:,} kB", size=max(file.stamp.size // 1000, 1))
