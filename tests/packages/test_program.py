"""The frozen program, on whichever system this is."""

import io
import json
import os
import subprocess
import sys

import compressed_rtf
import openpyxl
import pptx
import psutil
import xlwt

from citelight.models.catalogue import CHAT
from citelight.readers.file_types import READERS
from citelight.system import paths
from hub import WEIGHTS
from making import until
from packing import compound_file, epub, mail, opendocument, outlook_storage
from printing import strip

WORDS = "The spare key is under the flowerpot."


def run(program, *words):
    done = subprocess.run([program, *words], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def saved(thing):
    thing.save(data := io.BytesIO())
    return data.getvalue()


def test_the_first_run_answers_with_quotes_and_downloads_nothing(program, papers):
    run(program, "add", "Papers", papers)
    answer = json.loads(run(program, "ask", "Papers", "When was the boiler last serviced?", "--json"))
    assert "12 March 2024" in answer["answer"]
    assert answer["sentences"][0]["citations"][0]["document"].endswith("Scanned letter.pdf")
    run(program, "models", "use", "multilingual")
    run(program, "sync")
    found = json.loads(run(program, "search", "Papers", "Wann ist das Büro geschlossen?", "--json"))
    assert found["passages"][0]["document"].endswith("Office rules.docx")
    assert not paths.models().exists()


def test_a_chat_model_writes_a_cited_answer(program, papers, real_models):
    run(program, "add", "Papers", papers / "Ferry times.pdf")
    question = "From which pier does the night ferry leave?"
    answer = json.loads(run(program, "ask", "Papers", question, "--json", "--model", CHAT["tiny"].path(real_models)))
    assert "nine" in answer["answer"] and answer["prompt_tokens"] > 0
    assert answer["sentences"][0]["supported"]


def test_every_reader_is_in_it(program, papers, tmp_path):
    deck, book, old_book = pptx.Presentation(), openpyxl.Workbook(), xlwt.Workbook()
    deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = WORDS
    book.active["A1"] = WORDS
    old_book.add_sheet("Notes").write(0, 0, WORDS)
    rtf = rb"{\rtf1 %b}" % WORDS.encode()
    cell = f"<table:table-row><table:table-cell><text:p>{WORDS}</text:p></table:table-cell></table:table-row>"
    files = {
        "pptx": saved(deck),
        "xlsx": saved(book),
        "xls": saved(old_book),
        "odt": opendocument("text", f"<text:p>{WORDS}</text:p>"),
        "ods": opendocument("spreadsheet", f"<table:table>{cell}</table:table>"),
        "epub": epub({"One": f"<p>{WORDS}</p>"}),
        "eml": bytes(mail("Keys", WORDS)),
        "msg": compound_file(outlook_storage({0x37: "Keys", 0x1009: compressed_rtf.compress(rtf)})),
        "rtf": rtf,
        "html": f"<style>b {{ display: none }}</style><p>{WORDS}</p>".encode(),
        "csv": f"Thing;Note\nKey;{WORDS}\n".encode(),
        "json": json.dumps({"note": WORDS}).encode(),
        "txt": f"{WORDS} Größe, café.".encode("cp1252"),
        **dict.fromkeys(("md", "py"), WORDS.encode()),
    }
    for suffix, content in files.items():
        (tmp_path / f"note.{suffix}").write_bytes(content)
    strip([WORDS]).save(tmp_path / "note.webp")
    for path in tmp_path.iterdir():
        assert "flowerpot" in run(program, "read", path), path.name
    assert {READERS[path.suffix] for path in (*tmp_path.iterdir(), *papers.iterdir())} == set(READERS.values())


def test_a_model_is_downloaded(program, hub):
    run(program, "models", "get", "light")
    assert CHAT["light"].path(paths.models()).read_bytes() == WEIGHTS


def test_the_window_takes_a_file_and_leaves_no_process_behind(program, papers, request):
    variables = {"DISPLAY": request.getfixturevalue("screen").name} if sys.platform == "linux" else {}
    command = [program.with_suffix(".exe") if sys.platform == "win32" else program, papers / "Office rules.docx"]
    with subprocess.Popen(command, env=os.environ | variables) as window:
        try:
            listing = [program, "list", "My documents", "--json"]
            until(lambda: (paths.home() / "samples").exists())
            until(lambda: b'"ready"' in subprocess.run(listing, capture_output=True).stdout)
            children = psutil.Process(window.pid).children(recursive=True)
        finally:
            window.kill()
    assert children
    until(lambda: not any(map(is_alive, children)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_it_has_its_notices_and_nothing_that_is_unused(program):
    top = program.parents[1] if sys.platform == "darwin" else program.parent
    names = {path.name.lower(): path for path in top.rglob("*")}
    assert not [name for name in names if any(word in name for word in ("libtorch", "torch_cpu", "webengine", "qml"))]
    assert len([path for path in top.rglob("*ggml-base.*") if not path.is_symlink()]) == 1
    assert sys.platform != "win32" or (top / "_internal" / "msvcp140.dll").exists()
    notices = names["notices.txt"].read_text("utf-8")
    for part in (
        "GNU LESSER GENERAL PUBLIC LICENSE",
        "llama.cpp",
        "chromadb",
        "pdfium",
        "all-MiniLM",
        "Apache License",
    ):
        assert part in notices
