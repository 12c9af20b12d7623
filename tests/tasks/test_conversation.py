import pytest

from citelight.domain.request import Compose, Reply
from citelight.domain.turns import history, last_answer
from citelight.storage import turns
from making import Shelf

ASKED = "What are the rent and the deposit?"
SAID = "The rent is £900 a month. The deposit is £1,200."
MAIL = "From: Ida <ida@example.org>\nDate: {} Jun 2026 09:00:00 +0100\nSubject: Visit\n\n{}\n"


@pytest.fixture(scope="module")
def shelf(shared_app, tmp_path_factory):
    mails = {"b.eml": MAIL.format(1, "The keys are ready."), "a.eml": MAIL.format(9, "The plumber comes on 12 June.")}
    return Shelf(shared_app, tmp_path_factory.mktemp("flat")).put({"lease.txt": f"{SAID} Pets are welcome."} | mails)


@pytest.fixture
def earlier(shelf, script):
    script({"Answer:": SAID})
    return shelf.ask(ASKED)


def rewritten(shelf, earlier, **scope):
    return list(shelf.app.ask(shelf.question("again", (ASKED, SAID), **scope), Compose(), earlier=earlier))[-1]


@pytest.mark.parametrize("is_known", [True, False], ids=["window", "script"])
def test_a_rewrite_keeps_its_citations(shelf, script, earlier, is_known):
    script({"": "- Rent: £900 a month\n- Deposit: £1,200"})
    answer = rewritten(shelf, earlier if is_known else None)
    assert [s.citations for s in answer.sentences] == [s.citations for s in earlier.sentences] != [(), ()]


def test_a_translation_keeps_its_citations_and_a_changed_figure_gives_way_to_the_quote(shelf, script, earlier):
    french = "Le loyer est de 900 livres par mois. Le dépôt de garantie est de 1 300 livres."
    script({"": french})
    rent, deposit = rewritten(shelf, earlier).sentences
    assert (rent.citations, deposit.text) == (earlier.sentences[0].citations, f"“{deposit.citations[0].text}”")
    assert "1,200" in deposit.text


def test_a_rewrite_cites_nothing_outside_the_scope(shelf, script, earlier):
    script({"": SAID})
    assert not rewritten(shelf, earlier, documents=("a.eml",)).citations


def test_a_reply_to_the_last_mail_cites_its_facts_and_leaves_its_courtesies_alone(shelf, script):
    letter = "Dear Ida,\nThe plumber comes on 12 June.\nThe boiler is new.\nKind regards"
    script(
        {"Kind:": "draft", "Search:": "last mail", "": letter, "Verdict:": "unknown"}
        | {"This line is a": ["courtesy", "fact", "courtesy"]}
    )
    answer = shelf.ask("Draft a reply to the last mail")
    assert {quote.name for quote in answer.context} == {"a.eml"}
    assert [s.supported for s in answer.sentences] == [True, True, False, True]
    assert answer.sentences[1].citations[0].text == "The plumber comes on 12 June."


def test_a_reply_looks_up_the_senders_questions_and_leaves_out_what_the_mail_quotes(shared_app, tmp_path, script):
    asked = "When was invoice 104 due?"
    mail = MAIL.format(9, f"We open on 24 July. {asked}\n\n> Agreed. We open on 10 July.")
    shelf = Shelf(shared_app, tmp_path).put({"a.eml": mail, "bills.txt": "Invoice 104 was due on 2 May."})
    letter = f"Invoice 104 was due on 2 May.\n{asked}"
    script({"Kind:": "draft", "Search:": "last mail", "": letter, "Verdict:": "unknown"})
    answer = shelf.ask("Draft a reply to the last mail")
    assert "10 July" not in answer.trace.prompt
    assert [[quote.name for quote in s.citations] for s in answer.sentences] == [["bills.txt"], []]


def test_thanks_get_a_line_and_no_search_and_do_not_become_the_last_answer(shelf, script, earlier):
    script({"Kind:": "chat", "Sort:": "thanks", "Language:": "en"})
    thanks = shelf.ask("thanks")
    assert (thanks.text, thanks.found, thanks.trace.queries, thanks.request) == (
        "Glad to help.",
        True,
        (),
        Reply("thanks"),
    )
    chat = turns.save(shelf.app.library, shelf.id, None, ASKED, earlier).chat
    turns.save(shelf.app.library, shelf.id, chat, "thanks", thanks)
    saved = turns.load(shelf.app.library, chat)
    assert (history(saved), last_answer(saved)) == ((ASKED, SAID), earlier)
