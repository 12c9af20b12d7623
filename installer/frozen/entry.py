"""Where the frozen program starts, and each of its child processes too."""

import multiprocessing
import os
import sys


def _give_streams() -> None:
    """Started by a double click on Windows, it has none."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r" if name == "stdin" else "w", encoding="utf-8"))  # noqa: PTH123, SIM115


def _keep_our_libraries_to_ourselves() -> None:
    """A PDF viewer that inherited these would load our Qt and our OpenSSL in place of its own."""
    for name in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if theirs := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
            os.environ["LD_LIBRARY_PATH"] = theirs
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so that our own children set it again


if __name__ == "__main__":
    _give_streams()
    _keep_our_libraries_to_ourselves()
    multiprocessing.freeze_support()

    from citelight.cli import main
    from frozen.old_processor import refuse_if_too_old

    refuse_if_too_old()
    sys.exit(main())
