"""Whole-document questions: how many ordinary ones leave their route, and what a summary covers and costs.

python tests/benchmarks/whole.py routes SET...
python tests/benchmarks/whole.py summary REPORT.pdf QUESTION...
"""

import argparse
import json
import os
import statistics
import tempfile
import threading
from contextlib import closing
from pathlib import Path

from citelight.app.facade import Citelight
from citelight.domain.question import Question, Scope
from citelight.domain.request import Lookup, Summarise
from citelight.planning.planner import plan
from citelight.tasks.job import Job


def added(app, path, *, with_vectors):
    collection = app.library.collections.create(str(path)[-90:])
    app.contents.add(collection, [path])
    with closing(app.index(collection)) as steps:
        next((step for step in steps if not with_vectors and step.stage == "embedding"), None)
    return collection


def routes(app, folders):
    for folder in map(Path, folders):
        collection, left = added(app, folder / "documents", with_vectors=False), 0
        cases = list(map(json.loads, (folder / "questions.jsonl").read_text("utf-8").splitlines()))
        for case in cases:
            scope = Scope((collection,), tuple(filter(None, [case.get("only")])))
            question = Question(case["question"], scope, tuple(case.get("history", ())))
            job = Job(app.library, app.models.search, app.models.chat(None), question, threading.Event())
            if not isinstance(plan(job), Lookup):
                left += 1
                print(f"  {question.text}")
        print(f"{folder.name}: {left} of {len(cases)} left the ordinary route")


def summary(app, arguments):
    scope = Scope((added(app, Path(arguments[0]), with_vectors=True),))
    app.warm_up(scope.collections)
    ordinary = [list(app.ask(Question(text, scope)))[-1] for text in arguments[1:]]
    *_, answer = app.ask(Question("Summarise this", scope), Summarise())
    usual = statistics.median(one.seconds.total for one in ordinary if one.origin == "model")
    (source,) = app.library.documents.sources(scope.collections[0])
    fifths = {(quote.page - 1) * 5 // source.pages for quote in answer.citations}
    print(answer.text)
    print(f"It cites {len(fifths)} fifths of {source.pages} pages, in {answer.seconds.total:.1f} s:", end=" ")
    print(f"{answer.seconds.total / usual:.1f} times an ordinary answer")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=["routes", "summary"])
    parser.add_argument("arguments", nargs="+")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as os.environ["CITELIGHT_HOME"], closing(Citelight()) as opened:
        {"routes": routes, "summary": summary}[options.measure](opened, options.arguments)
