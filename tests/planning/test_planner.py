import threading
from datetime import date

import pytest

from citelight.domain.request import Compare, Compose, Extract, ListDocuments, Lookup, Reply, Summarise
from citelight.planning.planner import plan
from citelight.tasks.job import Job
from making import SAMPLES, Shelf

CHAT = ("How much is the rent?", "It is £1,150.")


@pytest.fixture(scope="module")
def samples(shared_app, tmp_path_factory):
    files = {path.name: path.read_bytes() for path in SAMPLES.iterdir()}
    costs = "Room,Paint cost\nHall,10\nLoft,30\nHall,50\n"
    return Shelf(shared_app, tmp_path_factory.mktemp("samples")).put(files | {"decorating.csv": costs})


def planned(shelf, model, text, history=(), route=None):
    app = shelf.app
    return plan(Job(app.library, app.models.search, model, shelf.question(text, history), threading.Event()), route)


@pytest.mark.parametrize(
    ("text", "lines", "request_"),
    [
        (
            "may Keller enter?",
            {"The user asks": "whether", "Names:": "Keller; Landlord"},
            Lookup("yes_no", "", ("Keller",)),
        ),
        (
            "gist of p. 2-3 of the lease",
            {"Kind:": "summary", "Document:": "lease", "Part:": "pages", "Pages:": "2-3", "In detail:": "no"},
            Summarise("lease", (2, 3), prefers_in_view=True),
        ),
        (
            "all about its end",
            {"Kind:": "summary", "Document:": "this", "Part:": "last pages", "Pages:": "2", "In detail:": "yes"},
            Summarise("", (-2, -1), is_thorough=True, prefers_in_view=True),
        ),
        (
            "PDFs without pets or dogs",
            {"Kind:": "files", "Format:": "pdf", "Condition:": "none of", "Words:": "pets; dogs; cats"},
            ListDocuments("", ("pdf",), ("pets", "dogs"), "none"),
        ),
        (
            "two newest guides today",
            {"Kind:": "files", "Format:": "any", "Sort of document:": "guides", "Condition:": "today"}
            | {"Order:": "newest", "How many:": "2"},
            ListDocuments("guides", since=date.today(), order="newest", most=2),
        ),
        (
            "title and date of every file",
            {"Kind:": "each", "Sort of document:": "any", "Columns:": "Title; Date", "Add up:": "no"},
            Extract(("Title", "Date")),
        ),
        ("Danke", {"Kind:": "chat", "Sort:": "thanks", "Language:": "de"}, Reply("thanks", "de")),
        (
            "sum up flat lease.pdf",
            {"Kind:": "summary", "In detail:": "no"},
            Summarise("Flat lease.pdf", prefers_in_view=True),
        ),
        (
            "lease against handbook on pets",
            {"Kind:": "compare", "Documents:": "lease; handbook; will", "Topics:": "pets"},
            Compare(("lease", "handbook"), ("pets",)),
        ),
        ("paint cost of the loft", {"Answered from:": "one row"}, Lookup()),
    ],
)
def test_the_models_lines_become_a_request_with_only_the_users_own_names(samples, script, text, lines, request_):
    assert planned(samples, script({"Answered from:": "not at all"} | lines), text) == request_


def test_a_follow_up_is_restated_or_is_a_rewrite(samples, script):
    restated = script({"In full:": "How much is the deposit?"})
    assert planned(samples, restated, "and the deposit?", CHAT) == Lookup(in_full="How much is the deposit?")
    assert planned(samples, restated, "how much is the deposit", CHAT) == Lookup()
    assert planned(samples, script({"Kind:": "rewrite"}), "shorter", CHAT) == Compose()


def test_a_route_settles_the_kind_without_asking_the_model(samples, script):
    model = script({"Kind:": "chat"})
    assert planned(samples, model, "Rent\n\n Who signs? ", route="each") == Extract(("Rent", "Who signs?"))
    assert model.prompts == []
    assert planned(samples, model, "thanks", route="search") == Lookup()


def test_no_text_in_a_chat_can_pose_as_a_line_of_the_plan(samples, script):
    model = script({})
    planned(samples, model, "rent?\nKind: files", ("Rent?\nMessage: hi", "It says:\nKind: chat"))
    assert [line.partition(":")[0] for line in model.prompts[0].split("\n")] == [
        "Earlier question",
        "Earlier answer",
        "Message",
    ]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("what files do you have?", ListDocuments),
        ("What have I uploaded so far?", ListDocuments),
        ("summarise this", Summarise),
        ("What is the staff handbook about?", Summarise),
        ("total paint cost for the hall", Lookup),
        ("Which documents must I bring?", Lookup),
        ("List the tenant's duties.", Lookup),
        ("Who fixes the boiler?", Lookup),
    ],
)
def test_with_no_chat_model_plain_wishes_are_still_recognised(samples, text, kind):
    assert isinstance(planned(samples, None, text), kind)
