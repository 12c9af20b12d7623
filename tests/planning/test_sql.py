"""The grammar, with llama.cpp's own reading of it."""

import threading
from contextlib import suppress

import llama_cpp
import numpy as np
import pytest

from citelight.domain.question import Scope
from citelight.models.catalogue import CHAT
from citelight.models.grammar import Grammar
from citelight.models.message import Message
from citelight.planning import sql_grammar
from citelight.planning.sql_parser import parsed
from citelight.retrieval.sources import sources_in
from citelight.system.errors import QuestionError
from citelight.tasks.calculate.description import described, shown
from citelight.tasks.calculate.engine import run
from citelight.tasks.calculate.grids import grids_of
from citelight.tasks.calculate.tables import Joinable
from making import Shelf

TABLES = {
    "all.csv": 'Order,"Who\'s ""it""",Day,Net $\n1,O\'Neil,2025-01-31,5.50\n2,Roe $x,2025-02-01,7\n',
    "words.csv": "Name,Team\nIda,Red\nTom,Blue\n",
    "figures.csv": "a,b\n1,2\n3,5\n",
}
_LETTERS = 260
"""The first tokens of the tiny model, which are single characters."""


@pytest.fixture(scope="module")
def offers(shared_app, tmp_path_factory):
    shelf = Shelf(shared_app, tmp_path_factory.mktemp("tables")).put(TABLES)
    sources = sources_in(shared_app.library, Scope((shelf.id,))).values()
    return {s.name: sql_grammar.OfferedTable(s.title, Joinable(grids_of(shared_app.library, s)[0])) for s in sources}


def understood(text, offer):
    select = parsed(text, {name: column.name for name, column in offer.columns.items()})
    grid = offer.table.grid
    assert described(select, grid)
    with suppress(QuestionError):
        for line in run(grid, select, threading.Event()):
            assert all(shown(value, term, grid) for value, term in zip(line.values, select.terms, strict=True))


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("is_yes_no", [False, True])
def test_whatever_the_grammar_allows_is_understood(real_models, offers, name, is_yes_no):
    model = llama_cpp.Llama(str(CHAT["tiny"].path(real_models)), vocab_only=True, verbose=False)
    vocabulary, rng = llama_cpp.llama_model_get_vocab(model.model), np.random.default_rng(0)
    letters = [model.detokenize([token]).decode(errors="replace") for token in range(_LETTERS)]
    leanings = {";": 3, "\n": 1, ")": 1.5, "'": 2, "%": 2, "(": -1.5, '"': 1, "F": 1, "W": 1, "G": 1, "O": 1}
    bias = np.array([leanings.get(letter, 0 if letter.isascii() and len(letter) == 1 else -99) for letter in letters])
    rules, finished = sql_grammar.grammar([offers[name]], "Zoë & co", is_yes_no=is_yes_no), 0
    for _ in range(60):
        grammar, text = Grammar(vocabulary, rules, ()), ""
        while len(text) < 400 and not text.endswith(";\n"):
            text += letters[grammar.likeliest((bias + rng.gumbel(size=_LETTERS)).astype(np.float32))[0][0]]
        if len(text) < 400:
            understood(text, offers[name])
            finished += 1
    assert finished > 20


def test_a_real_model_writes_several_queries_over_the_real_columns(shared_app, offers):
    offer = offers["all.csv"]
    messages = [Message("user", f"{sql_grammar.schema(offer)}\nWrite SQL for the number of orders.")]
    rules = sql_grammar.grammar([offer], "orders", is_yes_no=False)
    replies = shared_app.models.chat(None).replies(messages, "SQL:", longest=80, grammar=rules, least=0.001, most=3)
    assert len(replies) > 1 and next(iter(replies.values())) >= 1
    for text in replies:
        understood(text, offer)
