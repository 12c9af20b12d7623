"""Tell a document's body from the references, appendices and exhibits after it."""

from collections.abc import Iterator, Sequence

import regex

from citelight.domain.documents import Passage, Source
from citelight.models.completion import Completion
from citelight.tasks.job import Job

_INSTRUCTIONS = """Here are the headings of a document. Name the first one that is only back matter: references, \
acknowledgements, an appendix, an exhibit or an index. Examples:

Headings: 3 Method; 4 Results; 5 Conclusion; Bibliography; A Proofs; B Examples
Back matter begins at: Bibliography

Headings: 7. Repairs; 8. Ending the lease; 9. Deposit
Back matter begins at: none

Headings: Ausblick; Fazit; Anhang 1; Quellen
Back matter begins at: Anhang 1"""
_MOST_HEADINGS, _LONGEST_HEADING = 50, 40
_LEAST_BODY = 0.15
_LIKELY, _NONE = 0.3, 0.5


def body_of(job: Job, source: Source, passages: Sequence[Passage]) -> list[Passage]:
    headings = [h for h in job.library.layout.headings(source.document) if h.start > _LEAST_BODY * passages[-1].end]
    while len(headings) > _MOST_HEADINGS and len({heading.level for heading in headings}) > 1:
        deepest = max(heading.level for heading in headings)
        headings = [heading for heading in headings if heading.level < deepest]
    found = sorted([*((h.start, h.text) for h in headings), *_lines_in_capitals(passages)])[-_MOST_HEADINGS:]
    starts = {" ".join(text.split())[:_LONGEST_HEADING].strip(): start for start, text in reversed(found)}
    if not (job.judge and starts):
        return list(passages)
    request = f"Headings: {'; '.join(sorted(starts, key=starts.__getitem__))}"
    completion = Completion.instructed(job.judge, _INSTRUCTIONS, request, job.stop)
    odds = completion.weigh("Back matter begins at:", list({**starts, "none": 0}), end="\n")
    # The model may be torn between the references and an appendix after them. Both are back matter.
    likely = [start for heading, start in starts.items() if odds[heading] > _LIKELY]
    end = min(likely) if likely and odds["none"] < _NONE else passages[-1].end
    return [part for passage in passages if (part := passage.within(0, end))]


def _lines_in_capitals(passages: Sequence[Passage]) -> Iterator[tuple[int, str]]:
    """Yield the start and text of each. A heading in small capitals is too small for the reader to know it for one."""
    for passage in passages:
        for line in regex.finditer(r"(?m)^\p{Lu}[\p{Lu} ]{4,40}$", passage.text):
            if passage.start > _LEAST_BODY * passages[-1].end:
                yield passage.start + line.start(), line[0]
