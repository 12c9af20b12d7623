"""A second launch hands its files to the window that is open, through a socket or pipe that only this user may use."""

import ctypes
import hashlib
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtNetwork import QLocalServer, QLocalSocket

_WAIT_MILLISECONDS = 5000


def _name(home: Path) -> str:
    """Name the socket. Where it fits, it is in the private folder, so that no other user can pose as the window."""
    inside = home / "window.socket"
    if os.name == "posix" and len(bytes(inside)) < 90:  # a socket's path can have about 100 bytes
        return str(inside)
    return f"citelight-{hashlib.sha256(bytes(home)).hexdigest()[:24]}"


def send(home: Path, paths: list[Path]) -> bool:
    """Send paths to the window that is open, and return whether one took them."""
    socket = QLocalSocket()
    socket.connectToServer(_name(home))
    if not socket.waitForConnected(_WAIT_MILLISECONDS):
        return False
    if sys.platform == "win32":  # or the window could only blink in the taskbar
        ctypes.windll.user32.AllowSetForegroundWindow(-1)
    socket.write(json.dumps([str(path.absolute()) for path in paths]).encode() + b"\n")
    return socket.waitForReadyRead(_WAIT_MILLISECONDS)


class Listener(QObject):
    def __init__(self, parent: QObject, home: Path, take: Callable[[list[Path]], object]) -> None:
        super().__init__(parent)
        self._take = take
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._accept)
        QLocalServer.removeServer(_name(home))  # left by a crash: this process holds the library's lock
        self._server.listen(_name(home))

    def close(self) -> None:
        self._server.close()

    def _accept(self) -> None:
        socket = self._server.nextPendingConnection()
        socket.disconnected.connect(socket.deleteLater)
        socket.readyRead.connect(lambda: self._read(socket))
        self._read(socket)

    def _read(self, socket: QLocalSocket) -> None:
        if socket.canReadLine():
            self._take([Path(path) for path in json.loads(bytes(socket.readLine().data()))])
            socket.write(b"\n")
            socket.flush()
