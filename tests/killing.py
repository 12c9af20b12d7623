"""Kill Citelight at random moments while it works, and check the library after each.

Run as a program, this is the one that is killed. It says on standard output what it has finished.
"""

import itertools
import json
import os
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import psutil


def work(folder, seed):
    """Change the folder, index it, and save chats, for ever."""
    from citelight.app.facade import Citelight

    rng, app = random.Random(seed), Citelight()
    library = app.library
    collection = library.collections.find("Work") or library.collections.create("Work")
    app.contents.add(collection, [folder])
    for round_ in itertools.count():
        with closing(app.index(collection)) as steps:
            for step in itertools.chain(steps, [None]):
                _, turn = library.chats.save(collection, None, "Why?", "{}")
                read = [(f.name, f.stamp, f.document) for f in library.files.of(collection) if f.status == "ready"]
                print(json.dumps({"turn": turn, "read": read, "stage": step.stage if step else "idle"}), flush=True)
        for _ in range(3):
            path = folder / f"{rng.randrange(25)}.txt"
            if path.exists() and rng.random() < 0.3:
                path.unlink()
            else:
                words = [f"Order {rng.randrange(10**6)} came from district {rng.randrange(99)}." for _ in range(60)]
                (draft := folder / "draft.tmp").write_text(" ".join(words))
                draft.replace(path)
        app.contents.sync(collection)
        if round_ % 2 and rng.random() < 0.5:
            app.close()
            library = (app := Citelight()).library


def kill_once(folder, rng, longest):
    """Returns what the killed process had said."""
    command = [sys.executable, __file__, folder, str(rng.random())]
    with (folder.parent / "said").open("w+b") as said:
        with subprocess.Popen(command, stdout=said) as process:
            time.sleep(rng.uniform(0.2, longest))
            assert process.poll() is None
            children = psutil.Process(process.pid).children(recursive=True)
            process.kill()
        for child in children if rng.random() < 0.5 else ():  # as in a power cut; otherwise they must end themselves
            with suppress(psutil.Error):
                child.kill()
        said.seek(0)
        return [json.loads(line) for line in said if line.endswith(b"\n")]


def survive(folder, kills, seed, longest=4.0):
    """Returns how many kills came after each stage. The library is the one in CITELIGHT_HOME."""
    from citelight.app.facade import Citelight
    from citelight.storage.library import Library
    from making import Shelf, assert_consistent, contents

    rng, turns, stages = random.Random(seed), set(), Counter()
    folder.mkdir()
    (folder / "keep.txt").write_text("This one stays.")
    for _ in range(kills):
        said = kill_once(folder, rng, longest)
        stages[said[-1]["stage"] if said else "starting"] += 1
        turns |= {line["turn"] for line in said}
        with closing(Library(Path(os.environ["CITELIGHT_HOME"]), "english", look_only=True)) as library:
            assert library.database.value("PRAGMA integrity_check") == "ok"
            assert turns <= {id_ for (id_,) in library.database.rows("SELECT id FROM turns")}
            files = {file.name: file for file in library.files.of(library.collections.find("Work") or 0)}
            for name, stamp, document in said[-1]["read"] if said else ():
                if (path := folder / name).exists() and path.stat().st_mtime_ns == stamp[1]:
                    assert files[name].document == document
                    assert library.layout.text(document, 0, 10**6) == path.read_text()
    with closing(Citelight()) as app:
        collection = app.library.collections.find("Work") or app.library.collections.create("Work")
        app.contents.add(collection, [folder])
        list(app.index())
        assert app.library.collections.find("Samples")
        assert_consistent(app.library, collection)
        assert contents(app.library, collection) == contents(app.library, Shelf(app, folder).put().id)
    return stages


if __name__ == "__main__":
    work(Path(sys.argv[1]), sys.argv[2])
