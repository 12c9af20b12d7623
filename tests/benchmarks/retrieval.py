"""How often is the evidence among the first four passages: by keywords alone, by vectors alone, and in full?

    python tests/benchmarks/retrieval.py SET...

A set is a folder with documents/ and questions.jsonl (docs/command-line.md). Each is indexed into a library of its
own, which --home keeps for the next run.
"""

import argparse
import os
import statistics
import tempfile
from contextlib import closing
from pathlib import Path

from citelight.app.facade import Citelight
from citelight.domain.answer import Quote
from citelight.evaluation.scoring import read_cases
from citelight.retrieval.hybrid import matches
from citelight.retrieval.sources import sources_in

FIRST = 4


def alone(app, question, measure):
    sources = sources_in(app.library, question.scope)
    found = matches(app.library, app.models.search, question.text, sources, is_all=not question.scope.documents)
    passages = app.library.passages.get(sorted(found, key=lambda id_: -getattr(found[id_], measure))[:FIRST])
    return [Quote.of(sources[passage.document], passage) for passage in passages.values()]


WAYS = {
    "keyword": lambda app, question: alone(app, question, "keyword"),
    "vector": lambda app, question: alone(app, question, "vector"),
    "full": lambda app, question: [Quote.of(hit.source, hit.passage) for hit in app.search(question, FIRST).hits],
}


def score(folder, ways, encoder):
    with closing(Citelight()) as app:
        app.use_model(encoder)
        collection = app.library.collections.find(folder.name) or app.library.collections.create(folder.name)
        app.contents.add(collection, [folder / "documents"])
        list(app.index(collection))
        cases = [case for case in read_cases(folder / "questions.jsonl") if case.evidence]
        for way in ways:
            found = []
            for case in cases:
                question = case.asked_of(collection)
                found.append(any(place.is_in(quote) for quote in WAYS[way](app, question) for place in case.evidence))
            yield f"{way} {statistics.fmean(found):.3f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    parser.add_argument("--encoder", default="english")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for folder in options.sets:
            os.environ["CITELIGHT_HOME"] = str((options.home or Path(scratch)) / folder.name)
            print(folder.name, *score(folder, options.ways, options.encoder), sep="  ", flush=True)


if __name__ == "__main__":
    main()
