from hypothesis import given
from hypothesis import strategies as st

from citelight.generation.sentence_stream import Draft
from citelight.verification.claims import claim_spans


def written(text):
    draft = Draft("en")
    shown = ""
    for start in range(0, len(text), 3):
        shown += draft.add(text[start : start + 3])
    draft.finish()
    return draft, shown


def test_a_list_is_cut_item_by_item_as_it_streams_and_a_bare_yes_stays_with_its_reason():
    items = ["Here is a list:", "1. Rent is £1,150 a month.", "2. Parking costs £99.", "Yes. Smoking is prohibited."]
    draft, shown = written(text := "\n\n".join(items))
    assert shown == draft.text == text
    assert [text[start:end] for start, end in draft.spans] == items


def test_the_models_repetition_is_cut():
    draft, _ = written("The rent is £1,150 a month. " * 3)
    assert (draft.is_repeating, draft.text) == (True, "The rent is £1,150 a month.")


@given(st.lists(st.sampled_from(["Yes.", "No,", "Rent", "is 5.", "\n", "\r\n", "- ", "Dr.", "是。", " ", "?"])))
def test_no_word_of_a_text_escapes_the_check(words):
    text = " ".join(words)
    checked = "".join(text[start:end] for start, end in claim_spans(text, "en"))
    assert list(filter(str.isalnum, checked)) == list(filter(str.isalnum, text))


def test_a_title_ends_no_sentence():
    assert len(claim_spans("Mr. Holt will lend Ms. Lind and Mx. Ray a ladder. It is long.", "en")) == 2


def test_an_answer_that_opens_with_you_gets_its_capital():
    assert written("you owe nothing, and you may go.")[1] == "You owe nothing, and you may go."
