"""What a part is asked to do, and how it answers. Uses the standard library only, as the peer has no Citelight."""

import json
from pathlib import Path
from types import SimpleNamespace


def run(measure):
    task = SimpleNamespace(**json.loads(Path("task.json").read_text()))
    task.documents = Path(task.documents)
    Path(task.result).write_text(json.dumps(dict(measure(task)), indent=1))
