"""A virtual X screen, with a keyboard and a mouse, for programs that run outside the tests' own process."""

import os
import subprocess
import time

from PIL import ImageGrab

from distribution.project import BUILD
from making import until

PICTURES = BUILD / "screenshots"


class Screen:
    def __init__(self):
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x840x24", "-nolisten", "tcp", "-noreset"]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.name = f":{self._server.stdout.readline().strip()}"

    def close(self):
        self._server.terminate()
        self._server.communicate()

    def do(self, *words):
        done = subprocess.run(
            ["xdotool", *map(str, words)], env=os.environ | {"DISPLAY": self.name}, capture_output=True
        )
        return done.stdout.decode().split()

    def windows(self, title):
        return self.do("search", "--onlyvisible", "--name", title)

    def focus(self, title):
        """The newest window of that title, once there is one."""
        until(lambda: self.windows(title))
        self.do("windowfocus", "--sync", window := self.windows(title)[-1])
        return window

    def picture(self):
        return ImageGrab.grab(xdisplay=self.name)

    def save_when_still(self, name):
        """Into build/screenshots. Returns the picture."""
        pictures = [self.picture()]
        while len(pictures) < 3 or pictures[-1] != pictures[-3]:  # a caret blinks once a second
            time.sleep(0.5)
            pictures = [*pictures[-2:], self.picture()]
        PICTURES.mkdir(parents=True, exist_ok=True)
        pictures[-1].save(PICTURES / f"{name}.png")
        return pictures[-1]
