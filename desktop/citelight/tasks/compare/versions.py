"""Show what changed between two versions, with the old words and the new side by side."""

from collections.abc import Iterator, Sequence, Set

from citelight.domain.answer import Answer, Cell, Table
from citelight.domain.blocks import CELL, Block, Span
from citelight.models.completion import Completion
from citelight.models.message import Message
from citelight.retrieval.excerpts import Excerpt
from citelight.system.paths import distinct_names
from citelight.system.translation import tr, trn
from citelight.tasks.compare.differences import NO_WORDS, Change, changes, is_numbered_title
from citelight.tasks.job import Job
from citelight.tasks.table_answer import tabulated
from citelight.text.language import NAMES, language_of

_NAMING = """Name what each sentence of a document is about, in one to three words.

Sentence: Invoices are payable within 14 days.
Topic in English: Payment period

Sentence: The tenant may keep one small dog.
Topic in German: Haustiere"""
_MOST_NAMED = 12
_MOST_EDITS, _LONGEST_EDIT = 3, 60


def difference(job: Job, old: Sequence[Excerpt], new: Sequence[Excerpt]) -> Answer:
    names = distinct_names([old[0].hit.source.path, new[0].hit.source.path])
    found = changes([excerpt.text for excerpt in old], [excerpt.text for excerpt in new])
    headings = {own[0].hit.source: job.library.layout.headings(own[0].hit.source.document) for own in (old, new)}
    rows, every = [], set(found)
    for change in found:
        before, after = (None if i is None else own[i] for i, own in ((change.old, old), (change.new, new)))
        excerpt = new[change.new] if change.new is not None else old[change.old or 0]
        heading = _heading_over(excerpt, headings[excerpt.hit.source])
        is_heading = bool(heading and excerpt.quote.start < heading.end) or _is_run_in(excerpt)
        if _names_the_next(change, every, is_heading):
            continue
        topic = heading.text if heading else _topic(job, excerpt, may_ask=len(found) <= _MOST_NAMED)
        old_marks = tuple(span for span, _ in change.edits if span != NO_WORDS)
        new_marks = tuple(span for _, span in change.edits if span != NO_WORDS)
        summary = _in_words(change, before, after)
        if topic:
            summary = tr("{topic}: {change}", topic=topic, change=summary)
        rows.append((Cell(summary), _cell(before, old_marks), _cell(after, new_marks)))
    if not rows:
        text = tr("{old} and {new} have the same wording.", old=names[0], new=names[1])
        return Answer(text, "library", route="compare")
    lead = trn(
        "There is {n:,} change from {old} to {new}.", "There are {n:,} changes from {old} to {new}.",
        len(rows), old=names[0], new=names[1],
    )  # fmt: skip
    return tabulated("compare", lead, Table((tr("Change"), *names), tuple(rows), has_clauses=True))


def _names_the_next(change: Change, found: Set[Change], is_heading: bool) -> bool:
    """Return whether the change is a heading that comes or goes with its clause, which makes the two one change."""
    old, new = (None if place is None else place + 1 for place in (change.old, change.new))
    return is_heading and None in (old, new) and Change(old, new) in found


def _is_run_in(excerpt: Excerpt) -> bool:
    """Return whether the sentence is a title that its clause follows on the same line."""
    return is_numbered_title(excerpt.text) and excerpt.hit.passage.text[excerpt.span[1] :].startswith(" ")


def _heading_over(excerpt: Excerpt, headings: Sequence[Block]) -> Block | None:
    """Return the nearest heading above the sentence, other than the document's title, which tells no clauses apart."""
    return next((heading for heading in reversed(headings) if 0 < heading.start <= excerpt.quote.start), None)


def _topic(job: Job, excerpt: Excerpt, *, may_ask: bool) -> str:
    if not (job.judge and may_ask):
        return ""
    messages = [Message("system", _NAMING), Message("user", f"Sentence: {excerpt.readable[:400]}")]
    language = NAMES[language_of(job.question.text, {excerpt.hit.source.language, "en"})]
    return Completion(job.judge, messages, job.stop).line(f"Topic in {language}:", longest=10).rstrip(".")


def _in_words(change: Change, before: Excerpt | None, after: Excerpt | None) -> str:
    if not (before and after):
        return tr("removed") if before else tr("added")
    edits = [(before.text[slice(*old)], after.text[slice(*new)]) for old, new in change.edits]
    if len(edits) > _MOST_EDITS or any(len(words) > _LONGEST_EDIT for edit in edits for words in edit):
        return tr("rewritten")
    return "; ".join(_edits_in_words(edits))


def _edits_in_words(edits: Sequence[tuple[str, str]]) -> Iterator[str]:
    for old, new in edits:
        if old and new:
            text = tr("“{old}” became “{new}”", old=old, new=new)
        elif old:
            text = tr("“{old}” was taken out", old=old)
        else:
            text = tr("“{new}” was put in", new=new)
        yield " ".join(text.split())


def _cell(excerpt: Excerpt | None, marks: tuple[Span, ...]) -> Cell:
    if not excerpt:
        return Cell("")
    return Cell(excerpt.text.replace("\n", " ").replace(CELL, " "), excerpt.quote, marks=marks)
