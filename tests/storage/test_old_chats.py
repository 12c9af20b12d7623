import json
from pathlib import Path

import pytest

from citelight.storage import turns

SAVED = (Path(__file__).parent / "format_1" / "answer.json").read_text("utf-8")


def without_empty_additions(fields):
    added = {"others": [], "alternatives": [], "newer": "", "number": None, "marks": []}
    added |= {"is_chart": False, "has_clauses": False}
    return {name: value for name, value in fields.items() if (name, value) not in added.items()}


def test_an_answer_saved_in_format_1_opens_whole(app):
    chat, _ = app.library.chats.save(app.library.collections.create("Old"), None, "Rent?", SAVED)
    (turn,) = turns.load(app.library, chat)
    turns.replaced(app.library, turn, turn.answer)
    again = json.loads(app.library.chats.turns(chat)[0].answer, object_hook=without_empty_additions)
    assert (again.pop("request"), again["trace"].pop("steps")) == (None, [])
    for sentence, loaded in zip(again["sentences"], turn.answer.sentences, strict=True):
        del sentence["verdict"]
        sentence["supported"] = loaded.supported
    assert again == json.loads(SAVED)


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({}, "supported"),
        ({"calculation": "1 + 1 = 2"}, "calculated"),
        ({"citations": []}, "no_claim"),
        ({"supported": False, "citations": []}, "unsupported"),
    ],
)
def test_a_sentence_of_format_1_gets_its_verdict(app, changes, verdict):
    saved = json.loads(SAVED)
    saved["sentences"] = [saved["sentences"][0] | {"supported": True, "calculation": ""} | changes]
    chat, _ = app.library.chats.save(app.library.collections.create("Old"), None, "Rent?", json.dumps(saved))
    assert turns.load(app.library, chat)[0].answer.sentences[0].verdict == verdict
