import itertools
import os
import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest

from citelight.system.process import Child, ChildError, LimitError, Limits, Stopped


@pytest.fixture
def child():
    with closing(Child()) as started:
        yield started


def test_a_crash_is_an_error_and_the_next_call_works(child):
    with pytest.raises(ChildError):
        child.call(os._exit, 3)
    assert child.call(abs, -2) == 2


def test_a_hang_is_ended(child):
    with pytest.raises(LimitError):
        child.call(time.sleep, 3600, limits=Limits(seconds=0.2, memory_bytes=2**40))
    assert child.call(abs, -2) == 2


def test_an_error_does_not_carry_its_text_which_may_quote_a_document(child):
    with pytest.raises(ChildError) as caught:
        child.call(int, "secret")
    assert str(caught.value) == "ValueError"


def test_what_a_stopped_call_still_sends_never_reaches_the_next(child):
    stop = threading.Event()
    with pytest.raises(Stopped):
        for _ in child.stream(itertools.count, stop=stop):
            stop.set()
    assert list(child.stream(range, 3)) == [0, 1, 2]


def test_the_app_imports_none_of_the_libraries_that_its_children_run():
    script = "import sys, citelight.app.facade; print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert {"citelight.storage.chroma_client", "citelight.readers.page_process"} <= imported
    assert not imported & {"llama_cpp", "chromadb", "onnxruntime", "pypdfium2", "torch", "PIL", "numpy", "sentencex"}
