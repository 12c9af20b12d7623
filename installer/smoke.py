"""Install and use the packages in dist/, as their users would. Arguments go to pytest."""

import subprocess
import sys

from bootstrap import environment

if __name__ == "__main__":
    environment.ensure(for_tests=True)
    command = [str(environment.program("pytest")), "tests/packages", *sys.argv[1:]]
    sys.exit(subprocess.call(command, cwd=environment.ROOT))
