"""The command line. Its names and JSON fields are fixed, because scripts depend on them.

Child processes import this module too, so it imports nothing heavy until a command needs it.
"""

import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from citelight.cli.arguments import is_command, parser
from citelight.system.errors import CitelightError


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        if is_command(words):
            options = parser().parse_args(words)
            from citelight.cli.commands import run

            run(options)
            sys.stdout.flush()
            return 0
        return _open_window([Path(word) for word in words])
    except CitelightError as error:
        print(f"citelight: {error}", file=sys.stderr)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again on exit
        return 0
    except OSError as error:
        print(
            f"citelight: {error.strerror}: {error.filename}" if error.filename else f"citelight: {error}",
            file=sys.stderr,
        )
    except KeyboardInterrupt:
        return 130
    return 1


def _open_window(paths: list[Path]) -> int:
    if missing := [path for path in paths if not path.exists()]:
        raise CitelightError(f"“{missing[0]}” is neither a command nor a file. See: citelight --help")
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise CitelightError("There is no screen to open the window on. See: citelight --help")
    from citelight.ui import language

    language.follow_system()
    from citelight.ui.launch import run

    return run(paths)
