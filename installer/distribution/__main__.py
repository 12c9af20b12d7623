"""Build this system's packages. installer/package.py runs this in the project's environment."""

import argparse
import importlib
import sys

from bootstrap.environment import say
from citelight.models.catalogue import CHAT
from citelight.system.errors import CitelightError
from distribution.frozen import app, llama, models
from distribution.project import DIST, require

_MOST_MEGABYTES = 600


def main() -> None:
    parser = argparse.ArgumentParser(prog="package.py", description="Build this system's packages into dist/.")
    parser.add_argument("--chat-model", choices=CHAT, help="bundle it, for computers that never go online")
    chat = CHAT.get(parser.parse_args().chat_model)
    folder = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
    system = importlib.import_module(f"distribution.{folder}.package")
    require(*system.TOOLS)
    models.stage(chat)
    llama.build()
    DIST.mkdir(exist_ok=True)
    for package in system.build(app.freeze(), chat):
        megabytes = package.stat().st_size // 10**6
        say(f"{package}: {megabytes} MB")
        if megabytes > _MOST_MEGABYTES and not chat:
            sys.exit(f"That is over {_MOST_MEGABYTES} MB. See what has come into the frozen app.")


if __name__ == "__main__":
    try:
        main()
    except CitelightError as error:
        sys.exit(str(error))
