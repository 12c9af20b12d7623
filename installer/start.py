"""Set up if needed, then open Citelight, or pass the arguments to its command line."""

import os
import subprocess
import sys

from bootstrap import environment

if __name__ == "__main__":
    environment.ensure(for_tests=False)
    command = [str(environment.program("citelight")), *sys.argv[1:]]
    if os.name == "nt":
        sys.exit(subprocess.call(command))  # exec there would return to the prompt at once
    os.execv(command[0], command)
