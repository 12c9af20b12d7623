"""Have the chat model fill in a request of a known kind. It can only choose among steps inside the user's scope."""

from dataclasses import replace
from datetime import date, timedelta
from typing import Literal, get_args

import regex

from citelight.domain.request import Compare, Compose, Extract, Form, ListDocuments, Lookup, Order, Reply, Summarise
from citelight.models.completion import Completion
from citelight.planning import prompt
from citelight.retrieval.sources import files_in
from citelight.tasks.job import Job
from citelight.text.language import NAMES
from citelight.text.terms import squeezed

MOST_COLUMNS = 12
_MOST_NAMES = 4
_FORMS: dict[str, Form] = {
    "whether": "yes_no",
    "what": "fact",
    **dict.fromkeys(("which", "who", "where"), "name"),
    **dict.fromkeys(("how much", "how many", "how long", "when"), "quantity"),
    **dict.fromkeys(("why", "how"), "explanation"),
}
_MENTIONS: dict[str, Literal["any", "all", "none"]] = {
    "mentions any of": "any",
    "mentions all of": "all",
    "mentions none of": "none",
}
_TOPICS: dict[str, Literal["thanks", "greeting", "help"]] = {"thanks": "thanks", "greeting": "greeting", "help": "help"}
_NUMBER = "[1-9] [0-9]{0,4}"
_UP_TO_QUESTION_MARK = r'root ::= [^?？\n]+ [?？]? "\n"'


def lookup(job: Job, completion: Completion) -> Lookup:
    text = job.question.text
    in_full = completion.line("In full:", grammar=_UP_TO_QUESTION_MARK) if job.question.history else ""
    form = completion.choose("The user asks", _FORMS)
    names = _copied(completion, "Names:", " ".join([text, in_full]))[:_MOST_NAMES]
    return Lookup(form, "" if squeezed(in_full) == squeezed(text) else in_full, names)


def summary(job: Job) -> Summarise:
    """Ask which document, and which part of it, is to be summarised.

    A file's own name may read like a part of one, as "Chapter 3.txt" does, so the model is not shown it.
    """
    text = job.question.text
    named = max((s.name for s in job.sources.values() if s.name.casefold() in text.casefold()), key=len, default="")
    unnamed = regex.sub(regex.escape(named), "this file", text, flags=regex.IGNORECASE) if named else text
    completion = _completion(replace(job, question=replace(job.question, text=unnamed)), prompt.SUMMARY)
    document = completion.line("Document:", longest=24)
    called = document if document not in ("this", "all") and _is_in(document, job.question.text) else ""
    pages, section, last_section = None, "", ""
    match completion.choose("Part:", {part: part for part in ("whole", "pages", "last pages", "section")}):
        case "pages":
            numbers = completion.line("Pages:", grammar=rf'root ::= " " {_NUMBER} ("-" {_NUMBER})? "\n"').split("-")
            pages = int(numbers[0]), int(numbers[-1])
        case "last pages":
            pages = -int(completion.line("Pages:", grammar=rf'root ::= " " {_NUMBER} "\n"')), -1
        case "section":
            section, _, last_section = completion.line("Section:", longest=16).partition(";")
    return Summarise(
        named or called, pages, section, last_section.strip(), completion.agrees("In detail:"), document != "all"
    )


def files(job: Job) -> ListDocuments:
    completion, text, today = _completion(job, prompt.FILES), job.question.text, date.today()
    there = {file.path.suffix.lower()[1:] for file in files_in(job.library, job.question.scope)}
    formats = {kind: (kind,) for kind in sorted(there | {"pdf"}) if kind.isalnum()}
    types = completion.choose("Format:", {**formats, "any": ()})
    called = " ".join(_copied(completion, "Sort of document:", text))
    periods = {
        "changed today": today,
        "changed since yesterday": today - timedelta(1),
        "changed this week": today - timedelta(today.weekday()),
        "changed this month": today.replace(day=1),
        "changed this year": today.replace(month=1, day=1),
    }
    conditions = ("none", "could not be read", *_MENTIONS, *periods)
    condition = completion.choose("Condition:", {condition: condition for condition in conditions})
    terms = _copied(completion, "Words:", text) if condition in _MENTIONS else ()
    orders: dict[str, Order] = {"none" if order == "name" else order: order for order in get_args(Order)}
    order = completion.choose("Order:", orders)
    most = completion.line("How many:", grammar=rf'root ::= " " ({_NUMBER} | "all") "\n"') if order != "name" else ""
    return ListDocuments(
        "" if types else called,
        types,
        terms,
        _MENTIONS.get(condition, "any"),
        periods.get(condition),
        condition == "could not be read",
        order,
        int(most) if most.isdecimal() else None,
    )


def each(job: Job) -> Extract:
    completion = _completion(job, prompt.EACH)
    called = " ".join(_copied(completion, "Sort of document:", job.question.text))
    columns = _items(completion.line("Columns:", longest=80))[:MOST_COLUMNS]
    return Extract(columns or (job.question.text,), called, completion.agrees("Add up:"))


def compare(job: Job) -> Compare:
    completion = _completion(job, prompt.COMPARE, job.question.history)
    called = _copied(completion, "Documents:", " ".join([*job.question.history[::2], job.question.text]))
    topics = tuple(topic for topic in _copied(completion, "Topics:", job.question.text) if topic != "all")
    return Compare(called[:_MOST_NAMES], topics[:MOST_COLUMNS])


def draft(job: Job) -> Compose:
    completion = _completion(job, prompt.DRAFT, job.question.history)
    search = completion.line("Search:", longest=24) or job.question.text
    names = _copied(completion, "Names:", job.question.text)[:_MOST_NAMES]
    return Compose(search, names, completion.agrees("Replies to the latest mail:"))


def rewrite(_: Job) -> Compose:
    return Compose()


def chat(job: Job) -> Reply:
    completion = _completion(job, prompt.CHAT)
    return Reply(completion.choose("Sort:", _TOPICS), completion.choose("Language:", {code: code for code in NAMES}))


def _completion(job: Job, instructions: str, history: tuple[str, ...] = ()) -> Completion:
    assert job.judge
    return Completion(job.judge, prompt.messages(instructions, job.question.text, history), job.stop)


def _items(line: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (item.strip(" \"'“”") for item in line.split(";")))))


def _copied(completion: Completion, lead: str, text: str) -> tuple[str, ...]:
    """Return the items of the model's line that are the user's own words, and not its word for no item."""
    items = _items(completion.line(lead, longest=24))
    return tuple(item for item in items if item not in ("none", "any") and _is_in(item, text))


def _is_in(words: str, text: str) -> bool:
    return bool(squeezed(words)) and squeezed(words) in squeezed(text)
