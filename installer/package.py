"""Set up if needed, then build this system's packages into dist/."""

import subprocess
import sys

from bootstrap import environment

if __name__ == "__main__":
    environment.ensure(for_tests=True)
    command = [str(environment.program("python")), "-m", "distribution", *sys.argv[1:]]
    sys.exit(subprocess.call(command, cwd=environment.INSTALLER))
