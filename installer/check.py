"""Set up if needed, then run every check. Arguments go to pytest, which then runs alone."""

import subprocess
import sys

from bootstrap import environment

CHECKS = [
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    *(
        ["mypy", "--platform", system, "--cache-dir", f".mypy_cache/{system}"]
        for system in ("linux", "win32", "darwin")
    ),
    ["lint-imports"],
    ["pytest"],
]

if __name__ == "__main__":
    environment.ensure(for_tests=True)
    pytest_arguments = sys.argv[1:]
    commands = [["pytest", *pytest_arguments]] if pytest_arguments else CHECKS
    failed = []
    for name, *arguments in commands:
        environment.say(f"\n== {' '.join([name, *arguments])}")
        if subprocess.call([environment.program(name), *arguments], cwd=environment.ROOT):
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
