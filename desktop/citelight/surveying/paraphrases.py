"""Recognise a wish for a summary or a list of documents by its meaning, where its words are unusual."""

import functools
import re
from typing import TYPE_CHECKING

from citelight.answering.answer import Route
from citelight.models.searchers import SearchModels
from citelight.surveying import genres
from citelight.surveying.job import Job
from citelight.surveying.summary.target import take_documents
from citelight.surveying.words import Words

if TYPE_CHECKING:
    from citelight.models.searchers import Vectors

_EXAMPLES: dict[Route, list[str]] = {
    "summary": [
        "Summarise the document.",
        "What is the document about?",
        "Give me the main points of the document.",
        "Explain the document briefly.",
        "Give me a shorter version of the document.",
        "What should I know from the document?",
        "I have no time to read the document. What does it say?",
        "What is the big picture of the document?",
    ],
    "collection": [
        "Which documents do you have?",
        "List all the files.",
        "How many documents are there?",
        "What have I uploaded so far?",
        "What material can you search?",
        "How big is my collection of documents?",
    ],
    "search": [
        "Who wrote the document?",
        "Who signed the document?",
        "When was the document written?",
        "When does the document expire?",
        "What is the title of the document?",
        "Who is the document for?",
        "Is the document valid?",
        "How much does the document cost?",
        "What does the document say about payment?",
        "Which documents are required?",
        "Which documents do I need to bring?",
        "Where are the files stored?",
        "How do I upload a file?",
        "How long are documents kept?",
        "What is the purpose of the fee?",
    ],
}
_MOST_UNKNOWN = 4
_NEAR, _LEAD = 0.6, 0.06


@functools.lru_cache(maxsize=1)
def examples(models: SearchModels) -> dict[Route, "Vectors"]:
    return {route: models.embed(texts) for route, texts in _EXAMPLES.items()}


def route_of(job: Job) -> Route | None:
    words = Words(job.question.text)
    if len(words.rest()) > _MOST_UNKNOWN + 3:
        return None
    named = take_documents(words, job.sources)
    nouns, _ = genres.take_nouns(words, job.sources)
    speaks_of_documents = nouns or any(word.stem in genres.COLLECTION for word in words) or not job.question.history
    if len(words.rest()) > _MOST_UNKNOWN or not speaks_of_documents or (named and not nouns and len(words.rest()) > 1):
        return None
    # Names would outweigh what is asked about them.
    plain = "".join(new if new == old else "\0" for old, new in zip(words.text, words.left, strict=True))
    noun = "documents" if any(map(genres.is_plural, nouns)) else "document"
    text = re.sub(r"\0( *\0)*", noun, plain)
    vector = job.models.embed([text])[0]
    near = {route: job.models.likeness(float((known @ vector).max())) for route, known in examples(job.models).items()}
    (second, best) = sorted(near, key=near.__getitem__)[-2:]
    is_sure = near[best] >= _NEAR and near[best] - near[second] >= _LEAD
    return best if is_sure and best != "search" and not (best == "collection" and named) else None
