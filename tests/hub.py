"""A model hub on this computer that can refuse, drop and corrupt."""

import hashlib
import random
from http.server import BaseHTTPRequestHandler

from citelight.models.catalogue import CHAT

WEIGHTS = b"GGUF" + random.Random(0).randbytes(3 * 2**20)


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
        self.wfile.write(self.server.faults.pop()(WEIGHTS[start:]) if self.server.faults else WEIGHTS[start:])

    def log_message(self, *_):
        pass
