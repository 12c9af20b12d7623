"""Convert `tiny` to each weight format, and measure how fast each reads and writes.

    python tests/benchmarks/weights.py FOLDER

FOLDER holds SmolLM2-360M-Instruct as it is published. The files stay there, to be scored with `citelight eval --model`.
"""

import sys
import time
from pathlib import Path

from citelight.models.convert import convert
from citelight.models.llama import Llama, placed
from citelight.planning.prompt import OPENING

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for name in ("Q8_0", "Q4_0"):
        if not (path := folder / f"{name}.gguf").exists():
            convert(folder, name).rename(path)
        model = Llama(path, placed(path, False))
        started = time.perf_counter()
        reading = sum(model.warm_up(OPENING)) / (time.perf_counter() - started)
        started = time.perf_counter()
        tokens = model.tokens(OPENING)
        for _ in range(30):
            tokens.append(tokens[-5])
            list(model.read(tokens))
        print(f"{name}: reads {reading:.0f} tokens a second, writes {30 / (time.perf_counter() - started):.0f}")
