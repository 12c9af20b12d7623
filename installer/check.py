"""Set up if needed, then run every check. Arguments go to pytest, which then runs alone."""

import subprocess
import sys

import environment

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
    failed = []
    for name, *arguments in [["pytest", *sys.argv[1:]]] if sys.argv[1:] else CHECKS:
        environment.say(f"\n== {' '.join([name, *arguments])}")
        if subprocess.call([environment.program(name), *arguments], cwd=environment.ROOT):
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
