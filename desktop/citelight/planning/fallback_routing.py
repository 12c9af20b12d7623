"""With no chat model to judge, the encoder recognises a plain wish for a summary or for the list of documents."""

import functools
from typing import TYPE_CHECKING

from citelight.domain.answer import Route
from citelight.models.search_models import SearchModels
from citelight.retrieval.named_documents import named_in
from citelight.tasks.job import Job

if TYPE_CHECKING:
    from citelight.models.search_models import Vectors

_EXAMPLES: dict[Route | None, list[str]] = {
    "summary": [
        "Summarise the document.",
        "Summarise this.",
        "What is the document about?",
        "Give me the main points of the document.",
        "Give me an overview of the documents.",
    ],
    "collection": [
        "Which documents do you have?",
        "What files are there?",
        "List all the files.",
        "How many documents are there?",
        "What have I uploaded so far?",
    ],
    None: [
        "Who wrote the document?",
        "When was the document written?",
        "What is the title of the document?",
        "Who is the document for?",
        "What does the document say about payment?",
        "Which documents mention the bank?",
        "Which documents are required?",
        "Which documents do I need to bring?",
        "Where are the files stored?",
        "How long are documents kept?",
    ],
}
_NEAR, _LEAD = 0.6, 0.06


@functools.lru_cache(maxsize=1)
def _examples(models: SearchModels) -> dict[Route | None, "Vectors"]:
    return {route: models.embed(texts) for route, texts in _EXAMPLES.items()}


def route_of(job: Job) -> Route | None:
    """Return the route whose examples the message is clearly nearest to, or None for an ordinary question."""
    found = named_in(job.question.text, job.sources)
    # A name would outweigh what is asked about it.
    vector = job.models.embed([f"{found.rest} document" if found.best else found.rest])[0]
    near = {route: job.models.likeness(float((known @ vector).max())) for route, known in _examples(job.models).items()}
    second, best = sorted(near, key=near.__getitem__)[-2:]
    if best == "collection" and found.best:
        return None  # it is about what that document says
    return best if near[best] >= _NEAR and near[best] - near[second] >= _LEAD else None


def named(job: Job) -> str:
    """Return the name of the one document that the message names, or nothing."""
    best = named_in(job.question.text, job.sources).best
    return job.sources[min(best)].name if len(best) == 1 else ""
