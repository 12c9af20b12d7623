"""The real window: its launch, its stalls and memory at work, a very long list, and a very long PDF.

Without a screen, set QT_QPA_PLATFORM=offscreen.
"""

import statistics
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import memory
from task import run

_FILES = 20_000
_PAGES = 2000
_IDLER = """
import os, sys, time
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, [sorted(os.sched_getaffinity(0))[int(sys.argv[1])]])
while True:
    start = time.monotonic()
    time.sleep(0.005)
    if time.monotonic() - start > 0.03:
        print(start + 0.005, time.monotonic(), flush=True)
"""


class Watch:
    """Turns Qt's loop, and notes each time that it could not."""

    def __init__(self):
        from PySide6.QtCore import Qt, QTimer

        self.stalls = []
        self._last = time.monotonic()
        self._timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer, timeout=self._beat)
        self._timer.start()

    def _beat(self):
        self.stalls.append((self._last, now := time.monotonic()))
        self._last = now

    def longest(self, name):
        """As it was, and less the time in which an idle process could not run either, as on a shared server."""
        logs = [path.read_text().splitlines() for path in Path().glob("frozen*")]
        cores = [[tuple(map(float, line.split())) for line in log] for log in logs]

        def own(start, end):
            return end - start - max(sum(max(0, min(end, b) - max(start, a)) for a, b in core) for core in cores)

        yield name, max(end - start for start, end in self.stalls)
        yield f"{name}_own", max(own(*stall) for stall in self.stalls)

    def restart(self):
        self.stalls, self._last = [], time.monotonic()

    def until(self, condition):
        from PySide6.QtCore import QEventLoop, QTimer

        loop = QEventLoop()
        (timer := QTimer(interval=16, timeout=lambda: condition() and loop.quit())).start()
        loop.exec()
        timer.stop()

    def wait(self, seconds, meanwhile=lambda: None):
        end = time.perf_counter() + seconds
        self.until(lambda: meanwhile() or time.perf_counter() > end)


@contextmanager
def opened(task, watch):
    from citelight.app.facade import Citelight
    from citelight.ui.window import Window

    app = Citelight()
    app.models.use(task.model)
    app.use_gpu(False)
    window = Window(app)
    window.show()
    watch.until(lambda: window.sidebar.collections.items)
    watch.restart()
    yield window
    window.close()
    app.close()


def at_work(task, watch):
    """Index the set from nothing, and meanwhile ask questions and open their sources."""
    with opened(task, watch) as window, memory.watched(lambda: chat_process(window)) as sizes:
        window.edit.add([task.documents])
        watch.wait(3)
        for question in task.questions[:6]:
            window.chat.ask(question)
            watch.until(lambda: not window.chat.is_answering)
            for card in window.chat.views[-1].cards[:1]:
                card.chosen.emit(card.quote)
            watch.wait(8)
        watch.until(lambda: not window.app.background.is_working)
        watch.wait(2)
        yield from watch.longest("stall")
    yield "memory", max(size.shared_once for size in sizes)
    yield "memory_resident", max(size.resident for size in sizes)


def chat_process(window):
    process = window.app.models.chat()._child._process
    return process and process.pid


def launches():
    seconds = {"empty": [], "citelight": []}
    for kind in list(seconds) * 9:
        started = time.perf_counter()
        with subprocess.Popen([sys.executable, Path(__file__).with_name("launch.py"), kind], stdout=-1) as process:
            assert process.stdout.readline().strip() == b"usable"
            seconds[kind].append(time.perf_counter() - started)
        time.sleep(0.5)
    for kind, taken in seconds.items():
        yield f"launch_{kind}", statistics.median(taken)


def long_pdf(task, watch):
    from reportlab.pdfgen.canvas import Canvas

    from citelight.domain.answer import Quote

    (folder := Path("long").resolve()).mkdir()
    for pages in (2, _PAGES):
        canvas = Canvas(str(folder / f"{pages}.pdf"))
        for page in range(pages):
            for line in range(10):
                canvas.drawString(60, 700 - 16 * line, f"Reading {line} in district {page * 7} was taken twice.")
            canvas.showPage()
        canvas.save()
    with opened(task, watch) as window:
        library, pane = window.app.library, window.source
        window.app.contents.add(collection := library.collections.create("Long"), [folder])
        watch.until(lambda: not window.app.background.is_working)
        short, long = sorted(library.documents.sources(collection), key=lambda source: source.pages)
        for name, source, place in (("pdf_first", short, 0), ("pdf_short", short, -1), ("pdf_long", long, -1)):
            passage = library.passages.of(source.document)[place]
            started = time.perf_counter()
            pane.show_quote(quote := Quote.of(source, passage, passage.sentences[0]), [quote])
            watch.until(lambda: not pane.is_loading and pane.pages.is_drawn)
            yield name, time.perf_counter() - started


def long_list(task, watch):
    """Scroll through the documents while they are being read, then select them all and open the scope dialog."""
    (folder := Path("many").resolve()).mkdir()
    for number in range(_FILES):
        (folder / f"Letter {number}.txt").write_text(f"Letter {number} confirms the order of {number % 97} chairs.")
    with opened(task, watch) as window:
        rows = window.sidebar.documents
        window.edit.add([folder])
        watch.until(lambda: len(rows.items) >= _FILES)
        bar = rows.verticalScrollBar()
        watch.wait(15, lambda: bar.setValue((bar.value() + 997) % bar.maximum()))
        for action in (rows.selectAll, window.presenter.refresh, window.requests.choose_scope):
            action()
            watch.wait(1)
        yield from watch.longest("list_stall")


def measure(task):
    from PySide6.QtWidgets import QApplication

    from citelight.system.processor import give_memory_back
    from citelight.ui import theme

    give_memory_back()
    theme.follow_system(QApplication(["citelight"]))
    watch = Watch()
    with ExitStack() as idlers:
        for core in range(task.cores):
            log = idlers.enter_context(Path(f"frozen{core}").open("w"))
            idlers.callback(subprocess.Popen([sys.executable, "-c", _IDLER, str(core)], stdout=log).kill)
        for part in (at_work, long_pdf, long_list):
            yield from part(task, watch)
            if part is at_work:
                yield from launches()


if __name__ == "__main__":
    run(measure)
