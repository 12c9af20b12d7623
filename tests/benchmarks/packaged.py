"""The packaged program's model against this environment's native build: PROGRAM [--rounds N].

Both answer the same questions about the Samples with `tiny`, in turn, on the processor.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from citelight.app.samples import QUESTIONS


def speeds(command):
    """Prompt tokens read a second, and characters written a second."""
    lines = "".join(json.dumps({"question": question}) + "\n" for question in QUESTIONS * 2)
    asking = [*command, "ask", "Samples", "-", "--json", "--model", "tiny"]
    said = subprocess.run(asking, input=lines, stdout=subprocess.PIPE, text=True, check=True).stdout
    answers = [json.loads(line) for line in said.splitlines()]
    evidence, first, total = (sum(a["seconds"][key] for a in answers) for key in ("evidence", "first_token", "total"))
    read, written = sum(a["prompt_tokens"] for a in answers), sum(len(a["answer"]) for a in answers)
    return read / (first - evidence), written / (total - first)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    native = [sys.executable, "-m", "citelight"]
    with tempfile.TemporaryDirectory() as home:
        os.environ["CITELIGHT_HOME"] = home
        Path(home, "settings.json").write_text('{"use_gpu": false}')
        subprocess.run([*native, "sync"], check=True)
        rounds = [(speeds([options.program]), speeds(native)) for _ in range(options.rounds)]
    for number, name in enumerate(("Reading the prompt", "Writing")):
        ratios = [packaged[number] / own[number] for packaged, own in rounds]
        print(f"{name}: {statistics.median(ratios):.2f} of native speed (from {min(ratios):.2f} to {max(ratios):.2f})")
