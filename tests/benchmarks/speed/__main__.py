"""Measure Citelight beside the usual pipeline and LlamaIndex, on the same documents, models and processor, in one run.

    python tests/benchmarks/speed SET

A set is a folder with documents/ and questions.jsonl. It needs `citelight models get tiny`, and takes about
an hour on two cores. Each part runs in a process of its own; --keep saves their results and libraries, so
that while tuning, --parts can run some again.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import report
from citelight.models import catalogue
from citelight.system import paths
from citelight.system.processor import cores

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
PARTS = {"stock": "rivals", "peer": "rivals", "citelight": "product", "window": "window", "scale": "scale"}


def peer_python():
    """LlamaIndex in an environment of its own, with the same torch and llama.cpp."""
    folder = ROOT / ".cache" / "peer"
    python = folder / "Scripts" / "python.exe" if os.name == "nt" else folder / "bin" / "python"
    if not (folder / "ready").exists():
        venv.create(folder, with_pip=True, clear=True)
        pins = (ROOT / "installer" / "constraints.txt").read_text("utf-8").splitlines()
        same = [pin for pin in pins if pin.startswith(("torch==", "llama-cpp-python=="))]
        pip = [python, "-m", "pip", "install", "--quiet", "--no-compile"]
        cpu = ["--extra-index-url", "https://download.pytorch.org/whl/cpu", "--retries", "1"]
        subprocess.run([*pip, "--no-deps", *cpu, *same], check=True)
        subprocess.run([*pip, *same, "--requirement", HERE / "peer.txt"], check=True)
        (folder / "ready").touch()
    return python


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("set", type=Path)
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=list(PARTS))
    parser.add_argument("--model", default="tiny")
    parser.add_argument("--questions", type=int, help="ask only this many, evenly spread")
    parser.add_argument("--pages", type=int, default=100_000, help="of the larger generated library")
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    lines = (options.set / "questions.jsonl").read_text("utf-8").splitlines()
    count = min(options.questions or len(lines), len(lines))
    task = {
        "documents": str((options.set / "documents").resolve()),
        "questions": [json.loads(lines[i * len(lines) // count])["question"] for i in range(count)],
        "model": str(catalogue.chat_file(paths.models(), options.model)),
        "encoder": str(catalogue.ENCODERS["english"].path(paths.models()) / catalogue.ORIGINAL),
        "cores": cores(),
        "pages": options.pages,
    }
    with tempfile.TemporaryDirectory() as scratch:
        kept = options.keep or Path(scratch)
        kept.mkdir(exist_ok=True)
        for part in options.parts:
            print(f"Running {part}", file=sys.stderr, flush=True)
            shutil.rmtree(work := kept.resolve() / part, ignore_errors=True)
            work.mkdir()
            result = kept.resolve() / f"{part}.json"
            (work / "task.json").write_text(json.dumps(task | {"part": part, "result": str(result)}))
            python = peer_python() if part == "peer" else sys.executable
            environment = os.environ | {"CITELIGHT_HOME": str(work / "home"), "ANONYMIZED_TELEMETRY": "False"}
            subprocess.run([python, HERE / f"{PARTS[part]}.py"], cwd=work, env=environment, check=True)
        print(report.table({path.stem: json.loads(path.read_text()) for path in kept.glob("*.json")}))


if __name__ == "__main__":
    main()
