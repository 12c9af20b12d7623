"""Whatever happens to a folder, its index ends up as one built from scratch would be."""

import itertools
import os
import shutil
from contextlib import closing

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from citelight.indexing.walk import Focus
from making import Shelf, assert_consistent, contents, filler

NAMES = st.sampled_from(["a.txt", "b.txt", "a.md", "c.xyz", "d.pdf", ".hidden.txt", "x/a.txt", "x/y/e.md", "z/b.txt"])
FOLDERS = st.sampled_from(["x", "x/y", "z", ".z"])
TEXTS = st.sampled_from(
    ["", "# Keys\n\nUnder the *pot*.", "The cellar floods.", "\n\n".join(filler(30)), "\n\n".join(filler(31))]
)


@pytest.mark.parametrize("told_where", [False, True])
def test_the_index_equals_one_built_from_scratch(shared_app, tmp_path, told_where):
    """With `told_where`, only the touched paths are looked at, as when a folder is watched."""
    app, numbers = shared_app, itertools.count(1)

    class Folder(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.shelf = Shelf(app, tmp_path / str(next(numbers))).put({"a.txt": "First.", "x/a.txt": "Second."})
            self.touched = set()

        def path(self, name):
            self.touched.add(str(path := self.shelf.folder / name))
            path.parent.mkdir(parents=True, exist_ok=True)
            return path

        def pick(self, number):
            files = sorted(path for path in self.shelf.folder.rglob("*") if path.is_file())
            return self.path(files[number % len(files)]) if files else None

        @rule(name=NAMES, text=TEXTS, by_rename=st.booleans())
        def save(self, name, text, by_rename):
            draft = self.path("~WRD0001.tmp" if by_rename else name)
            draft.write_text(text)
            os.utime(draft, (0, next(numbers)))
            draft.replace(self.path(name))

        @rule(number=st.integers(0, 9), name=NAMES, keep=st.booleans())
        def move_or_copy(self, number, name, keep):
            if (path := self.pick(number)) and path != self.path(name):
                (shutil.copy2 if keep else os.replace)(path, self.path(name))

        @rule(number=st.integers(0, 9))
        def delete(self, number):
            if path := self.pick(number):
                path.unlink()

        @rule(old=FOLDERS, new=FOLDERS)
        def move_or_delete_a_folder(self, old, new):
            if self.path(old).exists():
                if self.path(new).exists() or new.startswith(old):
                    shutil.rmtree(self.path(old))
                else:
                    self.path(old).rename(self.path(new))

        @rule()
        def unplug_for_a_while(self):
            away = self.shelf.folder.rename(tmp_path / "away")
            app.contents.sync(self.shelf.id)
            away.rename(self.path("."))

        @rule(steps=st.sampled_from([0, 1, 99]))
        def catch_up(self, steps):
            app.contents.sync(self.shelf.id, Focus(self.touched) if told_where else None)
            self.touched = set()
            with closing(app.index(self.shelf.id)) as work:
                list(itertools.islice(work, steps))

        def teardown(self):
            self.catch_up(None)
            assert_consistent(app.library, self.shelf.id)
            fresh = Shelf(app, self.shelf.folder).put()
            assert contents(app.library, self.shelf.id) == contents(app.library, fresh.id)
            for shelf in (self.shelf, fresh):
                app.contents.delete_collection(shelf.id)

    run_state_machine_as_test(
        Folder, settings=settings(max_examples=4, stateful_step_count=25, phases=[Phase.generate])
    )
