import pytest
from hypothesis import given
from hypothesis import strategies as st

from citelight.domain.request import Compare
from citelight.tasks.compare.differences import Change, changes
from making import Shelf, filler

OLD = """# Garden contract

## 1. Fee

The fee is £4,000. Bills are due in 30 days.

## 2. Visits

The gardener may come on Sundays. Tools are kept in the shed.

## 3. Pets

The dog stays indoors.

## 4. Law

English law applies.
"""
NEW = """# Garden contract

## 1. Fee

The fee is £4,600. Bills are due in 30 days.

## 2. Visits

Tools are kept in the shed. The gardener may not come on Sundays.

## 3. Law

English law applies.

## 4. Waste

Cuttings go to the council's tip.
"""


@pytest.fixture
def shelf(shared_app, tmp_path):
    return Shelf(shared_app, tmp_path)


@pytest.mark.parametrize("called", [("garden contract v1", "v2"), ("v2", "v1"), ("garden contract",), ("garden v2",)])
def test_every_change_is_found_with_both_sides_and_none_is_invented(shelf, script, called):
    script(None)
    shelf.put({"garden v2.md": NEW, "garden v1.md": OLD, "menu v2.txt": "Soup is served at noon."})
    answer = shelf.ask("what changed?", Compare(called))
    assert answer.text.startswith("There are 4 changes from garden v1.md to garden v2.md.")
    assert [row[0].text for row in answer.table.rows] == [
        "1. Fee: “£4,000” became “£4,600”",
        "2. Visits: “not” was put in",
        "3. Pets: removed",
        "4. Waste: added",
    ]
    _, old, new = answer.table.rows[0]
    assert [(cell.quote.name, cell.text[slice(*cell.marks[0])]) for cell in (old, new)] == [
        ("garden v1.md", "£4,000"),
        ("garden v2.md", "£4,600"),
    ]


def test_versions_with_one_name_are_told_apart_by_their_folders(shelf, script):
    script(None)
    answer = shelf.put({"draft/garden.md": OLD, "signed/garden.md": NEW}).ask("?", Compare())
    assert answer.table.columns[1:] == ("draft/garden.md", "signed/garden.md")


def test_another_layout_of_the_same_words_is_no_change():
    assert changes(["The fee is due", "in May.", "(a) It’s 5 kg."], ["The  fee is due in May.", "(b) It's 5 kg"]) == []


@pytest.mark.parametrize(("old", "new"), [("1.50", "1,50"), ("$5", "€5"), ("5", "-5"), ("5", "5%"), ("< 5", "> 5")])
def test_the_least_change_to_a_figure_counts(old, new):
    assert len(changes([f"The rate is {old} now."], [f"The rate is {new} now."])) == 1


@given(st.lists(st.sampled_from(["keep", "drop", "edit", "add"]), min_size=1, max_size=30))
def test_no_edit_is_missed(steps):
    texts = filler(len(steps))
    old = [text for step, text in zip(steps, texts, strict=True) if step != "add"]
    new = [f"{t[:-1]} twice." if s == "edit" else t for s, t in zip(steps, texts, strict=True) if s != "drop"]
    found: list[Change] = changes(old, new)
    assert {old[change.old] for change in found if change.old is not None} == set(old) - set(new)
    assert {new[change.new] for change in found if change.new is not None} == set(new) - set(old)


def test_other_documents_are_compared_topic_by_topic(shelf, script):
    script({"Topics in English:": "Price; Colour", "Words:": ["£640", "£599"], "Any words:": ["", "", "none"]})
    shelf.put({"Alder offer.txt": "Our oven costs £640.", "Birch offer.txt": "For £599 we deliver a cooker."})
    table = shelf.ask("compare Alder and Birch", Compare(("Alder", "Birch"))).table
    assert table.columns == ("Topic", "Alder offer.txt", "Birch offer.txt")
    assert [[cell.text for cell in row] for row in table.rows] == [["Price", "£640", "£599"]]
    assert [cell.quote.name for cell in table.rows[0][1:]] == list(table.columns[1:])
