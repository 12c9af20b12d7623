"""What is done with each verdict. The entailment model is real, and the chat model is scripted."""

import threading

import pytest

from citelight.domain.events import Status, TaskProgress, Token
from citelight.domain.request import LONGEST_CHECKED, Check
from citelight.models.search_models import SearchModels
from citelight.system.errors import QuestionError
from making import Shelf

LEASE = {"lease.txt": "The rent is £1,140 a month. Pets are not allowed in the flat. The garden is shared."}
YES_OR_NO = {"The user asks": "whether", "Answer (yes, no or unknown):": "yes"}


@pytest.fixture
def shelf(shared_app, tmp_path):
    return Shelf(shared_app, tmp_path)


def verdicts(answer):
    assert all(answer.text[s.start :].startswith(s.text) for s in answer.sentences)
    return [sentence.verdict for sentence in answer.sentences]


def test_a_contradicted_sentence_is_rewritten_once(shelf, script):
    said = "The rent is £1,410 a month. The garden is shared."
    script({"Answer:": said, "Correct:": "You pay £1,140 a month in rent."})
    answer = shelf.put(LEASE).ask("What is the rent?")
    assert answer.text == "You pay £1,140 a month in rent. The garden is shared."
    assert (verdicts(answer), answer.warning) == (["supported", "supported"], "")


def test_a_later_sentence_that_is_contradicted_gives_way_to_the_quote(shelf, script):
    script({"Answer:": "The garden is shared. The rent is £1,410 a month."})
    answer = shelf.put(LEASE).ask("What is the rent?")
    assert (answer.text, verdicts(answer)) == ("The garden is shared. “The rent is £1,140 a month.”", ["supported"] * 2)


def test_an_answer_that_cannot_be_put_right_stays_marked_beside_what_contradicts_it(shelf, script):
    script({"Answer:": "The rent is £1,410 a month.", "Correct:": "The rent is £1,401 a month."})
    answer = shelf.put(LEASE).ask("What is the rent?")
    assert (verdicts(answer), bool(answer.warning)) == (["contradicted"], True)
    assert [quote.text for quote in answer.citations] == ["The rent is £1,140 a month."]


def test_a_wrong_yes_before_a_true_reason_is_put_right(shelf, script):
    script(YES_OR_NO | {"Answer: Yes,": "pets are not allowed.", "Can I keep pets? Answer (yes or no):": "no"})
    answer = shelf.put(LEASE).ask("Can I keep pets?")
    assert (answer.text, verdicts(answer)) == ("No, pets are not allowed.", ["supported"])


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("Check-in opens at 14:00.", "Check-in opens at 2 pm."),
        ("Turning it off overnight uses more power.", "You should not turn it off overnight: that uses more power."),
        ("The rent is £900 a month.", "According to the sources, the rent is £900 a month."),
    ],
)
def test_what_the_entailment_model_leaves_open_the_chat_model_may_confirm(shelf, script, source, said):
    script({"Verdict:": ["true", "unknown"]})
    shelf.put({"a.txt": source})
    assert [shelf.ask("Check", Check(said)).sentences[0].supported for _ in range(2)] == [True, False]


def test_a_no_may_repeat_the_questions_own_figure(shelf, script):
    question = "Can I have a bonfire at 2 pm?"
    script({f"{question} Answer (yes or no):": "no"})
    shelf.put({"a.txt": "Bonfires are allowed only after 4 pm."})
    said = ("No, you cannot have a bonfire at 2 pm.", "Yes, you can have a bonfire at 2 pm.")
    assert [shelf.ask("Check", Check(text, question)).sentences[0].supported for text in said] == [True, False]


def test_the_chat_model_is_told_the_date_of_a_note_that_says_today(shelf, script):
    model = script({"Verdict:": "true"})
    shelf.put({"2026-03-23.md": "This evening a pickup backed into our car."})
    assert shelf.ask("Check", Check("A pickup hit the car on 23 March 2026.")).sentences[0].supported
    assert "(dated 23 March 2026)" in model.prompts[-1]


def test_a_failed_answer_is_announced_and_no_verdict_comes_before_the_check(shelf, script):
    script({"Answer:": "The flat has a sauna.", "Verdict:": "unknown"})
    *events, answer = shelf.app.ask(shelf.put(LEASE).question("What comes with the flat?"))
    assert (type(events[-2]), type(events[-1]), events[-1].keeps_text) == (Token, Status, True)
    assert (verdicts(answer), answer.citations, bool(answer.warning)) == (["unsupported"], [], True)


def test_that_the_documents_do_not_say_is_no_invention(shelf, script):
    script({"Answer:": "The lease does not say who mows the lawn.", "Verdict:": "unknown", "This line is a": "gap"})
    assert not shelf.put(LEASE).ask("Who mows the garden?").found


def test_each_sentence_of_a_text_gets_its_verdict_without_a_chat_model(shelf, script):
    script(None)
    text = "# Notes\r\nRent comes to £1,140 monthly. Pets are allowed in the flat.\n- The flat has a sauna."
    answer = shelf.put(LEASE).ask("Check", Check(text))
    assert (answer.text, verdicts(answer)) == (
        text.replace("\r", ""),
        ["no_claim", "supported", "contradicted", "unsupported"],
    )
    assert [quote.text for quote in answer.citations] == [
        "The rent is £1,140 a month.",
        "Pets are not allowed in the flat.",
    ]
    assert "2 of 3" in answer.warning


def test_one_firms_contract_does_not_bear_out_a_sentence_about_another(shelf, script):
    script(None)
    orlan = "NDA with Orlan Ltd\n\nEach party keeps the other's plans secret for two years."
    brisk = "NDA with Brisk Ltd\n\nThis NDA is governed by the law of California."
    shelf.put({"a.txt": orlan, "b.txt": brisk})
    said = "The {} NDA is governed by the law of California."
    checked = [shelf.ask("Check", Check(said.format(firm))).sentences[0] for firm in ("Orlan", "Brisk")]
    assert [sentence.supported for sentence in checked] == [False, True]


def test_a_stopped_check_gives_no_verdict_to_what_it_did_not_reach(shelf, script):
    script(None)
    stop, text = threading.Event(), "The garden is shared. The rent is £5. The flat has a sauna."
    for event in shelf.app.ask(shelf.put(LEASE).question("Check"), Check(text), stop=stop):
        if isinstance(event, TaskProgress) and event.done:
            stop.set()
    assert (event.stopped, verdicts(event)) == (True, ["supported"])


@pytest.mark.parametrize("text", [" \n", "a" * (LONGEST_CHECKED + 1)], ids=["empty", "too long"])
def test_a_text_that_cannot_be_checked_is_refused(shelf, script, text):
    script(None)
    with pytest.raises(QuestionError):
        shelf.put(LEASE).ask("Check", Check(text))


def test_without_the_entailment_model_the_chat_model_judges_and_with_neither_nothing_passes(shelf, script, monkeypatch):
    monkeypatch.setattr(SearchModels, "has_checker", False)
    model = script({"Verdict:": ["true", "false"], "Answer:": "You share the garden."})
    answer = shelf.put(LEASE).ask("Check", Check("You share the garden. The garden is private."))
    assert verdicts(answer) == ["supported", "contradicted"]
    model.can_judge = False
    assert verdicts(shelf.ask("Is the garden shared?")) == ["unsupported"]
    with pytest.raises(QuestionError, match="models get checker"):
        shelf.ask("Check", Check("You share the garden."))
