"""With real models and no network, nothing so much as tries to reach one. Run as a program, it uses the window."""

import os
import re
import subprocess
import sys

import pytest

QUESTION = "How much notice must I give to end the lease?"
# glibc looks a name up through these.
ATTEMPT = re.compile(r"AF_(INET6?|PACKET)|/etc/(resolv\.conf|hosts|gai\.conf)|systemd/resolve|avahi")


def traced(log, *command):
    """Returns what it printed, and each of its system calls that reached for a network."""
    strace = ["strace", "--follow-forks", "--seccomp-bpf", "--quiet=all", "--trace=%network,openat,execve", "-o", log]
    # Whatever switches telemetry off has to be the product's own doing.
    plain = {
        name: value for name, value in os.environ.items() if not re.match("HF_|ORT_|ANONYMIZED|.*_(?i:proxy)", name)
    }
    done = subprocess.run(
        ["unshare", "--map-root-user", "--net", *strace, sys.executable, *command],
        env=plain,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr, [line for line in log.read_text().splitlines() if ATTEMPT.search(line)]


@pytest.mark.skipif(sys.platform != "linux", reason="strace and network namespaces are Linux's")
def test_nothing_tries_the_network(models, home, tmp_path):
    from making import SAMPLES
    from printing import strip

    log = tmp_path / "calls"
    reach = "import socket; socket.socket().connect_ex(('127.0.0.1', 9))"
    assert traced(log, "-c", f"import subprocess, sys; subprocess.run([sys.executable, '-c', {reach!r}])")[1]

    strip(["The bus leaves from gate four."]).save(scan := tmp_path / "scan.png")
    said, attempts = traced(log, "-m", "citelight", "read", scan)
    assert ("gate four" in said, attempts) == (True, [])
    said, attempts = traced(log, "-m", "citelight", "add", "Home", SAMPLES)
    assert ("3 ready" in said, attempts) == (True, [])
    said, attempts = traced(log, "-m", "citelight", "ask", "Home", QUESTION, "--model", "tiny")
    assert ("two months" in said, attempts) == (True, [])
    said, attempts = traced(log, __file__, SAMPLES)
    assert ("shown" in said, attempts) == (True, [])
    assert all(name in log.read_text() for name in ("libllama", "onnxruntime", "chromadb_rust", "pdfium", "watchdog"))
    # There is no log that could hold a document's words or a question.
    assert "notice" not in said
    kept = {path.name for path in home.iterdir()}
    assert kept <= {"library.sqlite3", "library.lock", "chroma", "chroma.lock", "samples", "window.ini"}


def use_the_window():
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication, QMainWindow

    from citelight.cli import main

    def steps():
        window = next(widget for widget in QApplication.topLevelWidgets() if isinstance(widget, QMainWindow))
        yield lambda: [(f.status, f.collection > 2) for f in window.sidebar.documents.items] == [("ready", True)] * 3
        window.chat.ask(QUESTION)
        yield lambda: not window.chat.is_answering
        assert window.chat.views[-1].answer.origin == "model"
        window.chat.views[-1].cards[0].chosen.emit(window.chat.views[-1].cards[0].quote)
        yield lambda: window.source.pages.is_drawn
        print("shown")
        window.close()

    def run(_):
        script, waiting = steps(), [lambda: True]

        def advance():
            if waiting[0]():
                waiting[0] = next(script, QApplication.quit)

        (timer := QTimer(interval=50, timeout=advance)).start()
        status = loop()
        timer.stop()
        return status

    loop, QApplication.exec = QApplication.exec, run
    return main(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(use_the_window())
