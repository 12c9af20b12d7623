"""Decide whether a question has to be worked out over the rows of a sheet."""

from citelight.library.documents import Source
from citelight.models.completion import Completion
from citelight.planning import prompt
from citelight.reading.blocks import Kind
from citelight.search.finder import search
from citelight.tasks.job import Job

_AMONG_FIRST = 2
_HEADER_WITHIN = 4000
_LONGEST_DESCRIPTION = 400


def best_sheet(job: Job) -> Source | None:
    """Return the sheet that a search for the question finds first, if one is near the top."""
    sheets = job.library.layout.with_sheets(job.sources.keys())
    if not sheets or len(job.sources) == 1:
        return next((job.sources[document] for document in sheets), None)
    hits = search(job.library, job.models, job.question, _AMONG_FIRST).hits
    return next((hit.source for hit in hits if hit.source.document in sheets), None)


def is_calculation(job: Job) -> bool:
    if not (job.judge and (sheet := best_sheet(job))):
        return False
    blocks = job.library.layout.blocks(sheet.document, 0, _HEADER_WITHIN)
    columns = next((block.text.replace("\t", ", ") for block in blocks if block.kind is Kind.NAMES), "")
    described = f"{sheet.name} ({columns})"[:_LONGEST_DESCRIPTION]
    completion = Completion(job.judge, prompt.messages(prompt.SHEET, job.question.text, sheet=described), job.stop)
    return completion.choose("Answered from:", {"many rows": True, "one row": False, "not at all": False})
