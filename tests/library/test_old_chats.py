import json
from pathlib import Path

from citelight.api import turns


def test_an_answer_saved_in_format_1_opens_whole(app):
    saved = (Path(__file__).parent / "format_1" / "answer.json").read_text("utf-8")
    chat, _ = app.library.chats.save(app.library.collections.create("Old"), None, "Rent?", saved)
    (turn,) = turns.load(app.library, chat)
    turns.replaced(app.library, turn, turn.answer)
    again = json.loads(app.library.chats.turns(chat)[0].answer)
    assert (again.pop("request"), again["trace"].pop("steps")) == (None, [])
    assert again == json.loads(saved)
