import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citelight.text.language import language_of
from citelight.text.sentences import pieces, sentence_spans
from citelight.text.terms import content_terms, terms


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Dr. Lee paid $1.5m on Jan. 3, e.g. by wire.", "😀 She left.", "Clause 4.2. applies."]),
        ("en", ["4.2. The rent is due.", "It is late."]),
        ("de", ["Am 3. Mai kam z. B. die Miete.", "Sie war hoch."]),
        ("zh", ["这是一句话。", "第二句！"]),
    ],
)
def test_sentences_end_where_a_reader_would_end_them(language, sentences):
    text = " ".join(sentences)
    assert [text[a:b] for a, b in sentence_spans(text, language)] == sentences


@given(st.text(st.sampled_from('aB 1.,;!?"(\n\t。😀é'), max_size=200) | st.text(max_size=80), st.integers(5, 60))
def test_no_character_is_lost_or_repeated(text, longest):
    spans = [piece for span in sentence_spans(text, "en") for piece in pieces(text, span, longest)]
    assert all(0 < end - start <= longest for start, end in spans)
    assert all(a[1] <= b[0] for a, b in itertools.pairwise(spans))
    assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())


@given(st.text(max_size=60), st.sampled_from(["en", "de", "zh", "ar"]))
def test_terms_hold_nothing_that_the_keyword_index_takes_for_syntax(text, language):
    for term in terms(text, language):
        assert term
        assert all(c.isalnum() or c == "_" or not c.isascii() for c in term)


@pytest.mark.parametrize(
    ("asked", "written", "language"),
    [
        ("terminating", "Terminated", "en"),
        ("CAFE", "café", "en"),
        ("office", "oﬃce", "en"),
        ("inv2041", "INV-2041", "en"),
        ("1250", "1,250.00", "en"),
        ("Kündigungen", "Kündigung", "de"),
        ("договора", "договор", "ru"),
        ("押金", "租客支付押金两个月", "zh"),
        ("ค่าเช่า", "จ่ายค่าเช่าทุกเดือน", "th"),
    ],
)
def test_spellings_of_one_word_meet(asked, written, language):
    assert set(terms(asked, language)) & set(terms(written, language))


def test_a_footnote_mark_stays_with_the_sentence_that_it_touches():
    text = "We sold 40 crates.¹²,¹³ It is 5 m². ¹ See the note."
    sentences = [text[start:end] for start, end in sentence_spans(text, "en")]
    assert sentences == ["We sold 40 crates.¹²,¹³", "It is 5 m².", "¹ See the note."]


def test_clause_numbers_stay_exact():
    assert not set(content_terms("4.2", "en")) & set(content_terms("42 or 2.4 or 4", "en"))


def test_a_short_question_is_taken_for_the_language_expected():
    assert language_of("and for 2022?") == language_of("Cesarean section") == "en"
    assert language_of("Wie hoch ist die monatliche Miete?") == "de"
