import csv
import os
import re
import threading

import openpyxl
import pytest

from citelight.answering.answer import Cell, Headway, Table
from citelight.api.exporting import save_table
from citelight.errors import CitelightError, QuestionError
from citelight.reading.formats import read
from citelight.surveying import routing
from citelight.surveying.job import Job
from citelight.surveying.way import AS_ASKED, Way
from invoices import invoices
from making import Shelf, filler, write_pdf

FACTS = {name: facts for name, (_, facts) in invoices(35).items()}


def names(answer):
    return [row[0].text for row in answer.table.rows]


def stopped_after(shelf, steps, text, way=AS_ASKED):
    stop = threading.Event()
    for event in shelf.app.ask(shelf.question(text), way, stop=stop):
        if isinstance(event, Headway) and event.done == steps:
            stop.set()
    return event


ROUTES = {
    "listing": """what files do you have?|How many docs are in here|list all my invoices|Which is the latest PDF?
        Do any documents mention a deposit?|what's in this collection|What have I uploaded so far?""",
    "summarising": """summarise this|tl;dr of the lease|What is the staff handbook about?|Sum up section 4 of the lease
        give me the gist of pages 1-2 of Flat lease.pdf|Summarize the deposit clause""",
    "asking": """list the amount in every invoice|When is each invoice due?|invoice totals, one by one
        For all of the invoices, show the date and customer""",
    None: """How many days of holiday do staff get?|What is the total of invoice INV-1004?|List the tenant's duties.
        Which documents must I bring?|Is every repair the landlord's job?|Summarise what the lease says about pets
        Are all bills included in the rent?|Who fixes the boiler?|How many employees does Amcor have?""",
}


@pytest.mark.parametrize(("module", "questions"), ROUTES.items(), ids=map(str, ROUTES))
def test_each_question_takes_its_route(office, module, questions):
    app = office.app
    for text in re.split(r"\||\n +", questions):
        work = routing.work_for(
            Job(app.library, app.models.search, None, office.question(text), AS_ASKED, threading.Event())
        )
        assert (text, work and work.func.__module__.rpartition(".")[2]) == (text, module)


def test_the_collection_is_counted_and_listed_exactly(office):
    answer = office.ask("What files do you have?")
    assert answer.text.startswith("There are 39 documents. 1 of them has not been read.")
    assert (sorted(names(answer)), names(answer)[:2]) == (sorted(office.files()), ["bill 1.pdf", "bill 2.txt"])
    assert office.app.viewer.at_quote(answer.table.rows[0][0].quote).page == 1
    assert len(names(office.ask("How many PDFs are there?"))) == sum(name.endswith(".pdf") for name in office.files())
    assert names(office.ask("Which files could not be read?")) == ["old.doc"]
    os.utime(office.folder / "bill 8.txt", (4e9, 4e9))
    office.sync()
    assert names(office.ask("Which is the newest document?")) == ["bill 8.txt"]


def test_every_document_that_mentions_a_term_is_found(office):
    wanted = {name for name, facts in FACTS.items() if facts["customer"] == "Alder Ltd"}
    answer = office.ask("Which documents mention Alder Ltd?")
    assert set(names(answer)) == wanted
    assert f"{len(wanted)} of 39 documents mention “Alder Ltd”" in answer.text
    assert all("Alder Ltd" in quote.text for quote in answer.citations)
    assert set(names(office.ask("Which invoices don't mention Alder?"))) == FACTS.keys() - wanted
    assert names(office.ask('Which files contain the phrase "Ltd Alder"?')) == []


def test_35_invoices_give_35_rows(office):
    answer = office.ask("List the amount, due date and customer of every invoice")
    assert (answer.route, answer.table.columns) == ("each", ("Document", "Amount", "Due date", "Customer"))
    assert answer.text.startswith("I asked 35 of 38 documents")
    for name, amount, due, customer in answer.table.rows:
        facts = FACTS[name.text]
        assert (amount.text[1:], due.text, customer.text) == (
            facts["total"],
            facts["due"] or "not stated",
            facts["customer"],
        )
        assert amount.text in amount.quote.text and f"{name.text}: Amount {amount.text}" in answer.text
    assert all(answer.text[s.start :].startswith(s.text) for s in answer.sentences)


def test_the_model_answers_where_no_label_does(office):
    answer = office.ask("How much notice ends the lease?", Way("each"), documents=("Flat lease.pdf", "bill 1.pdf"))
    cells = {row[0].text: row[1] for row in answer.table.rows}
    assert "two months" in cells["Flat lease.pdf"].text and "two months" in cells["Flat lease.pdf"].quote.text
    assert cells["bill 1.pdf"] == Cell("not stated")


def test_a_stopped_table_goes_on_where_it_was(office):
    question = "What is the invoice number of each invoice?"
    begun = stopped_after(office, 5, question)
    assert (begun.stopped, len(begun.table.rows), len(begun.table.waiting)) == (True, 5, 30)
    assert begun.text.startswith("Stopped after 5 of 35")
    answer = office.ask(question, Way("each", begun=begun.table))
    assert [(row[0].text, row[1].text) for row in answer.table.rows] == [(n, f["number"]) for n, f in FACTS.items()]


def test_an_exported_cell_that_looks_like_a_formula_stays_text(office, tmp_path):
    texts = ["=1+1", "@SUM(A1)", "-2+3", "-5.00", "Zoë, “x”"]
    table = Table(("=Name",), tuple((Cell(text),) for text in texts))
    for name in ("a.csv", "a.XLSX"):
        save_table(office.app.library, table, tmp_path / name)
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row[0] for row in csv.reader(file)] == ["'=Name", "'=1+1", "'@SUM(A1)", "'-2+3", "-5.00", "Zoë, “x”"]
    cells = openpyxl.load_workbook(tmp_path / "a.XLSX").active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in ("=Name", *texts)]


def test_an_export_never_replaces_a_document(shared_app, tmp_path):
    shelf = Shelf(shared_app, tmp_path).put({"a.csv": "Name\nIda"})
    with pytest.raises(CitelightError, match="one of your documents"):
        save_table(shared_app.library, Table(("x",), ()), shelf.folder / "a.csv")


@pytest.fixture(scope="module")
def report(shared_app, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_pdf(folder / "Town report.pdf", [" ".join(filler(2, skip)) + "<br/>" * 19 for skip in range(0, 400, 2)])
    return Shelf(shared_app, folder).put()


def test_a_long_report_is_covered_within_a_bounded_budget(report):
    answer = report.ask("Summarise this")
    document = read(report.folder / "Town report.pdf")
    assert (document.pages, answer.origin, answer.is_sampled) == (100, "model", True)
    assert answer.text.startswith("A summary of all 100 pages of Town report.pdf")
    assert all(sentence.supported and sentence.citations for sentence in answer.sentences)
    assert {(quote.page - 1) // 20 for quote in answer.citations} == set(range(5))
    assert all(document.text[quote.start : quote.end] == quote.text for quote in answer.citations)
    assert sum(len(quote.text) for quote in answer.context) < len(document.text) * 0.8


def test_a_thorough_summary_reads_everything_and_can_be_stopped(report):
    answer = report.ask("Summarise pages 11 to 14 thoroughly")
    seen = " ".join(quote.text for quote in answer.context)
    assert all(sentence in seen for sentence in filler(16, 40)) and "read whole" in answer.text
    assert {quote.page for quote in answer.context} == {11, 12, 13, 14}
    stopped = stopped_after(report, 1, "Summarise it", Way("summary", is_thorough=True))
    assert stopped.stopped and len(stopped.sentences) == 1 and "goes only as far as" in stopped.text
    with pytest.raises(QuestionError, match="pages 1 to 100 only"):
        report.ask("Summarise pages 200-300")


def test_a_section_and_a_collection_are_summarised(office):
    answer = office.ask("Summarise the section on repairs")
    assert "“4. Repairs” in Flat lease.pdf, read whole" in answer.text
    text = read(office.folder / "Flat lease.pdf").text
    assert answer.context and all(text.index("4. Repairs") <= q.start < text.index("5. Living") for q in answer.context)
    everything = office.ask("Give me an overview of all the documents")
    assert (len(everything.table.rows), "all 38 documents" in everything.text) == (38, True)


def test_a_plain_search_for_a_list_does_not_claim_to_be_whole(office):
    answer = office.ask("List every payment that the tenant must make", Way("search"))
    assert (answer.route, "there may be more" in answer.notice) == ("search", True)
