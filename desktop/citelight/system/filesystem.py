"""Where Windows and macOS treat the user's files differently from Linux."""

import os
import sys
from io import BufferedReader
from pathlib import Path


def allow_long_paths() -> None:
    """Let this process use paths of more than 260 characters on Windows.

    Otherwise Windows says that such a file is not there, unless an administrator has changed a setting. This sets the
    flag that the setting would, for this process alone, as every program written in Go does.
    """
    if sys.platform == "win32":
        import ctypes

        block = ctypes.WinDLL("ntdll").RtlGetCurrentPeb
        block.restype = ctypes.POINTER(ctypes.c_ubyte)
        flags, long_path_aware = 3, 0x80
        block()[flags] |= long_path_aware


def resolved(path: Path) -> Path:
    """Return the path absolute, without links and in the disk's letter case, so that one file has one path."""
    path = path.expanduser().resolve()
    if sys.platform == "darwin":  # where Python keeps the case that was typed, and the C library does not
        import ctypes

        realpath = ctypes.CDLL(None).realpath
        realpath.restype = ctypes.c_char_p
        room = ctypes.create_string_buffer(4096)
        path = Path(os.fsdecode(realpath(bytes(path), room) or bytes(path)))
    return path


def open_shared(path: Path) -> BufferedReader:
    """Open a file for reading without locking it.

    On Windows, a file that is opened in the usual way cannot be saved from Word, moved or deleted.
    """
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        create = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
        create.restype = ctypes.c_ssize_t
        read, share_everything, existing = ctypes.c_uint32(0x80000000), 7, 3
        if (handle := create(str(path), read, share_everything, None, existing, 0, None)) == -1:
            code = ctypes.get_last_error()
            raise OSError(0, ctypes.FormatError(code), str(path), code)
        return os.fdopen(msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT), "rb")
    return path.open("rb")
