"""Refuse an x86 processor without SSE4.2, before NumPy or Qt dies on it of an illegal instruction."""

import ctypes
import shutil
import subprocess
import sys
from pathlib import Path

_TOO_OLD = (
    "This computer's processor is too old for Citelight. It needs one with SSE4.2, as nearly all have had since 2011."
)
_DIALOGS = (("zenity", "--error", "--text"), ("kdialog", "--error"), ("xmessage", "-center"))


def refuse_if_too_old(*, in_a_window: bool) -> None:
    # Each of ggml's libraries can be asked, on any processor, whether it would run there.
    variant = next(Path(vars(sys)["_MEIPASS"], "llama_cpp", "lib").glob("*ggml-cpu-sse42.*"), None)
    if not variant or ctypes.CDLL(str(variant)).ggml_backend_score():
        return
    if in_a_window:
        if sys.platform == "win32":
            error_icon = 0x10
            ctypes.windll.user32.MessageBoxW(None, _TOO_OLD, "Citelight", error_icon)
        elif dialog := next((dialog for dialog in _DIALOGS if shutil.which(dialog[0])), None):
            subprocess.call([*dialog, _TOO_OLD])
    sys.exit(f"citelight: {_TOO_OLD}")
