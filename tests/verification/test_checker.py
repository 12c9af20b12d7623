"""The check with the real entailment model, and no chat model."""

import functools
import threading
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citelight.domain.documents import Passage, Source
from citelight.domain.files import Stamp
from citelight.models.search_models import SearchModels
from citelight.retrieval.excerpts import Excerpt
from citelight.retrieval.hit import Hit
from citelight.retrieval.sources import Sources
from citelight.text.sentences import sentence_spans
from citelight.verification.checker import Basis, Checker

LEASE = (
    "The rent is £1,150 a month. The parking space costs £45 a month. "
    "The lease was signed by Maria Keller on 12 February 2026. The Tenant must not sublet the flat. "
    "The Tenant may end the lease by giving two months' written notice. The building was sold for $2m in 2019. "
    "Smoking is prohibited in the building. Interest on late rent is 3.5% a year."
)
GERMAN = "Die Miete beträgt 1.150,50 Euro im Monat. Der Zins liegt bei 3,5 Prozent. Haustiere sind nicht erlaubt."


@pytest.fixture(scope="module")
def check(real_models):
    models = SearchModels(real_models, "english")

    def run(sentence, text=LEASE, question="", language="en", *, said_in=None, columns="", spans=None):
        passage = Passage(0, None, "", columns, tuple(spans or sentence_spans(text, language)), text)
        source = Source(1, 1, "digest", language, "", None, 1, Path("a.txt"), Stamp(0, 0))
        excerpts = [Excerpt(Hit(source, passage, 0, 0, 0), i) for i in range(len(passage.sentences))]
        checker = Checker(models, None, Sources({1: source}), threading.Event())
        return checker.check(sentence, said_in or language, Basis(excerpts, question)).sentence(sentence, 0)

    yield run
    models.close()


@pytest.mark.parametrize(
    ("sentence", "cited"),
    [
        ("The rent is £1150 per month.", ["The rent"]),
        ("You can end the lease with 2 months of notice in writing.", ["The Tenant may"]),
        ("The building was sold for 2 million dollars.", ["The building"]),
        ("It was sold for $2,000,000 in 2019.", ["The building"]),
        ("Maria Keller signed it on February 12, 2026.", ["The lease"]),
        ("No, the tenant isn't allowed to sublet the flat.", ["The Tenant must"]),
        ("Subletting the flat is forbidden.", ["The Tenant must"]),
        ("Smoking is not allowed in the building.", ["Smoking"]),
        ("2. **Rent**: £1,150 a month", ["The rent"]),
        ("Rent is £1,150 a month and parking costs £45.", ["The parking", "The rent"]),
    ],
)
def test_a_true_sentence_cites_its_source(check, sentence, cited):
    checked = check(sentence)
    assert checked.supported, checked.doubt
    texts = sorted(quote.text for quote in checked.citations)
    assert len(texts) == len(cited)
    assert all(map(str.startswith, texts, cited))


@pytest.mark.parametrize(
    "sentence",
    [
        "The rent is £1,250 a month.",
        "The rent is £45 a month.",
        "The rent is $1,150 a month.",
        "The Tenant may end the lease by giving three months' written notice.",
        "The Tenant may end the lease by giving one month's written notice.",
        "The building was sold for $2 billion in 2019.",
        "The building was sold for $2m in 2026.",
        "The lease was signed by Maria Keller on 12 March 2026.",
        "The lease was signed by Maria Fischer on 12 February 2026.",
        "Fischer signed the lease on 12 February 2026.",
        "The Tenant may sublet the flat.",
        "The Tenant may not end the lease by giving written notice.",
        "Interest on late rent is 35% a year.",
        "The flat has a balcony facing the sea.",
    ],
)
def test_a_false_sentence_is_marked_and_cites_only_what_contradicts_it(check, sentence):
    checked = check(sentence)
    assert (checked.supported, bool(checked.doubt)) == (False, True)
    assert bool(checked.citations) == (checked.verdict == "contradicted")


def test_a_figure_about_something_else_is_no_evidence(check):
    stored = functools.partial(
        check, text="Items left behind are stored for 28 days.", question="How many days of annual leave do I get?"
    )
    assert not stored("You get 28 days of annual leave.").supported


def test_a_figure_from_the_question_is_no_evidence(check):
    assert not check("The rent is £900 a month.", question="Is the rent £900?").supported
    assert not check("The rent is £45 a month.", question="Is the rent £45?").supported


@pytest.mark.parametrize(
    ("sentence", "supported"),
    [
        ("Die Miete beträgt 1150,5 Euro.", True),
        ("Der Zins liegt bei 3.5 %.", True),
        ("Die Miete beträgt 1,15 Euro.", False),
        ("Der Zins liegt bei 35 Prozent.", False),
        ("Haustiere sind erlaubt.", False),
    ],
)
def test_decimal_commas_and_german_denials(check, sentence, supported):
    assert check(sentence, GERMAN, language="de").supported == supported


def test_a_figure_that_code_did_not_work_out_is_marked(check):
    assert not check("The rent and the parking space cost £1,195 a month in total.").supported


def test_a_table_gives_its_scale_and_its_years_once(check):
    row = "Net revenue\t$ 86,392\t$ 79,474"
    table = functools.partial(check, text=row, columns="in millions\n2022\t2021", spans=[(0, len(row))])
    assert table("Net revenue was $86.4 billion in 2022.").supported
    assert not table("Net revenue was $86.4 million in 2022.").supported
    assert not table("Net revenue was $79,474 million in 2022.").supported


@pytest.mark.parametrize(
    ("source", "sentence", "supported"),
    [
        ("The tenant may sublet the flat unless the landlord objects.", "The tenant may not sublet the flat.", False),
        ("The tenant may sublet the flat only with consent.", "The tenant may not sublet it without consent.", True),
        ("Parking is free for visitors.", "Parking is not available for visitors.", False),
        ("The deposit is non-refundable.", "The deposit is not refundable.", True),
        ("Pets are prohibited in the flat.", "Pets are allowed in the flat.", False),
        ("Smoking is not permitted anywhere in the building.", "Yes, smoking in the building is allowed.", False),
        ("No employee shall share the password.", "Employees shall not share the password.", True),
        ("Revenue increased by 12%.", "Revenue decreased by 12%.", False),
        ("Pay the invoice within 30 days.", "Pay the invoice no later than 30 days.", True),
        ("Pay the invoice within 30 days.", "Pay the invoice within 30 months.", False),
        ("Give notice of two weeks.", "Give notice of 14 days.", True),
        ("The late fee is 5% per day.", "The late fee is $5 per day.", False),
        ("The result for the year was -4.2 million.", "The result for the year was 4.2 million.", False),
        ("The lease starts on 2024-03-01.", "The lease starts on 1 March 2024.", True),
        ("The lease starts on 2024-03-01.", "The lease starts on 3 March 2024.", False),
        ("The flat has three bedrooms.", "The flat has one bedroom.", False),
        ("Invoice INV-2041-A is overdue.", "Invoice INV-2041-B is overdue.", False),
        ("The contract was signed by Smith.", "Jones signed the contract.", False),
        ("Employees get 25 days of leave.", "Staff get 25 days of leave.", True),
        ("Unused days expire on 31 March.", "* **Final Deadline**: Unused days expire on 31 March [1].", True),
        ("The tenant must send a letter.", "The tenant must first send a letter.", True),
        ("The landlord pays for water. The tenant pays for electricity.", "The tenant pays for water.", False),
        ("The Buyer shall indemnify the Seller.", "The Seller shall indemnify the Buyer.", False),
        ("The tenant may take out insurance.", "The tenant must take out insurance.", False),
        ("Take 5 mg a day.", "Take 5 g a day.", False),
        ("The tank holds 2.5 litres.", "The tank holds 2,500 ml.", True),
        ("The rent is £300 a week.", "The rent is £300 a month.", False),
        ("Children under 12 travel free.", "Children over 12 travel free.", False),
        ("Nothing shall restrict either Party from hiring.", "It restricts either Party from hiring.", False),
        ("The fee is 5 pounds.", "There are three rules for fees:", True),
        ("The fee is 5 pounds.", "### Key Points", True),
        ("The fee is 5 pounds.", "Smith founded Globex in Paris and was jailed for fraud:", False),
        ("Employees get 25 days.", "The documents do not specify a fee, but employees get 30 days.", False),
        (f"Parcel 2 has the number {'42' * 17}.", f"Parcel 2 has the number {'42' * 17}.", True),
    ],
)
def test_rewordings_pass_and_changes_of_fact_do_not(check, source, sentence, supported):
    assert check(sentence, source).supported == supported


@pytest.mark.parametrize("said", ["Yes.", "No.", "Yes. Pets are not allowed.", "No, pets are not allowed."])
def test_a_yes_or_no_that_no_chat_model_has_checked_does_not_pass(check, said):
    assert check(said, "Pets are not allowed.", "Are pets allowed?").verdict == "unsupported"


def test_a_figure_must_come_from_the_column_that_is_named(check):
    plans = functools.partial(check, text="Gold\t50\t10", columns="Plan\tPrice\tSeats", spans=[(0, 10)])
    assert plans("The Gold price is 50, with 10 seats.").supported
    assert not plans("The Gold price is 10.").supported


def test_a_figure_must_come_from_the_row_that_is_named(check):
    charges = functools.partial(
        check, text="Rent\t900\tMonthly\nDeposit\t1325\tBefore moving in", spans=[(0, 16), (17, 46)]
    )
    assert charges("The deposit is 1325, before moving in.").supported
    assert not charges("The rent is 1325, before moving in.").supported


def test_chinese_numerals_are_figures(check):
    notice = functools.partial(check, text="租客必须提前三十天通知房东。", question="多久？", language="zh")
    assert notice("租客必须提前30天通知房东。").supported
    assert not notice("租客必须提前六十天通知房东。").supported


@settings(max_examples=15)
@given(st.text(st.sampled_from("019.,%$-:/ mA*#十天\n"), max_size=40), st.text(max_size=30))
def test_no_sentence_breaks_the_check(check, figures, anything):
    checked = check(f"The total {anything} {figures}", f"The total was {figures} in all.".replace("\n", " "))
    assert bool(checked.citations) == (checked.verdict in ("supported", "contradicted"))


@pytest.mark.parametrize(
    ("sentence", "verdict"),
    [("Pets are not allowed.", "supported"), ("Pets are allowed.", "contradicted"), ("It has a lift.", "unsupported")],
)
def test_a_sentence_is_checked_against_a_source_in_another_language(check, sentence, verdict):
    checked = check(sentence, GERMAN, language="de", said_in="en")
    assert checked.verdict == verdict
    assert all(quote.text == "Haustiere sind nicht erlaubt." for quote in checked.citations)


def test_only_the_clause_that_matters_is_cited_from_a_long_sentence(check):
    duties = (
        "The Supplier shall keep full and accurate records of every delivery that it makes under this agreement; "
        "the Supplier shall insure the goods against fire and theft; and the Customer shall give access to its "
        "warehouse on every working day between the hours that the parties have agreed."
    )
    (quote,) = check("The Supplier has to insure the goods against theft.", duties).citations
    assert quote.text == duties[quote.start : quote.end] == "the Supplier shall insure the goods against fire and theft"


@pytest.mark.parametrize(("pressure", "supported"), [("1.5", True), ("2.5", False)])
def test_a_row_may_be_repeated_with_the_names_of_its_columns(check, pressure, supported):
    row = "E4\tThe water pressure is too low\tOpen the valve until the gauge shows 1.5 bar"
    said = (
        f"E4 means the water pressure is too low (Meaning), Open the valve until the gauge shows {pressure} bar (Cure)."
    )
    assert check(said, row, columns="Code\tMeaning\tCure", spans=[(0, len(row))]).supported == supported
