"""Start the frozen program. Each of its child processes starts here too."""

import importlib
import multiprocessing
import os
import sys

QT_HOOK = "pyi_rth_pyside6"


def _open_missing_streams() -> None:
    """Open the null device for each missing standard stream. A double click on Windows gives a program none."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r" if name == "stdin" else "w", encoding="utf-8"))  # noqa: PTH123, SIM115


def _restore_library_path() -> None:
    """Put back the user's library path. A PDF viewer that inherited ours would load our Qt and our OpenSSL."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if theirs := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
            os.environ["LD_LIBRARY_PATH"] = theirs
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so that our own children set it again


def _set_up_qt() -> None:
    """Run PyInstaller's Qt hook, and remove the variables that it leaves, which would mislead a PDF viewer.

    PyInstaller would otherwise run the hook first in every process, even one that shows no window.
    """
    importlib.import_module(QT_HOOK)
    for name in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)


if __name__ == "__main__":
    _open_missing_streams()
    _restore_library_path()
    multiprocessing.freeze_support()

    from citelight.cli import main
    from citelight.cli.arguments import is_command
    from distribution.frozen.cpu_check import refuse_if_too_old

    is_window = not is_command(sys.argv[1:])
    refuse_if_too_old(in_a_window=is_window)
    if is_window:
        _set_up_qt()
    sys.exit(main())
