"""One library, grown to a tenth of its size and then to the whole.

The text is generated: the set's own sentences, shuffled into pages. So are the passages' vectors, since the encoder
would take hours; its time is measured on a sample at each size, and added. Everything else is real, without a window.
"""

import random
import statistics
import time
from contextlib import closing
from pathlib import Path

import memory
from task import run

_PAGE = 2700
_PAGES_A_FILE = 100


def sentences_of(documents):
    from citelight.readers import formats
    from citelight.text.sentences import sentence_spans

    blocks = [block for path in sorted(documents.iterdir()) for block in formats.read(path).blocks]
    return [b.text[start:end] for b in blocks if b.kind == "paragraph" for start, end in sentence_spans(b.text, "en")]


def write(folder, number, names, sentences):
    """The first files take the set's names, so that its questions name documents here too."""
    rng = random.Random(number)
    name = names[number] if number < len(names) else f"{rng.choice(sentences).split()[0][:20]} {2000 + number % 25}"
    paragraphs, length = [], 0
    while length < _PAGE * _PAGES_A_FILE:
        paragraphs.append(" ".join(rng.choices(sentences, k=4)))
        length += len(paragraphs[-1])
    (folder / str(number)).mkdir(parents=True)
    name = "".join(character for character in name if character.isalnum() or character in " _")
    (folder / str(number) / f"{name}.txt").write_text("\n\n".join(paragraphs), "utf-8")


def generated_vectors():
    import numpy as np

    rng = np.random.default_rng(0)
    topics = rng.standard_normal((300, 384), np.float32)

    def embed(texts, _cores):
        vectors = rng.choice(topics, len(texts)) + rng.standard_normal((len(texts), 384), np.float32)
        return list(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    return embed


def measure(task):
    from citelight.app.facade import Citelight
    from citelight.domain.question import Question, Scope

    sentences, names = sentences_of(task.documents), [path.stem for path in sorted(task.documents.iterdir())]
    folder = Path("documents").resolve()
    written, indexing, embed = 0, 0, generated_vectors()
    for size, files in (("small", task.pages // _PAGES_A_FILE // 10), ("large", task.pages // _PAGES_A_FILE)):
        for number in range(written, files):
            write(folder, number, names, sentences)
        written = files
        with closing(Citelight()) as app, memory.watched() as sizes:
            app.use_gpu(False)
            library, models = app.library, app.models.search
            collection = library.collections.find("Set") or library.collections.create("Set")
            app.warm_up([collection], chat=False)
            models.embed_passages = embed
            started = time.perf_counter()
            app.contents.add(collection, [folder])
            list(app.index(collection))
            indexing += time.perf_counter() - started
            del models.embed_passages

            sample = [p.in_context for p in library.passages.of(library.documents.sources(collection)[-1].document)]
            started = time.perf_counter()
            models.embed_passages(sample, task.cores)
            encoding = (time.perf_counter() - started) / len(sample) * library.passages.count()

            app.warm_up([collection], chat=False)
            searches = []
            for question in task.questions:
                started = time.perf_counter()
                app.search(Question(question, Scope((collection,))), 4)
                searches.append(time.perf_counter() - started)
            yield (
                size,
                {
                    "pages": files * _PAGES_A_FILE,
                    "passages": library.passages.count(),
                    "indexing": indexing,
                    "encoding": encoding,
                    "search": statistics.fmean(searches),
                    "memory": max(size.resident for size in sizes),
                },
            )


if __name__ == "__main__":
    run(measure)
