import csv
import os
import threading
from dataclasses import replace

import openpyxl
import pytest

from citelight.app.table_export import save_table
from citelight.domain.answer import Cell, Table
from citelight.domain.events import TaskProgress
from citelight.domain.request import Extract, ListDocuments, Summarise
from citelight.generation.extraction import copying
from citelight.models.message import Message
from citelight.readers.formats import read
from citelight.system.errors import CitelightError, QuestionError
from invoices import invoices
from making import Shelf, filler, write_pdf

FACTS = {name: facts for name, (_, facts) in invoices(35).items()}


def names(answer):
    return [row[0].text for row in answer.table.rows]


def stopped_after(shelf, steps, text, request):
    stop = threading.Event()
    for event in shelf.app.ask(shelf.question(text), request, stop=stop):
        if isinstance(event, TaskProgress) and event.done == steps:
            stop.set()
    return event


def test_the_collection_is_counted_and_listed_exactly(office):
    answer = office.ask("What files do you have?", ListDocuments())
    assert answer.text.startswith("There are 39 documents. 1 of them has not been read.")
    assert (sorted(names(answer)), names(answer)[:2]) == (sorted(office.files()), ["bill 1.pdf", "bill 2.txt"])
    assert office.app.viewer.at_quote(answer.table.rows[0][0].quote).page == 1
    assert len(names(office.ask("How many PDFs are there?", ListDocuments(types=("pdf",))))) == sum(
        name.endswith(".pdf") for name in office.files()
    )
    assert names(office.ask("Which files could not be read?", ListDocuments(is_troubled=True))) == ["old.pages"]
    os.utime(office.folder / "bill 8.txt", (4e9, 4e9))
    office.sync()
    assert names(office.ask("Which is the newest document?", ListDocuments(order="newest", most=1))) == ["bill 8.txt"]


def test_every_document_that_mentions_a_term_is_found(office):
    wanted = {name for name, facts in FACTS.items() if facts["customer"] == "Alder Ltd"}
    answer = office.ask("Which documents mention Alder Ltd?", ListDocuments(terms=("Alder Ltd",)))
    assert set(names(answer)) == wanted
    assert f"{len(wanted)} of 39 documents mention “Alder Ltd”" in answer.text
    assert all("Alder Ltd" in quote.text for quote in answer.citations)
    without = ListDocuments("invoices", terms=("Alder",), mention="none")
    assert set(names(office.ask("Which invoices don't mention Alder?", without))) == FACTS.keys() - wanted
    assert names(office.ask('Which files contain the phrase "Ltd Alder"?', ListDocuments(terms=("Ltd Alder",)))) == []


def test_35_invoices_give_35_rows_of_quotes_with_no_chat_model(office, script):
    script(None)
    answer = office.ask("the due date of every invoice", Extract(("Payment due",), "invoice"))
    assert (answer.route, answer.table.columns) == ("each", ("Document", "Payment due"))
    assert answer.text.startswith("I asked 35 of 38 documents")
    assert [name.text for name, cell in answer.table.rows if FACTS[name.text]["due"] not in cell.text] == []
    assert all(answer.text[s.start :].startswith(s.text) for s in answer.sentences)


def test_a_column_is_settled_once_and_each_cell_is_a_short_cited_value(office, script):
    column = {"Question:": "How much notice ends the lease?", "The answer is": "a period", "It would say:": "notice"}
    model = script(
        column | {"The sources say:": ["", "two months"], "Words:": "two months", "Any words:": ["none", "none", ""]}
    )
    answer = office.ask("Notice", "each", documents=("Flat lease.pdf", "bill 1.pdf"))
    cells = {row[0].text: row[1] for row in answer.table.rows}
    assert (cells["Flat lease.pdf"].text, "two months" in cells["Flat lease.pdf"].quote.text) == ("two months", True)
    assert 60 < cells["Flat lease.pdf"].number < 62
    assert cells["bill 1.pdf"] == Cell("not stated")
    assert sum("Column: Notice" in prompt for prompt in model.prompts) == 3


@pytest.mark.parametrize("text", ["Total due: €1,204.50 (net).", 'It is "Zoë\\Ida" & Co.', "合同期限为两年。"])
def test_a_real_model_can_only_copy_a_value_from_the_sentence_that_is_cited(office, text):
    pieces = office.app.models.chat(None).write([Message("user", "Say anything.")], longest=30, grammar=copying(text))
    value = "".join(pieces).strip(' "\n')
    assert value and value in text


def test_a_yes_or_no_column_says_no_only_where_a_document_does(shared_app, tmp_path, script):
    script({"The answer is": "yes or no", "Answer:": ["yes", "no", "unknown"]})
    papers = {"a.txt": "Pets are allowed.", "b.txt": "Pets are not allowed.", "c.txt": "The rent is due monthly."}
    table = Shelf(shared_app, tmp_path).put(papers).ask("Are pets allowed?", "each").table
    assert [(cell.text, bool(cell.quote)) for _, cell in table.rows] == [
        ("Yes", True),
        ("No", True),
        ("not stated", False),
    ]


def test_a_date_is_taken_only_from_a_sentence_that_has_one(shared_app, tmp_path, script):
    script({"Question:": "When does it start?", "The answer is": "a date", "Words:": "3rd day of May, 2021"})
    term = "It starts on signature and lasts for one year."
    papers = {"a.txt": f"{term} Made this _3rd__ day of __May__, 2021.", "b.txt": f"{term} Made on ____, 2021."}
    dated, undated = (row[1] for row in Shelf(shared_app, tmp_path).put(papers).ask("Start", "each").table.rows)
    assert (dated.text, dated.quote.text[:4], undated) == ("3rd day of May, 2021", "Made", Cell("not stated"))


def test_a_stopped_table_says_what_is_missing_and_goes_on_where_it_was(office, script, tmp_path):
    script(None)
    question = "What is the invoice number of each invoice?"
    begun = stopped_after(office, 5, question, request := Extract(("Invoice number",), "invoice"))
    assert (begun.stopped, len(begun.table.rows), len(begun.table.waiting)) == (True, 5, 30)
    assert begun.text.startswith("Stopped after 5 of 35")
    save_table(office.app.library, begun.table, tmp_path / "begun.csv")
    assert (tmp_path / "begun.csv").read_text("utf-8").count("not asked yet") == 30
    answer = list(office.app.ask(office.question(question), replace(request, resumes=True), earlier=begun))[-1]
    assert (names(answer), answer.table.rows[:5]) == (list(FACTS), begun.table.rows)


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
    answer = report.ask("Summarise this", Summarise())
    document = read(report.folder / "Town report.pdf")
    assert (document.pages, answer.origin, answer.is_sampled) == (100, "model", True)
    assert answer.text.startswith("A summary of all 100 pages of Town report.pdf")
    assert all(sentence.supported and sentence.citations for sentence in answer.sentences)
    assert {(quote.page - 1) // 20 for quote in answer.citations} == set(range(5))
    assert all(document.text[quote.start : quote.end] == quote.text for quote in answer.citations)
    assert sum(len(quote.text) for quote in answer.context) < len(document.text) * 0.8


def test_a_thorough_summary_reads_everything_and_can_be_stopped(report):
    answer = report.ask("Summarise pages 11 to 14 thoroughly", Summarise(pages=(11, 14), is_thorough=True))
    seen = " ".join(quote.text for quote in answer.context)
    assert all(sentence in seen for sentence in filler(16, 40)) and "read whole" in answer.text
    assert {quote.page for quote in answer.context} == {11, 12, 13, 14}
    stopped = stopped_after(report, 1, "Summarise it", Summarise(is_thorough=True))
    assert stopped.stopped and len(stopped.sentences) == 1 and "goes only as far as" in stopped.text
    with pytest.raises(QuestionError, match="pages 1 to 100 only"):
        report.ask("Summarise pages 200-300", Summarise(pages=(200, 300)))


def test_a_section_and_a_collection_are_summarised(office):
    answer = office.ask("Summarise the section on repairs", Summarise(section="repairs"))
    assert "“4. Repairs” in Flat lease.pdf, read whole" in answer.text
    text = read(office.folder / "Flat lease.pdf").text
    assert answer.context and all(text.index("4. Repairs") <= q.start < text.index("5. Living") for q in answer.context)
    everything = office.ask("Give me an overview of all the documents", Summarise())
    assert (len(everything.table.rows), "all 38 documents" in everything.text) == (38, True)


def test_a_section_is_found_by_its_number_and_a_subject_is_looked_up(office, script):
    script(None)
    assert "“4. Repairs” in Flat lease.pdf" in office.ask("x", Summarise("lease", section="section 4")).text
    answer = office.ask("Summarise what the lease says about a dog", Summarise("lease", section="dog"))
    assert (answer.route, "one small dog" in answer.text) == ("search", True)


def test_a_summary_is_checked_prose_from_the_body(shared_app, tmp_path, script):
    cited = " ".join(f"Lind, A. Studies of harbour lamps, volume {number}." for number in range(60))
    body = f"# Town study\n\nWe counted 412 lamps.\n\n## Method\n\n{' '.join(filler(90))}\n\n## References\n\n{cited}"
    said = "We counted 412 lamps. We counted 900 bakeries."
    script({"Back matter begins at:": "References", "This is": "research", "": said})
    answer = Shelf(shared_app, tmp_path).put({"study.md": body}).ask("Summarise it", Summarise())
    assert answer.text.startswith("We counted 412 lamps.\n\nThis is a summary of all of study.md, from sentences")
    assert [quote.text for quote in answer.citations] == ["We counted 412 lamps."]
    assert answer.is_sampled and not any("Lind" in quote.text for quote in answer.context)


def test_a_summary_that_loses_most_of_its_sentences_asks_for_plainer_ones(shared_app, tmp_path, script):
    script(
        {"": ["This is a study. It has 900 towns. It has 70 mills.", "1. This is a study.\n2. We counted 412 lamps."]}
    )
    shelf = Shelf(shared_app, tmp_path).put({"study.txt": "This is a study. We counted 412 lamps."})
    assert shelf.ask("Summarise it", Summarise()).text.startswith("This is a study. We counted 412 lamps.\n")


def test_a_summary_whose_first_sentence_fails_still_says_what_the_document_is(shared_app, tmp_path, script):
    script({"": ["This is a study of 900 towns. We counted 412 lamps.", "This is a study of lamps."]})
    shelf = Shelf(shared_app, tmp_path).put({"study.txt": "This is a study of lamps. We counted 412 lamps."})
    assert shelf.ask("Summarise it", Summarise()).text.startswith("This is a study of lamps. We counted 412 lamps.\n")


@pytest.mark.parametrize("name", ["Chapter 3.txt", "Slides 2024.txt", "P60.txt"])
def test_a_file_whose_name_reads_like_a_part_is_summarised_whole(shared_app, tmp_path, script, name):
    model = script({"Kind:": "summary", "In detail:": "no", "": "The gate is green."})
    shelf = Shelf(shared_app, tmp_path).put({name: "The gate is green.", "book.md": "# Chapter 3\n\nThe shed leaks."})
    assert {quote.name for quote in shelf.ask(f"Summarise {name.lower()}").citations} == {name}
    assert "Message: Summarise this file" in model.prompts
