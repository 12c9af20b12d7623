"""Tell a document's body from the references, appendices and exhibits after it."""

from collections.abc import Sequence

from citelight.library.documents import Source
from citelight.library.passages import Passage
from citelight.models.completion import Completion
from citelight.models.message import Message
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
_SURE = 0.5


def body_of(job: Job, source: Source, passages: Sequence[Passage]) -> list[Passage]:
    headings = [h for h in job.library.layout.headings(source.document) if h.start > _LEAST_BODY * passages[-1].end]
    while len(headings) > _MOST_HEADINGS and len({heading.level for heading in headings}) > 1:
        deepest = max(heading.level for heading in headings)
        headings = [heading for heading in headings if heading.level < deepest]
    starts = {
        " ".join(h.text.split())[:_LONGEST_HEADING].strip(): h.start for h in reversed(headings[-_MOST_HEADINGS:])
    }
    if not (job.judge and starts):
        return list(passages)
    request = f"Headings: {'; '.join(sorted(starts, key=starts.__getitem__))}"
    completion = Completion(job.judge, [Message("system", _INSTRUCTIONS), Message("user", request)], job.stop)
    odds = completion.weigh("Back matter begins at:", list({**starts, "none": 0}), end="\n")
    first = max(odds, key=odds.__getitem__)
    end = starts.get(first, passages[-1].end) if odds[first] > _SURE else passages[-1].end
    return [part for passage in passages if (part := passage.within(0, end))]
