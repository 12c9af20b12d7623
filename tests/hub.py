"""A model hub on this computer that can refuse, drop, stall and corrupt."""

import hashlib
import random
from http.server import BaseHTTPRequestHandler

from citelight.models.catalogue import CHAT

WEIGHTS = b"GGUF" + random.Random(0).randbytes(3 * 2**20)


def stall(data):
    return data[: 2**20 + 5]


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        refused = any(CHAT[name].repository in self.path for name in self.server.refused)
        self.send_response(403 if refused else 200)
        self.send_header("ETag", f'"{hashlib.sha256(WEIGHTS).hexdigest()}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("Content-Length", str(len(WEIGHTS)))
        self.end_headers()

    def do_GET(self):
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.starts.append(start)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(WEIGHTS) - start))
        self.end_headers()
        fault = self.server.faults.pop() if self.server.faults else bytes
        self.wfile.write(fault(WEIGHTS[start:]))
        if fault is stall:
            self.server.released.wait()

    def log_message(self, *_):
        pass
