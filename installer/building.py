"""The steps of package.py, which runs this in the project's environment."""

import argparse
import importlib
import sys

from citelight.models.catalogue import CHAT
from citelight.system.errors import CitelightError
from environment import say
from frozen import app, llama, models
from project import DIST, require

_MOST_MEGABYTES = 600


def main() -> None:
    parser = argparse.ArgumentParser(prog="package.py", description="Build this system's packages into dist/.")
    parser.add_argument("--chat-model", choices=CHAT, help="bundle it, for computers that never go online")
    chat = CHAT.get(parser.parse_args().chat_model)
    system = importlib.import_module({"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux") + ".package")
    require(*system.TOOLS)
    models.stage(chat)
    llama.build()
    DIST.mkdir(exist_ok=True)
    for package in system.build(app.freeze(), chat):
        say(f"{package}: {(megabytes := package.stat().st_size // 10**6)} MB")
        if megabytes > _MOST_MEGABYTES and not chat:
            sys.exit(f"That is over {_MOST_MEGABYTES} MB. See what has come into the frozen app.")


if __name__ == "__main__":
    try:
        main()
    except CitelightError as error:
        sys.exit(str(error))
