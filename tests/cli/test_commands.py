import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from citelight.cli import main
from citelight.indexing import pictures
from citelight.models.catalogue import RERANKER
from making import LEASE, SAMPLES, write_pdf
from printing import strip

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def run(capsys, monkeypatch):
    def call(*words, stdin="", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        assert main(list(map(str, words))) == status
        out, err = capsys.readouterr()
        assert not status or err.count("\n") == 1
        return out or (err if status else "")

    return call


def lines(output):
    return [json.loads(line) for line in output.splitlines()]


def test_the_main_job(models, run, tmp_path):
    folder = shutil.copytree(SAMPLES, tmp_path.resolve() / "home")
    (folder / "broken.pdf").write_text("x")
    assert run("add", "Home", folder) == ""
    assert lines(run("list", "--json")) == [{"name": "Home", "files": 4}, {"name": "Samples", "files": 3}]
    listed = {Path(line["path"]).name: line for line in lines(run("list", "home", "--json"))}
    assert listed["Flat lease.pdf"] == {"path": str(folder / "Flat lease.pdf"), "status": "ready", "reason": None}
    assert listed["broken.pdf"]["status"] == "failed"

    (found,) = lines(run("search", "Home", "notice to end the lease", "--limit", 2, "--json"))
    assert (found.keys(), len(found["passages"])) == ({"passages", "seconds"}, 2)
    assert found["passages"][0].keys() == {"document", "page", "place", "text"}
    assert found["passages"][0]["page"] == 2
    assert found["passages"][0]["text"] in run("read", LEASE)

    asked = [
        {"question": "How many days of leave do I get?", "only": "Staff handbook.docx"},
        {"question": "Who painted Guernica?"},
    ]
    answer, refusal = lines(
        run("ask", "Home", "-", "--json", "--model", "tiny", stdin="\n".join(map(json.dumps, asked)))
    )
    assert answer.keys() >= {"answer", "found", "sentences", "context", "prompt_tokens", "seconds"}
    assert answer["seconds"]["evidence"] <= answer["seconds"]["first_token"] <= answer["seconds"]["total"]
    (citation,) = answer["sentences"][0]["citations"]
    assert (citation["page"], "27 days" in citation["text"], answer["sentences"][0]["supported"]) == (None, True, True)
    assert (answer["found"], refusal["found"]) == (True, False)

    run("remove", "Home", folder / "broken.pdf")
    run("sync")
    assert "broken" not in run("list", "Home")
    run("remove", "Home")
    assert run("list") == "Samples\t3\n"
    assert len(list(folder.iterdir())) == 4


def test_check_gives_each_sentence_a_verdict(models, run):
    run("sync")
    text = "Staff get 27 days of annual leave. Staff get 72 days of annual leave."
    asked = [{"text": text, "question": "How much leave is there?", "only": "Staff handbook.docx"}, {"text": 5}]
    assert lines(run("check", "Samples", "-", stdin=json.dumps(asked[1]), status=1))[0].keys() == {"error"}
    (checked,) = lines(run("check", "Samples", "-", "--json", stdin=json.dumps(asked[0])))
    assert [(s["verdict"], s["supported"]) for s in checked["sentences"]] == [
        ("supported", True),
        ("contradicted", False),
    ]
    assert all("27 days" in sentence["citations"][0]["text"] for sentence in checked["sentences"])
    printed = run("check", "Samples", text)
    assert printed.startswith("Statements that your documents do not bear out: 1 of 2.")
    assert "72 days of annual leave. [1] (contradicted: The source does not give the figure 72" in printed


def test_samples_answer_at_once_with_quotes_and_without_torch(encoders_only):
    script = "import sys; from citelight.cli import main; main(sys.argv[1:]); print('torch' in sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script, "ask", "Samples", "How much is the deposit?"],
        capture_output=True,
        encoding="utf-8",
    )
    assert "these are quotes" in done.stdout
    assert "£1,325" in done.stdout
    assert done.stdout.endswith("False\n")


def test_eval_says_at_which_stage_each_miss_happened(models, run, tmp_path):
    leave = {"document": "Staff handbook.docx", "quote": "27 days of annual leave"}
    cases = [
        {"question": "How many days of annual leave do I get?", "answers": ["27"], "evidence": [leave]},
        {"question": "How many days of annual leave are there?", "answers": ["7 days"], "evidence": [leave]},
        {"question": "What does E4 mean?", "answers": ["27"], "evidence": [leave], "only": "Heat pump guide.md"},
        {"question": "Who painted Guernica?", "evidence": []},
    ]
    (path := tmp_path / "q.jsonl").write_text("\n\n".join(map(json.dumps, cases)), "utf-16")
    (report,) = lines(run("eval", "Samples", path, "--json"))
    assert [miss["stage"] for miss in report["misses"]] == ["writing", "search"]
    assert report["retrieval"] == {"count": 2, "of": 3}
    assert report["answers"] == {"count": 1, "of": 3}
    assert report["refused_unanswerable"] == {"count": 1, "of": 1}
    path.write_text('{"answers": []}')
    assert "line 1: question" in run("eval", "Samples", path, status=1)


def test_a_failure_is_one_clear_line(encoders_only, run, tmp_path):
    (junk := tmp_path / "junk.gguf").write_text("junk")
    assert "no collection called “Nope”" in run("search", "Nope", "x", status=1)
    assert "no file or folder" in run("add", "New", tmp_path / "gone.pdf", status=1)
    assert "New" not in run("list")
    assert "does not read this kind" in run("read", junk, status=1)
    assert "models get tiny" in run("ask", "Samples", "x", "--model", "tiny", status=1)
    assert "not a GGUF" in run("models", "use", junk, status=1)
    assert "too long" in run("ask", "Samples", "x" * 2001, status=1)
    assert "neither a command nor a file" in run("serach", status=1)
    run("search", "Samples", "rent")
    assert "damaged" in run("ask", "Samples", "How much is the rent?", "--model", junk, status=1)
    (RERANKER.path(encoders_only) / "model.onnx").write_text("junk")
    assert "damaged" in run("search", "Samples", "rent", status=1)
    shutil.rmtree(encoders_only)
    assert "citelight models get" in run("add", "New", LEASE, status=1)


def test_a_bad_line_gets_an_error_and_the_others_go_on(encoders_only, run):
    run("sync")
    asked = '[1]\n{"question": "rent", "only": "other.pdf"}\n{"question": "rent"}'
    replies = lines(run("search", "Samples", "-", stdin=asked, status=1))
    assert [next(iter(reply)) for reply in replies] == ["error", "error", "passages"]


def test_a_document_cannot_steer_the_terminal(encoders_only, run, tmp_path):
    (path := tmp_path / "a.md").write_text("Rent is due.\n\n```\nrent \x1b[2J now\n```\n" + "Plain words here. " * 30)
    run("add", "Home", path)
    assert "\x1b" not in run("search", "Home", "rent") + run("read", path)


def test_the_wheel_runs_the_main_job_outside_the_checkout(encoders_only, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    script = "from citelight import cli; from citelight.system import paths; print(paths.resources()); cli.main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "ask", "Samples", "How much is the deposit?"],
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.stdout.startswith(str(tmp_path / "site" / "citelight" / "resources"))
    assert "£1,325" in done.stdout


def test_a_password_and_leave_to_read_pictures_come_from_a_script(encoders_only, run, tmp_path, monkeypatch):
    def statuses():
        return [line["status"] for line in lines(run("list", "Home", "--json"))]

    monkeypatch.setattr(pictures, "MOST_UNASKED", 0)
    locked = write_pdf(tmp_path / "a.pdf", ["The ferry leaves from pier nine."], password="sésame")
    strip(["The bus leaves from gate four."]).save(tmp_path / "b.png")
    assert "password" in run("read", locked, status=1)
    assert "pier nine" in run("read", locked, "--password-stdin", stdin="sésame\r\n")
    run("add", "Home", tmp_path)
    assert statuses() == ["failed", "skipped"]
    run("sync", "Home", "--password-stdin", "--pictures", stdin="sésame\n")
    assert statuses() == ["ready", "ready"]


def test_a_route_is_chosen_and_its_table_exported_but_never_over_a_file(encoders_only, run, tmp_path):
    words = "ask", "Samples", "How much is the rent?", "--route", "each", "--json", "--export", tmp_path / "rent.csv"
    (answer,) = lines(run(*words))
    assert (answer["route"], len(answer["table"]), "£1,150" in answer["answer"]) == ("each", 4, True)
    assert "£1,150" in (tmp_path / "rent.csv").read_text("utf-8-sig")
    assert "already there" in run(*words, status=1)
