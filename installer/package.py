"""Set up if needed, then build this system's packages into dist/."""

import subprocess
import sys

import environment

if __name__ == "__main__":
    environment.ensure(for_tests=True)
    builder = environment.ROOT / "installer" / "building.py"
    sys.exit(subprocess.call([environment.program("python"), builder, *sys.argv[1:]]))
