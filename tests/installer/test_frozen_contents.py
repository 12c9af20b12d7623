"""The frozen app is told of everything that PyInstaller cannot find by following imports."""

from pathlib import Path

import citelight
from citelight.storage.database import MIGRATIONS
from distribution.frozen import contents

PACKAGE = Path(citelight.__file__).parent


def test_every_module_is_collected_but_those_that_need_torch():
    files = (path.relative_to(PACKAGE.parent).with_suffix("") for path in PACKAGE.rglob("*.py"))
    modules = {".".join(file.parts).removesuffix(".__init__") for file in files}
    excluded = {name for name in contents.EXCLUDED if name.startswith("citelight.")}
    collected = set(contents.hidden_imports())
    assert modules - collected == excluded
    assert "sqlglot.dialects.sqlite" in collected


def test_the_migrations_go_where_the_database_looks_for_them():
    folders = {Path(source): Path(folder) for source, folder in contents.data()}
    wanted = MIGRATIONS.relative_to(PACKAGE.parent)
    assert {folders[script] for script in MIGRATIONS.glob("*.sql")} == {wanted}
