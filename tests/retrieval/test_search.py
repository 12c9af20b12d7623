import os
from datetime import date, datetime

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from citelight.domain.question import Scope
from citelight.retrieval import keywords
from citelight.retrieval.sources import sources_in
from citelight.system.errors import CitelightError
from making import SAMPLES, Shelf, filler, write_pdf


def report(revenue):
    return f"Annual report\n\nRevenue for the year was {revenue} million dollars.\n\n" + " ".join(filler(20))


@pytest.fixture
def shelf(shared_app, tmp_path):
    return Shelf(shared_app, tmp_path)


@pytest.fixture(scope="module")
def samples(shared_app, tmp_path_factory):
    files = {path.name: path.read_bytes() for path in SAMPLES.iterdir()}
    return Shelf(shared_app, tmp_path_factory.mktemp("samples")).put(files | {"town.txt": "\n".join(filler(200))})


@pytest.fixture(scope="module")
def reports(shared_app, tmp_path_factory):
    revenues = {"BLUERIVER_2022": 61, "BLUERIVER_2023": 75, "OAKFIELD_2022": 12, "OAKFIELD_2023": 19, "ZENITH_2023": 4}
    files = {f"{name}_report.txt": report(revenue) for name, revenue in revenues.items()}
    return Shelf(shared_app, tmp_path_factory.mktemp("reports")).put(files)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Am I allowed a puppy?", "one small dog"),
        ("E4", "water pressure"),
        ("How much can I spend on a hotel?", "£140"),
        ("When do I get my depsoit back?", "within 10 days"),
    ],
)
def test_the_evidence_comes_first(samples, question, words):
    assert words in samples.search(question).hits[0].passage.text


@given(st.text(max_size=40))
@example('"rent" AND (NOT deposit* OR NEAR(a b)) body: ^x - 😀 \x00 \ud83d')
@example("'; DROP TABLE passages; --")
def test_no_question_breaks_the_search(samples, text):
    for hit in samples.search(text, documents=("Heat pump guide.md",)).hits:
        assert hit.source.name == "Heat pump guide.md"


def test_a_question_past_the_limit_is_refused(samples):
    with pytest.raises(CitelightError, match="too long"):
        samples.search("why " * 501)


def test_an_exact_code_beats_its_neighbours(shelf):
    shelf.put({f"note{i}.txt": f"Order PO-{7740 + i} was shipped late." for i in range(8)})
    assert shelf.found("What happened to po7743?")[0] == shelf.found("PO-7743")[0] == "note3.txt"


def test_a_named_company_and_year_choose_the_document(reports):
    assert reports.found("What was Blue River's revenue in FY2022?")[0] == "BLUERIVER_2022_report.txt"
    assert reports.found("What was Oakfield's revenue?")[0] == "OAKFIELD_2023_report.txt"


def test_a_follow_up_keeps_its_subject(reports):
    chat = ["What was Blue River's revenue in 2023?", "It was 75 million dollars."]
    assert reports.found("and for 2022?", history=chat)[0] == "BLUERIVER_2022_report.txt"
    assert reports.found("What about Oakfield?", history=chat)[0] == "OAKFIELD_2023_report.txt"
    chat += ["and for 2022?", "It was 61 million dollars."]
    assert reports.found("And Oakfield?", history=chat)[0] == "OAKFIELD_2022_report.txt"


def test_a_change_of_topic_drops_the_subject(samples):
    results = samples.search("What does error E4 mean?", history=["How much is the deposit?", "It is £1,325."])
    assert results.queries == ["What does error E4 mean?"]
    assert results.hits[0].source.name == "Heat pump guide.md"


def test_each_side_of_a_comparison_is_searched(reports):
    hits = reports.search("Compare the 2023 revenue of Zenith and Oakfield", 2).hits
    assert {hit.source.name for hit in hits} == {"ZENITH_2023_report.txt", "OAKFIELD_2023_report.txt"}
    assert all("Revenue for the year" in hit.passage.text for hit in hits)


def test_nothing_outside_the_scope_is_found(shelf, samples):
    shelf.put({"old.txt": "The rent is 500.", "new.md": "The rent is 600."})
    os.utime(shelf.folder / "old.txt", (0, datetime(2020, 6, 1).timestamp()))
    shelf.put()
    assert sorted(shelf.found("rent")) == ["new.md", "old.txt"]
    assert shelf.found("rent", documents=("OLD.txt",)) == ["old.txt"]
    assert shelf.found("rent", documents=(str(shelf.folder / "new.md"),)) == ["new.md"]
    assert shelf.found("rent", types=("MD",)) == ["new.md"]
    assert shelf.found("rent", changed_to=date(2020, 6, 1)) == ["old.txt"]
    assert shelf.found("rent", changed_from=date(2020, 6, 2)) == ["new.md"]
    assert shelf.found("rent", types=("pdf",)) == []
    assert {"Flat lease.pdf", "new.md"} <= set(shelf.found("rent", limit=8, collections=(shelf.id, samples.id)))
    with pytest.raises(CitelightError, match="no document"):
        shelf.found("rent", documents=("other.txt",))


def test_identical_copies_appear_once(shelf):
    shelf.put({"a.txt": "The rent is 500.", "backup/b.txt": "The rent is 500."})
    assert len(shelf.found("rent")) == 1
    assert shelf.found("rent", documents=("b.txt",)) == ["b.txt"]


def test_other_languages_are_not_overruled_by_the_english_reranker(shelf):
    shelf.put(
        {
            "de.txt": "Die Kaution beträgt drei Monatsmieten und wird nach dem Auszug zurückgezahlt.",
            "zh.txt": "租客须支付两个月的押金，合同期满后退还。",
            "en.txt": "The caution tape must be removed after the works are finished.",
        }
    )
    assert shelf.found("Wie hoch ist die Kaution?")[0] == "de.txt"
    assert shelf.found("押金是多少？")[0] == "zh.txt"
    shelf.put({"both.txt": "渡轮每天中午从九号码头出发，请提前到达。\n\nFerries are leaving at noon."})
    assert shelf.found("When does the ferry leave?")[0] == "both.txt"


def test_the_multilingual_encoder_finds_a_document_in_another_language(app, tmp_path):
    shelf = Shelf(app, tmp_path).put(
        {
            "a.txt": "Hunde und Katzen dürfen in der Wohnung nur mit Erlaubnis gehalten werden.",
            "b.txt": "租客必须在每个月的第一天支付房租。",
            "c.txt": "The lift is serviced on the first Monday of the month. Cars must be parked in the yard.",
        }
    )
    app.use_model("multilingual")
    assert shelf.found("lift serviced")[0] == "c.txt"  # by keyword, while the new vectors are waiting
    shelf.put()
    assert shelf.found("Can I keep a pet in the apartment?")[0] == "a.txt"
    assert shelf.found("When must the tenant pay the rent?")[0] == "b.txt"
    assert shelf.found("¿Dónde se aparcan los coches?")[0] == "c.txt"


def test_a_passage_in_another_language_is_not_lifted_by_its_own_words(app, tmp_path):
    app.use_model("multilingual")
    files = {
        "a.txt": " ".join(filler(6)),
        "b.txt": filler(1, 9)[0],
        "c.txt": "The office is closed on Fridays in August.",
    }
    assert Shelf(app, tmp_path).put(files).found("Wann ist das Büro geschlossen?")[0] == "c.txt"


def test_last_months_invoice_for_something_else_is_no_older_version(shelf):
    invoice = "Invoice from Quay Services Ltd, payable within 30 days by bank transfer. Work done: {}. Total: {}."
    shelf.put(
        {
            "Invoice 2024-01.txt": invoice.format("boiler repair", 340),
            "Invoice 2024-02.txt": invoice.format("window cleaning", 60),
        }
    )
    assert shelf.found("How much was the boiler repair?")[0] == "Invoice 2024-01.txt"


def test_a_page_or_a_caption_that_the_question_names_comes_first(shared_app, tmp_path):
    paragraphs = [" ".join(filler(5, skip)) for skip in range(0, 200, 5)]
    paragraphs[3] += " As Table 2 shows, the table for 2 is rarely free."
    paragraphs[30] = "Table 2: Rainfall by month"
    write_pdf(tmp_path / "guide.pdf", paragraphs)
    shelf = Shelf(shared_app, tmp_path).put()
    assert any("Rainfall" in hit.passage.text for hit in shelf.search("What is in Table 2?", limit=2).hits)
    assert shelf.search("What was repainted on page 3?").hits[0].passage.page == 3


def test_a_large_library_scores_few_passages_and_finds_the_same_best(shared_app, tmp_path, monkeypatch):
    shelf = Shelf(shared_app, tmp_path).put({f"{n}.txt": " ".join(filler(2, 2 * n)) for n in range(100)})
    library, sources = shared_app.library, sources_in(shared_app.library, Scope((shelf.id,)))
    for text in ["orchard district 120 repainted", "bakery bought lamps before the autumn fair", "district", "zzz"]:
        whole = keywords.by_keyword(library, text, sources, 200)
        with monkeypatch.context() as small:
            small.setattr(keywords, "_MOST_SCORED", 10)
            few = keywords.by_keyword(library, text, sources, 3)
        assert (len(few), list(few)[:1]) == (min(len(whole), 3), list(whole)[:1])
        assert few == pytest.approx({id_: whole[id_] for id_ in few})


def test_folders_and_dates_in_file_names_count_as_part_of_a_document(shelf):
    notes = {
        f"diary/2026-03-{day}.md": f"We met the builder, and spoke of the {part}."
        for day, part in ((13, "roof"), (14, "wall"), (15, "door"))
    }
    shelf.put(
        notes
        | {f"clients/{firm}/terms.txt": f"Pay in {days} days." for firm, days in (("Corvane", 14), ("Dunlin", 60))}
    )
    assert shelf.found("What did we discuss with the builder on 14 March?")[0] == "2026-03-14.md"
    assert "60" in shelf.search("When does Dunlin pay?").hits[0].passage.text
    for folder, count in (("clients", 2), ("clients/corvane", 1), (str(shelf.folder / "diary"), 3)):
        assert len(shelf.found("pay the builder", documents=(folder,))) == count
