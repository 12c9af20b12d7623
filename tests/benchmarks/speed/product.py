"""Citelight without its window. Its indexing clock includes starting its processes and loading its models."""

import shutil
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from task import run


def measure(task):
    # Every child process imports this file again, and must not pay for these.
    from citelight.app.facade import Citelight
    from citelight.domain.answer import Answer
    from citelight.domain.events import Evidence, Token
    from citelight.domain.question import Question, Scope

    folder = shutil.copytree(task.documents, Path("documents").resolve(), copy_function=shutil.copyfile)
    folder.chmod(0o700)
    started = time.perf_counter()
    with closing(Citelight()) as app:
        app.use_gpu(False)
        app.contents.add(collection := app.library.collections.create("Set"), [folder])
        read = [time.perf_counter() for step in app.index(collection) if step.stage == "embedding"]
    yield "indexing", time.perf_counter() - started
    yield "keywords", read[0] - started

    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "citelight", "sync", "Set"], check=True, capture_output=True)
    yield "sync", time.perf_counter() - started

    with closing(Citelight()) as app:
        app.warm_up([collection], task.model)
        quotes, tokens, prompts = [], [], []
        for question in task.questions:
            started, seen = time.perf_counter(), {}
            for event in app.ask(Question(question, Scope((collection,))), model=task.model):
                seen.setdefault(type(event), time.perf_counter() - started)
            assert event.origin != "quotes", event.notice
            # A refusal without the model is quick, and would flatter the figures: the report leaves it out for all.
            was_read = Evidence in seen
            quotes.append(seen[Evidence] if was_read else None)
            tokens.append(seen.get(Token, seen[Answer]) if was_read else None)
            prompts.append(event.prompt_tokens if was_read else None)
        yield from {"first_quote": quotes, "first_token": tokens, "prompt_tokens": prompts}.items()
        yield from changes(app, collection, folder)


def changes(app, collection, folder):
    """Passages embedded for a long text, and then after each change to it."""
    embed = app.models.search.embed_passages
    embedded = []
    app.models.search.embed_passages = lambda texts, cores: embedded.extend(texts) or embed(texts, cores)

    def count():
        embedded.clear()
        app.contents.sync(collection)
        list(app.index(collection))
        return len(embedded)

    longest = max(app.library.documents.sources(collection), key=lambda source: source.passages)
    paragraphs = [block.text for block in app.library.layout.blocks(longest.document) if len(block.text) > 200][:500]
    (path := folder / "long.txt").write_text("\n\n".join(paragraphs), "utf-8")
    yield "embedded_new", count()
    paragraphs[len(paragraphs) // 2] += " This sentence was added later."
    path.write_text("\n\n".join(paragraphs), "utf-8")
    yield "embedded_edit", count()
    shutil.copyfile(path.rename(folder / "renamed.txt"), folder / "copy.txt")
    yield "embedded_rename_and_copy", count()


if __name__ == "__main__":
    run(measure)
