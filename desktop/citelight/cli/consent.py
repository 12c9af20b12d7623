"""Ask for what reading has to wait for: a password, or permission to read many pictures."""

import functools
import getpass
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from citelight.app.facade import Citelight
from citelight.cli.output import say
from citelight.domain.files import File
from citelight.system.errors import UnreadableError
from citelight.system.paths import printable


def ask_to_read_more(app: Citelight, files: Sequence[File], options: Namespace) -> bool:
    """Ask about the held pictures and the locked files among these, and return whether there is more to read now."""
    held = [file for file in files if file.is_held]
    is_more = False
    if held and (options.pictures or _agrees(f"Look for text in {len(held)} pictures? [y/N]")):
        app.contents.read_again(held)
        is_more = True
    for file in {file.digest: file for file in files if file.is_locked}.values():
        notice = "Its text will be kept in the library, without a password. The password is not stored."
        if password := piped_password(options) or typed_password(file.path, notice):
            try:
                app.contents.unlock(file.collection, file.path, password)
                is_more = True
            except UnreadableError as error:
                say(f"{printable(file.location)}: {error}", aside=True)
    return is_more


def piped_password(options: Namespace) -> str:
    return _first_line() if options.password_stdin else ""


def typed_password(path: Path, notice: str = "") -> str:
    if not _is_attended():
        return ""
    say(f"{printable(path.name)} needs a password. {notice}", aside=True)
    try:
        return getpass.getpass("Password, or Enter to skip it: ")
    except EOFError:
        return ""


@functools.cache
def _first_line() -> str:
    return sys.stdin.readline().rstrip("\r\n")


def _is_attended() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def _agrees(question: str) -> bool:
    if not _is_attended():
        return False
    say(question, aside=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
