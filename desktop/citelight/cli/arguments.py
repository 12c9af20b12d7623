"""Define the commands and their options."""

import argparse
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import NoReturn

COMMANDS = {
    "add": "Create the collection if needed, and read files or folders into it",
    "sync": "Bring linked files and folders up to date now",
    "list": "Show the collections, or the files of one",
    "remove": "Forget some paths, or a whole collection; the originals are never touched",
    "relink": "Tell a collection where one of its folders has moved to",
    "read": "Print a file's text as Citelight sees it",
    "search": "Show the passages that match a question, best first",
    "ask": "Answer a question, with citations",
    "check": "Check each sentence of a text against the documents",
    "eval": "Score your own test questions",
    "models": "List, download and choose models",
}
ROUTES = ("search", "collection", "summary", "each", "table", "compare")


def is_command(words: Sequence[str]) -> bool:
    """Return whether the words are a command, and not paths for the window to open."""
    return bool(words) and (words[0] in COMMANDS or words[0].startswith("-"))


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"citelight: {message}. See: {self.prog} --help\n")


def _count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 100):
        raise argparse.ArgumentTypeError("must be a number from 1 to 100")
    return int(text)


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError("must be a date such as 2025-03-31") from None


def parser() -> argparse.ArgumentParser:
    top = _Parser(
        prog="citelight",
        description="Private, offline questions about your own documents.",
        epilog="With no command, `citelight [PATH...]` opens the window and adds the paths.",
    )
    choices = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    commands = {name: choices.add_parser(name, help=text, description=text) for name, text in COMMANDS.items()}
    for name in ("add", "remove", "relink", "search", "ask", "check", "eval"):
        commands[name].add_argument("collection")
    for name in ("sync", "list"):
        commands[name].add_argument("collection", nargs="?")
    commands["add"].add_argument("paths", nargs="+", type=Path, metavar="path")
    commands["remove"].add_argument("paths", nargs="*", type=Path, metavar="path")
    commands["remove"].add_argument("--chats", action="store_true", help="also delete the chats that quote them")
    commands["relink"].add_argument("old", type=Path)
    commands["relink"].add_argument("new", type=Path)
    commands["read"].add_argument("file", type=Path)
    for name in ("add", "sync"):
        commands[name].add_argument("--pictures", action="store_true", help="read pictures, however many there are")
    for name in ("add", "sync", "read"):
        commands[name].add_argument("--password-stdin", action="store_true", help="take a PDF's password from input")
    commands["eval"].add_argument(
        "questions", nargs="?", type=Path, help="a JSON lines file; without it, the answers marked in the window"
    )
    for name, given in (("search", "question"), ("ask", "question"), ("check", "text")):
        command = commands[name]
        command.add_argument("text", metavar=given, help="or - to read JSON lines from standard input")
        command.add_argument(
            "--only", action="append", default=[], metavar="DOCUMENT", help="a file's or a folder's name or path"
        )
        command.add_argument("--type", action="append", default=[], help="only files of this type, such as pdf")
        command.add_argument("--since", type=_day, metavar="DATE", help="only files changed on or after it")
        command.add_argument("--until", type=_day, metavar="DATE", help="only files changed on or before it")
        command.add_argument("--also", action="append", default=[], metavar="COLLECTION", help="look there too")
    commands["ask"].add_argument("--route", choices=ROUTES, help="how to answer; with each, a line is a column")
    commands["ask"].add_argument("--thorough", action="store_true", help="read everything for a summary")
    commands["ask"].add_argument("--export", type=Path, metavar="FILE", help="save the table as a new .csv or .xlsx")
    commands["check"].add_argument("--question", default="", help="what the text answers")
    commands["search"].add_argument("--limit", type=_count, default=8, metavar="N")
    for name in ("ask", "check", "eval"):
        commands[name].add_argument("--model", metavar="NAME_OR_PATH")
    for name in ("list", "search", "ask", "check", "eval"):
        commands[name].add_argument("--json", action="store_true", help="print JSON, one value a line")
    models = commands["models"].add_subparsers(dest="action", required=True, metavar="ACTION")
    models.add_parser("list", help="Show the models").add_argument("--json", action="store_true")
    models.add_parser("get", help="Download a model, and the search models if they are missing").add_argument("name")
    models.add_parser("use", help="Choose a model, or your own GGUF file").add_argument("name", metavar="name_or_path")
    return top
