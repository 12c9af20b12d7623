"""Name the stages at which the answer to a test question can go wrong."""

from typing import Literal

Stage = Literal["search", "choosing", "refusal", "writing", "citing", "invention", "asking"]

STAGES: dict[Stage, str] = {
    "search": "the evidence was not among the passages found",
    "choosing": "it was found, but not given to the model",
    "refusal": "it was found, but Citelight said that there is no answer",
    "writing": "the answer was not the expected one",
    "citing": "the answer was right, but did not cite the evidence",
    "invention": "the documents hold no answer, but one was given",
    "asking": "it could not be asked: it is too long, or its document is not in the collection",
}
