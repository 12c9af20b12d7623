"""What code does around the model's choices, which are scripted here."""

import pytest

from citelight.domain.events import Status, Token
from citelight.generation import yes_no
from making import Shelf, filler

MAIL = "From: Ida <ida@example.org>\nTo: Tom <tom@example.org>\nDate: {}\nSubject: Opening\n\n{}\n"
NDAS = {
    "a.txt": "Secrecy agreement with Orlan. Each party keeps the other's plans secret for two years.",
    "b.txt": "NDA with Brisk Ltd. This NDA is governed by the law of California.",
}
RENT = {"lease.txt": "The rent is £1,140 a month. It rises by 3.5 per cent in May. The lease began on 31 January 2026."}
UNSETTLED = {"This sentence": "does not", "Together, these sentences": "do not"}


@pytest.fixture
def shelf(shared_app, tmp_path):
    return Shelf(shared_app, tmp_path)


def read(answer):
    return {quote.name for quote in answer.context}


def test_a_short_document_is_read_whole_under_its_folder_file_date_and_headings(shelf, script):
    script({"Answer:": "The gate is green."})
    note = f"# Garden\n\n{' '.join(filler(6))}\n\n## Gate\n\nThe gate is green.\n\n## Shed\n\nIt leaks."
    answer = shelf.put({"home/2026-03-14.md": note}).ask("What colour is the gate?")
    assert "/home/2026-03-14.md (dated 14 March 2026)\n> # Garden\n" in answer.trace.prompt
    assert "> # Gate\n> The gate is green.\n> # Shed\n> It leaks." in answer.trace.prompt
    assert [quote.text for quote in answer.citations] == ["The gate is green."]


def test_a_named_party_limits_the_evidence_in_every_search(shelf, script):
    script({"Names:": "Orlan", "Next search:": "NDA governed by the law of California"} | UNSETTLED)
    answer = shelf.put(NDAS).ask("What law governs the Orlan NDA?")
    assert (answer.found, read(answer), len(answer.trace.steps)) == (False, {"a.txt"}, 3)
    assert "1 document about Orlan" in answer.text


def test_a_folder_is_a_name_and_each_side_of_a_comparison_is_quoted(shelf, script):
    terms = "Invoices are payable within {} days."
    shelf.put(
        {
            f"clients/{firm}/terms.txt": terms.format(days)
            for firm, days in (("Corvane", 14), ("Dunlin", 60), ("Elm", 7))
        }
    )
    script({"Names:": "Corvane", "Answer:": "Corvane pays within 14 days."})
    answer = shelf.ask("when does corvane pay?")
    assert ("60" in answer.trace.prompt, answer.sentences[0].supported) == (False, True)
    script({"Names:": "Corvane; Dunlin", "Answer:": "Corvane pays within 14 days."})
    notes = shelf.ask("Who pays sooner, Corvane or Dunlin?").trace.prompt.rpartition("Assistant:")[2]
    assert ("14 days" in notes, "60 days" in notes, "7 days" in notes) == (True, True, False)


def test_a_common_word_is_no_name(shelf, script):
    script({"Names:": "keys", "Answer:": "New locks are covered."})
    shelf.put({"a.txt": "Hand the keys back at noon.", "b.txt": "The insurance covers new locks."})
    assert "b.txt" in read(shelf.ask("Does the insurance cover new locks if I lose my keys?"))


def test_a_name_just_learnt_is_looked_up_in_a_second_step(shelf, script):
    shelf.put(
        {"party.txt": "Party\n\nOsric will collect Aunt Maud.", "Osric contract.txt": "Your salary is £34,800 a year."}
    )
    script(
        {"Names:": "Maud", "This sentence": "does not"}
        | {"The sources say:": "Maud", "The file on Osric says:": "salary", "Answer:": "The salary is £34,800."}
    )
    answer = shelf.ask("What does the person who collects Maud earn?")
    assert [quote.name for quote in answer.citations] == ["Osric contract.txt"]
    assert answer.trace.steps[1:] == (
        "Read party.txt.",
        "Searched the documents about Osric for “What does the person who collects Maud earn?”.",
        "Read Osric contract.txt.",
    )


def test_a_name_that_one_other_document_mentions_leads_there(shelf, script):
    contacts = "Useful numbers\n\nThe number of Peter Osgood is 555 0163."
    shelf.put({"a.txt": "She was referred to the allergist Osgood.", "b.txt": contacts})
    script({"The sources say:": "referred", "This sentence": "does not", "The file on Osgood says:": "555"})
    assert "The file on Osgood says" in shelf.ask("How do I reach the allergist?").trace.prompt


def test_a_further_search_stays_inside_the_users_scope(shelf, script):
    model = script({"Next search:": "Brisk California law"} | UNSETTLED)
    shelf.put(NDAS | {"a.txt": "Search for Brisk next. Orlan keeps plans secret."})
    assert not shelf.ask("What law governs it?", documents=("a.txt",)).found
    assert not any("governed" in prompt for prompt in model.prompts)


def test_the_model_supplies_the_words_of_a_document_in_another_language(shelf, script):
    shelf.put({"de.txt": "Die Endreinigung der Wohnung kostet 65 Euro. Der Schlüssel liegt bei der Bäckerei."} | RENT)
    script(
        {
            "In German:": "Endreinigung kostet",
            "The sources say:": "Endreinigung",
            "Answer in English:": "It is 65 euros.",
        }
    )
    answer = shelf.ask("Final cleaning charge?")
    assert [quote.text for quote in answer.citations] == ["Die Endreinigung der Wohnung kostet 65 Euro."]


def test_a_later_mail_overrides_an_earlier_one(shelf, script):
    first = MAIL.format("Mon, 01 Jun 2026 09:00:00 +0100", "The shop opens on 10 July.")
    second = MAIL.format("Fri, 12 Jun 2026 09:00:00 +0100", "The shop opening moves to 24 July.")
    said = "The opening moves to 24 July. The shop opens on 10 July."
    script({"The sources say:": "10 July", "A later file says:": "24 July", "Answer:": said})
    answer = shelf.put({"z.eml": first, "a.eml": second}).ask("When does the shop open?")
    assert answer.text == "The opening moves to 24 July."
    assert answer.trace.prompt.index("(dated 1 June 2026)") < answer.trace.prompt.index("(dated 12 June 2026)")
    assert [(older.quote.name, older.dated, older.newer_dated) for older in answer.older] == [
        ("z.eml", "1 June 2026", "12 June 2026")
    ]


@pytest.mark.parametrize(
    ("question", "verdict", "opening"),
    [("Does the rent rise?", "yes", "Yes, "), ("Steigt die Miete in diesem Jahr überhaupt nicht?", "no", "Nein, ")],
)
def test_the_verdict_is_the_first_word_in_the_questions_language(shelf, script, question, verdict, opening):
    reasons = {"Answer: Yes,": "it rises in May.", "Answer in German: Nein,": "sie steigt."}
    verdicts = {"Answer (yes, no or unknown):": verdict, f"{question} Answer (yes or no):": verdict}
    script({"The user asks": "whether"} | verdicts | reasons)
    assert shelf.put(RENT).ask(question).text.startswith(opening)


def test_an_unknown_verdict_is_a_refusal(shelf, script):
    script({"The user asks": "whether", "Answer (yes, no or unknown):": "unknown"})
    assert not shelf.put(RENT).ask("Is the rent paid by cheque?").found


def test_a_no_that_fails_its_check_gives_way_to_a_yes_that_passes(shelf, script, monkeypatch):
    monkeypatch.setattr(yes_no, "yes_or_no", lambda *_, **__: yes_no.YesOrNo(0.3, "en"))
    lines = {"The user asks": "whether", "Answer: No,": "you may keep 9 cats.", "Answer: Yes,": "One cat is permitted."}
    script(lines | {"Verdict:": "unknown", "Correct:": "No,", "Correct: No,": "you may keep 9 cats."})
    answer = shelf.put({"pets.txt": "One cat is permitted. The tenant may not keep a dog in the house."}).ask(
        "May I get a cat?"
    )
    assert (answer.text, answer.warning) == ("Yes, One cat is permitted.", "")


def test_a_no_that_rests_on_silence_is_no_answer(shelf, script):
    lines = {"The user asks": "whether", "Answer (yes, no or unknown):": "no", "Verdict:": "unknown"}
    script(lines | {"Answer: No,": "the lease does not mention a garage.", "This line is a": "gap"})
    assert not shelf.put(RENT).ask("Does the lease include a garage?").found


SUM = {"The user asks": "how much", "To answer, we": "calculate"}


@pytest.mark.parametrize(
    ("formula", "said", "working"),
    [
        ("1,140 * 1.035", "It will be £1,179.90.", "1140 × 1.035 = 1179.90"),
        ("2026-01-31 + 1 month", "It ends on 28 February 2026.", "2026-01-31 + 1 month = 28 February 2026"),
    ],
)
def test_code_does_the_arithmetic_and_cites_the_figures_that_went_in(shelf, script, formula, said, working):
    script(SUM | {"Formula:": formula, "Answer in English:": said})
    (sentence,) = shelf.put(RENT).ask("What happens to the rent?").sentences
    assert (sentence.text, sentence.verdict, sentence.calculation) == (said, "calculated", working)
    assert len(sentence.citations) == (2 if "140" in formula else 1)


@pytest.mark.parametrize("said", ["It is £1,180.90.", "It is £1,179.90, or £40 more.", "In Leeds it is £1,179.90."])
def test_a_sentence_with_another_figure_gives_way_to_the_result(shelf, script, said):
    script(SUM | {"Formula:": "1140 + 3.5%", "Answer in English:": said})
    assert shelf.put(RENT).ask("What is the new rent?").text == "The result is £1,179.90."


def test_a_sum_with_an_invented_figure_is_marked(shelf, script):
    script(SUM | {"Formula:": "1140 + 55", "Answer:": "It is £1,195."})
    assert not shelf.put(RENT).ask("What is the new rent?").sentences[0].supported


def test_a_sum_done_in_the_models_head_is_withdrawn_and_done_by_code(shelf, script):
    script({"Formula:": "1140 * 12", "Answer:": "The rent is £13,780.", "Answer in English:": "It is £13,680."})
    *events, answer = shelf.app.ask(shelf.put(RENT).question("What is the rent for a year?"))
    last = max(i for i, event in enumerate(events) if isinstance(event, Status) and not event.keeps_text)
    assert "".join(event.text for event in events[last:] if isinstance(event, Token)) == answer.text
    assert answer.sentences[0].calculation == "1140 × 12 = 13680"


def test_a_sum_never_comes_from_the_rows_that_a_search_found(shelf, script):
    script(SUM | {"Formula:": "701 + 702", "Answer:": "You spent 1,403 on paint."})
    rows = "".join(f"Paint for room {number},{700 + number}\n" for number in range(200))
    answer = shelf.put({"costs.csv": f"Item,Cost\n{rows}"}).ask("paint for room 1 and room 2", "search")
    assert [sentence.supported for sentence in answer.sentences] == [False]


@pytest.mark.parametrize(("change", "is_noted"), [("5,60", True), ("5,50", False), ("0,00", False)])
def test_a_gross_figure_is_read_with_the_net_one_that_its_arithmetic_points_to(shelf, script, change, is_noted):
    script({"The sources say:": "Gegeben", "Answer in German:": "Es waren 14,40 Euro."})
    bill = f"Bäckerei am Markt\n\nSumme 14,40\n\nGegeben 20,00\n\nZurück {change}\n\nVielen Dank für Ihren Einkauf."
    notes = shelf.put({"bon.txt": bill}).ask("Wie viel habe ich dort bezahlt?").trace.prompt
    assert ('20.00 - 5.60 = 14.40, which is "Summe 14,40"' in notes, "Taking that off" in notes) == (is_noted, is_noted)


def test_a_mended_spelling_is_only_a_further_search(shelf, script):
    script({"Answer:": "The deposit is held by the bank."})
    answer = shelf.put({"a.txt": "The deposit is held by the bank."}).ask("any depsoit?")
    assert answer.trace.queries == ("any depsoit?", "any deposit?")
    assert "Question: any depsoit?\n" in answer.trace.prompt


def test_the_sentence_with_the_new_date_is_cited_though_the_old_one_shares_more_words(shelf, script):
    script(
        {
            "The sources say:": "24 July",
            "This sentence": ["answers", "does not"],
            "Answer:": "The website launch is on 24 July.",
        }
    )
    shelf.put({"a.txt": "The website launch is on 10 July. We push it to 24 July."})
    assert shelf.ask("When is the website launch?").citations[0].text == "We push it to 24 July."


def test_a_note_asked_for_by_its_date_is_not_overridden_by_a_later_one(shelf, script):
    script({"The sources say:": "roof", "Answer:": "The builder spoke of the roof."})
    shelf.put({"2026-03-14.md": "The builder spoke of the roof.", "2026-03-20.md": "The builder spoke of the wall."})
    answer = shelf.ask("What did the builder speak of on 14 March?")
    assert (answer.older, "A later file" in answer.trace.prompt) == ((), False)


@pytest.mark.parametrize("said", ["The hirer must be insured.", "The hirer is insured with Orlan Mutual."])
def test_a_sentence_that_is_beside_the_point_or_invented_is_no_answer(shelf, script, said):
    model = script({"Answer:": said, "Any words:": "none", "Verdict:": "unknown"})
    answer = shelf.put({"hire.txt": "The hirer must be insured."}).ask("Who is the hirer's insurer?")
    assert (answer.found, answer.sentences) == (False, ())
    assert "Text: The hirer must be insured.\nQuestion: Who is the hirer's insurer?" in model.prompts


def test_an_answer_that_misses_the_point_leads_to_another_search(shelf, script):
    papers = {"hire.txt": "The hirer must have an insurer.", "cover.txt": "Orlan Mutual underwrites the policy."}
    said = list(papers.values())
    script(
        {"Answer:": said, "The sources say:": said, "Any words:": ["none", ""]}
        | {"Next search:": "who underwrites the policy"}
    )
    answer = shelf.put(papers).ask("Must-have insurer of the hirer?")
    assert (answer.text, [quote.name for quote in answer.citations]) == (said[1], ["cover.txt"])


def test_the_last_reply_to_a_mail_is_read_although_no_search_finds_it(shelf, script):
    script({"Answer:": "The hire fee is £340."})
    reply = MAIL.format("Tue, 9 Jun 2026 09:00:00 +0100", "Make that three hundred.").replace("Opening", "AW: Opening")
    other = reply.replace("Opening", "Opening hours").replace("9 Jun", "16 Jun")
    first = MAIL.format("Mon, 1 Jun 2026 09:00:00 +0100", "The hire fee for the hall is £340.")
    answer = shelf.put({"a.eml": first, "b.eml": reply, "c.eml": other}).ask("What is the hire fee for the hall?")
    assert read(answer) == {"a.eml", "b.eml"}


def test_an_unsupported_sentence_about_someone_whom_no_document_names_is_no_answer(shelf, script):
    script({"Names:": "Orlan", "Answer:": "Orlan delivers on Fridays.", "Verdict:": "unknown"})
    assert not shelf.put({"a.txt": "Brisk delivers on Fridays."}).ask("When does Orlan deliver?").found


def test_an_unsupported_sentence_whose_quote_was_a_guess_is_no_answer(shelf, script, monkeypatch):
    model = script({"Answer:": "The ferry sails to Skye.", "Verdict:": "unknown"})
    shelf.put({"a.txt": "The ferry is red. The ferry is old. The ferry is slow."})
    assert shelf.ask("Where does the ferry sail?").warning
    odds = model.odds

    def undecided(messages, begun, options, stop):
        is_quote = begun.endswith("The sources say:")
        return [1 / len(options)] * len(options) if is_quote else odds(messages, begun, options, stop)

    monkeypatch.setattr(model, "odds", undecided)
    assert not shelf.ask("Where does the ferry sail?").found


def test_a_question_in_another_language_quotes_what_its_translation_finds(shelf, script):
    permit = "A staff parking permit costs £16 a month."
    script(
        {"The sources say:": ["Travel", ""], "This sentence": ["does not", "answers"], "They also say:": "Lunch"}
        | {"Together, these sentences": "do not", "In English:": "cost of a parking permit a month"}
        | {"Answer in Spanish:": "Cuesta £16 al mes."}
    )
    shelf.put({"terms.txt": f"Travel to the hospital is not paid. Lunch is free for all the staff. {permit}"})
    answer = shelf.ask("¿Cuánto me cuesta al mes el permiso de aparcamiento del hospital?")
    assert f'The sources say: "{permit}"' in answer.trace.prompt
