"""Kill Citelight at random moments. It stops at the first kill that costs a finished document or a chat.

python tests/benchmarks/kills.py
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from killing import survive

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--longest", type=float, default=5, help="seconds before a kill")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CITELIGHT_HOME"] = str(Path(scratch, "library"))
        stages = survive(Path(scratch, "documents").resolve(), options.kills, options.seed, options.longest)
    print(f"Nothing was lost in {options.kills} kills, which came after: {dict(stages)}")
