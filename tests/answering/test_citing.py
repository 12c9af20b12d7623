from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citelight.answering.choosing import Excerpt
from citelight.answering.citing import Citer
from citelight.generation.draft import Draft
from citelight.language.sentences import sentence_spans
from citelight.library.documents import Source
from citelight.library.files import Stamp
from citelight.library.passages import Passage
from citelight.models.searchers import SearchModels
from citelight.search.hit import Hit

LEASE = (
    "The rent is £1,150 a month. The parking space costs £45 a month. "
    "The lease was signed by Maria Keller on 12 February 2026. The Tenant must not sublet the flat. "
    "The Tenant may end the lease by giving two months' written notice. The building was sold for $2m in 2019. "
    "Smoking is prohibited in the building. Interest on late rent is 3.5% a year."
)
GERMAN = "Die Miete beträgt 1.150,50 Euro im Monat. Der Zins liegt bei 3,5 Prozent. Haustiere sind nicht erlaubt."


@pytest.fixture(scope="module")
def citer(real_models):
    models = SearchModels(real_models, "english")

    def make(text, question="What does it say?", language="en", columns="", spans=None):
        passage = Passage(0, None, "", columns, tuple(spans or sentence_spans(text, language)), text)
        hit = Hit(Source(1, 1, "digest", language, "", None, 1, Path("a.txt"), Stamp(0, 0)), passage, 0, 0, 0)
        return Citer(question, language, [Excerpt(hit, i) for i in range(len(passage.sentences))], models)

    yield make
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
        ("According to the sources, rent is £1,150 a month and parking costs £45.", ["The parking", "The rent"]),
    ],
)
def test_a_true_sentence_cites_its_source(citer, sentence, cited):
    checked = citer(LEASE).cite(sentence, 0)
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
def test_a_false_sentence_is_marked_and_cites_nothing(citer, sentence):
    checked = citer(LEASE).cite(sentence, 0)
    assert (checked.supported, checked.citations, bool(checked.doubt)) == (False, (), True)


def test_a_figure_about_something_else_is_no_evidence(citer):
    stored = citer("Items left behind are stored for 28 days.", "How many days of annual leave do I get?")
    assert not stored.cite("You get 28 days of annual leave.", 0).supported


def test_a_figure_from_the_question_is_no_evidence(citer):
    assert not citer(LEASE, "Is the rent £900?").cite("Yes, the rent is £900 a month.", 0).supported
    assert not citer(LEASE, "Is the rent £45?").cite("Yes, the rent is £45 a month.", 0).supported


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
def test_decimal_commas_and_german_denials(citer, sentence, supported):
    assert citer(GERMAN, "Was steht da?", "de").cite(sentence, 0).supported == supported


def test_a_figure_that_code_did_not_work_out_is_marked(citer):
    assert not citer(LEASE).cite("The rent and the parking space cost £1,195 a month in total.", 0).supported


def test_a_table_gives_its_scale_and_its_years_once(citer):
    row = "Net revenue\t$ 86,392\t$ 79,474"
    table = citer(row, columns="in millions\n2022\t2021", spans=[(0, len(row))])
    assert table.cite("Net revenue was $86.4 billion in 2022.", 0).supported
    assert not table.cite("Net revenue was $86.4 million in 2022.", 0).supported
    assert not table.cite("Net revenue was $79,474 million in 2022.", 0).supported


def written(text):
    draft = Draft("en")
    shown = ""
    for start in range(0, len(text), 3):
        shown += draft.add(text[start : start + 3])
    draft.finish()
    return draft, shown


def test_a_list_is_checked_item_by_item_as_it_streams(citer):
    text = "Here is a list:\n\n1. Rent is £1,150 a month.\n2. Parking costs £99.\n\nYes. Smoking is prohibited."
    draft, shown = written(text)
    assert shown == draft.text == text
    sentences = draft.cited(citer(LEASE))
    assert [(s.supported, len(s.citations)) for s in sentences] == [(True, 0), (True, 1), (False, 0), (True, 1)]
    assert all(text[s.start :].startswith(s.text) for s in sentences)


def test_the_models_repetition_is_cut():
    draft, _ = written("The rent is £1,150 a month. " * 3)
    assert (draft.is_repeating, draft.text) == (True, "The rent is £1,150 a month.")


@pytest.mark.parametrize(
    ("source", "sentence", "supported"),
    [
        ("The tenant may sublet the flat unless the landlord objects.", "The tenant may not sublet the flat.", False),
        ("The tenant may sublet the flat only with consent.", "The tenant may not sublet it without consent.", True),
        ("Parking is free for visitors.", "Parking is not available for visitors.", False),
        ("The deposit is non-refundable.", "The deposit is not refundable.", True),
        ("Pets are prohibited in the flat.", "Pets are allowed in the flat.", False),
        ("Smoking is not permitted anywhere in the building.", "Yes, smoking in the building is allowed.", False),
        (
            "They will not, and will not let others, hire staff.",
            "They will, and will not let others, hire staff.",
            False,
        ),
        ("No employee shall share the password.", "Employees shall not share the password.", True),
        ("Revenue increased by 12%.", "Revenue decreased by 12%.", False),
        ("Pay the invoice within 30 days.", "Pay the invoice no later than 30 days.", True),
        ("Pay the invoice within 30 days.", "Pay the invoice within 30 months.", False),
        ("Give notice of two weeks.", "Give notice of 14 days.", True),
        ("The late fee is 5% per day.", "The late fee is $5 per day.", False),
        ("The result for the year was -4.2 million.", "The result for the year was 4.2 million.", False),
        ("The lease starts on 2024-03-01.", "The lease starts on 1 March 2024.", True),
        ("The lease starts on 2024-03-01.", "The lease starts on 3 March 2024.", False),
        ("Check-in opens at 14:00.", "Check-in opens at 2 pm.", True),
        ("The flat has three bedrooms.", "The flat has one bedroom.", False),
        ("Invoice INV-2041-A is overdue.", "Invoice INV-2041-B is overdue.", False),
        ("The contract was signed by Smith.", "Jones signed the contract.", False),
        ("Employees get 25 days of leave.", "Staff get 25 days of leave.", True),
        ("Unused days expire on 31 March.", "* **Final Deadline**: Unused days expire on 31 March [1].", True),
        ("The tenant must send a letter.", "The tenant must first send a letter.", True),
        ("The fee is 5 pounds.", "There are three rules for fees:", True),
        ("The fee is 5 pounds.", "### Key Points", True),
        ("The fee is 5 pounds.", "Smith founded Globex in Paris and was jailed for fraud:", False),
        ("Employees get 25 days.", "The documents do not specify a fee, but employees get 30 days.", False),
        ("Employees get 25 days.", "The documents do not specify a fee, but employees get 25 days.", True),
        (f"Parcel 2 has the number {'42' * 17}.", f"Parcel 2 has the number {'42' * 17}.", True),
    ],
)
def test_rewordings_pass_and_changes_of_fact_do_not(citer, source, sentence, supported):
    assert citer(source).cite(sentence, 0).supported == supported


@pytest.mark.parametrize(("source", "right"), [("Pets are allowed.", "Yes."), ("Pets are not allowed.", "No.")])
def test_a_bare_yes_or_no_is_checked_too(citer, source, right):
    verdicts = {reply: citer(source, "Are pets allowed?").cite(reply, 0).supported for reply in ("Yes.", "No.")}
    assert verdicts == {"Yes.": right == "Yes.", "No.": right == "No."}


def test_a_figure_must_come_from_the_column_that_is_named(citer):
    plans = citer("Gold\t50\t10", columns="Plan\tPrice\tSeats", spans=[(0, 10)])
    assert plans.cite("The Gold price is 50, with 10 seats.", 0).supported
    assert not plans.cite("The Gold price is 10.", 0).supported


def test_what_is_not_permitted_cannot_be_done(citer):
    rule = citer("Smoking is not permitted anywhere in the flat.", "Can I smoke in the flat?")
    assert not rule.cite("Yes, you can smoke in the flat.", 0).supported
    assert rule.cite("No, you cannot smoke in the flat.", 0).supported


def test_the_premise_of_a_why_question_may_be_repeated(citer):
    advice = citer("Turning it off overnight uses more power.", "Why should I not turn it off overnight?")
    assert advice.cite("You should not turn it off overnight, because that uses more power.", 0).supported


def test_a_figure_must_come_from_the_row_that_is_named(citer):
    charges = citer("Rent\t900\tMonthly\nDeposit\t1325\tBefore moving in", spans=[(0, 16), (17, 46)])
    assert charges.cite("The deposit is 1325, before moving in.", 0).supported
    assert not charges.cite("The rent is 1325, before moving in.", 0).supported


def test_chinese_numerals_are_figures(citer):
    notice = citer("租客必须提前三十天通知房东。", "多久？", "zh")
    assert notice.cite("租客必须提前30天通知房东。", 0).supported
    assert not notice.cite("租客必须提前六十天通知房东。", 0).supported


@given(st.text(st.sampled_from("019.,%$-:/ mA*#十天\n"), max_size=40), st.text(max_size=30))
def test_no_sentence_breaks_the_check(citer, figures, anything):
    checked = citer(f"The total was {figures} in all.".replace("\n", " ")).cite(f"The total {anything} {figures}", 0)
    assert checked.supported or not checked.citations


@pytest.mark.parametrize(("pressure", "supported"), [("1.5", True), ("2.5", False)])
def test_a_row_may_be_repeated_with_the_names_of_its_columns(citer, pressure, supported):
    row = "E4\tThe water pressure is too low\tOpen the valve until the gauge shows 1.5 bar"
    said = (
        f"E4 means the water pressure is too low (Meaning), Open the valve until the gauge shows {pressure} bar (Cure)."
    )
    assert citer(row, columns="Code\tMeaning\tCure", spans=[(0, len(row))]).cite(said, 0).supported == supported
