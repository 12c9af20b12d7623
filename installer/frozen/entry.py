"""Where the frozen program starts, and each of its child processes too."""

import importlib
import multiprocessing
import os
import sys

QT_HOOK = "pyi_rth_pyside6"


def _give_streams() -> None:
    """Started by a double click on Windows, it has none."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r" if name == "stdin" else "w", encoding="utf-8"))  # noqa: PTH123, SIM115


def _keep_our_libraries_to_ourselves() -> None:
    """A PDF viewer that inherited this path would load our Qt and our OpenSSL in place of its own."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if theirs := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
            os.environ["LD_LIBRARY_PATH"] = theirs
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so that our own children set it again


def _set_up_qt() -> None:
    """PyInstaller would do this first, in every process. It also leaves variables that would mislead a viewer."""
    importlib.import_module(QT_HOOK)
    for name in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)


if __name__ == "__main__":
    _give_streams()
    _keep_our_libraries_to_ourselves()
    multiprocessing.freeze_support()

    from citelight.cli import main
    from citelight.cli.arguments import is_command
    from frozen.old_processor import refuse_if_too_old

    is_window = not is_command(sys.argv[1:])
    refuse_if_too_old(in_a_window=is_window)
    if is_window:
        _set_up_qt()
    sys.exit(main())
