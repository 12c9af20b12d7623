"""Carry out each command."""

import json
import sys
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple

from citelight.app.facade import Citelight
from citelight.app.file_text import read_text
from citelight.app.models import Models, UnavailableModelError
from citelight.cli import consent, output
from citelight.cli.output import ProgressLine, say, say_json
from citelight.domain.answer import Answer, Route
from citelight.domain.events import TaskProgress
from citelight.domain.files import File, Status
from citelight.domain.question import Question, Scope
from citelight.domain.request import Check
from citelight.system import paths
from citelight.system.errors import CitelightError, QuestionError, SkippedError, UnreadableError
from citelight.system.paths import printable

_STAGES = {
    "reading": ("Reading", "files"),
    "embedding": ("Indexing", "passages"),
    "scanning": ("Reading scans:", "pages"),
}


class _Input(NamedTuple):
    question: Question
    text: str
    """This is the text to be checked, or else the question again."""


def run(options: Namespace) -> None:
    if options.command == "read":
        _read(options)
    elif options.command == "models":
        _models(options)
    else:
        with closing(Citelight(look_only=options.command == "list")) as app:
            _IN_LIBRARY[options.command](app, options)


def _add(app: Citelight, options: Namespace) -> None:
    app.models.require_search()
    wanted = app.contents.check_paths(options.paths)  # first, so that a wrong path creates no collection
    collection = app.collections.find_or_create(options.collection)
    added = app.contents.add(collection, wanted)
    _index(app, collection)
    if consent.ask_to_read_more(app, app.collections.files_under(collection, added), options):
        _index(app, collection)
    _report(app.collections.files_under(collection, added))


def _relink(app: Citelight, options: Namespace) -> None:
    app.models.require_search()
    collection = app.collections.named(options.collection)
    app.contents.relink(collection, options.old, options.new)
    _index(app, collection)
    _report(app.collections.files(collection))


def _sync(app: Citelight, options: Namespace) -> None:
    app.models.require_search()
    collections = app.collections
    chosen = [collections.named(options.collection)] if options.collection else [c.id for c in collections.all()]
    for collection in chosen:
        app.contents.sync(collection)
        _index(app, collection)
        if consent.ask_to_read_more(app, app.collections.files(collection), options):
            _index(app, collection)
    _report([file for collection in chosen for file in app.collections.files(collection)])


def _report(files: list[File]) -> None:
    for file in files:
        if file.reason and not file.is_held:
            hint = " Add it from a terminal, or with --password-stdin." if file.is_locked else ""
            say(f"{printable(file.location)}: {file.reason}{hint}", aside=True)
    if held := sum(file.is_held for file in files):
        say(f"{held} pictures have not been read. To read them, run this again with --pictures.", aside=True)
    counts = Counter(file.status for file in files)
    summary = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    say(summary or "No files were found.", aside=True)


def _index(app: Citelight, collection: int) -> None:
    with closing(ProgressLine()) as line, closing(app.index(collection)) as steps:
        for step in steps:
            verb, unit = _STAGES[step.stage]
            line.show(verb, f"{step.done} of {step.total} {unit}")


def _list(app: Citelight, options: Namespace) -> None:
    if options.collection is None:
        for collection in app.collections.all():
            if options.json:
                say_json({"name": collection.name, "files": collection.files})
            else:
                say(f"{collection.name}\t{collection.files}")
        return
    for file in app.collections.files(app.collections.named(options.collection)):
        if options.json:
            say_json({"path": printable(file.location), "status": file.status, "reason": file.reason})
        else:
            say(f"{file.status:<12}{printable(file.location)}" + (f"  ({file.reason})" if file.reason else ""))


def _remove(app: Citelight, options: Namespace) -> None:
    collection = app.collections.named(options.collection)
    if options.paths:
        kept = 0 if options.chats else len(app.contents.chats_quoting(collection, options.paths))
        app.contents.remove(collection, options.paths, with_chats=options.chats)
        if kept:
            say(f"Saved chats that still quote it: {kept}. They can be deleted in the window.", aside=True)
        if app.models.can_search():
            _index(app, collection)  # erasing empties its search index
    else:
        app.contents.delete_collection(collection)


def _read(options: Namespace) -> None:
    path = options.file
    try:
        if path.is_dir():
            raise SkippedError("This is a folder, not a file.")
        text, gaps = read_text(path, consent.piped_password(options), lambda: consent.typed_password(path))
    except UnreadableError as error:
        raise CitelightError(f"{printable(path)}: {error}") from error
    for gap in gaps:
        say(f"{printable(path)}: {gap}", aside=True)
    sys.stdout.buffer.write(f"{text}\n".encode())  # as bytes, or Windows would add to the line ends


def _search(app: Citelight, options: Namespace) -> None:
    def reply(asked: _Input, as_json: bool) -> None:
        started = time.perf_counter()
        quotes = app.ranked_passages(asked.question, options.limit)
        seconds = round(time.perf_counter() - started, 3)
        if as_json:
            say_json({"passages": list(map(output.passage_json, quotes)), "seconds": seconds})
        else:
            say("\n\n".join(output.quote_text(q, f"{i}.") for i, q in enumerate(quotes, 1)) or "Nothing matches.")

    _reply_to_each(app, options, reply)


def _ask(app: Citelight, options: Namespace) -> None:
    def reply(asked: _Input, as_json: bool) -> None:
        answer = _answer(app, asked.question, options.model, options.route, options.thorough)
        if as_json:
            say_json(output.answer_json(answer))
        else:
            say(output.answer_text(answer))
        if options.export:
            app.export_table(answer.table, options.export)

    if options.export and options.export.exists():
        raise CitelightError(f"{printable(options.export)} is already there. Choose a new name.")
    _reply_to_each(app, options, reply)


def _check(app: Citelight, options: Namespace) -> None:
    def reply(asked: _Input, as_json: bool) -> None:
        answer = _answer(app, asked.question, options.model, Check(asked.text, asked.question.text))
        if as_json:
            say_json({"sentences": list(map(output.sentence_json, answer.sentences)), "notice": answer.notice})
        else:
            say(output.answer_text(answer))

    _reply_to_each(app, options, reply)


def _answer(
    app: Citelight,
    question: Question,
    model: str | None,
    wanted: Check | Route | None = None,
    is_thorough: bool = False,
) -> Answer:
    with closing(ProgressLine()) as line:
        for event in app.ask(question, wanted, is_thorough=is_thorough, model=model):
            if isinstance(event, TaskProgress):
                line.show("Checking:" if isinstance(wanted, Check) else "Answering:", f"{event.done} of {event.total}")
    assert isinstance(event, Answer)
    return event


def _eval(app: Citelight, options: Namespace) -> None:
    collection = app.collections.named(options.collection)
    evaluation = app.evaluation(collection, options.questions)
    _prepare(app, [collection], options)
    with closing(ProgressLine()) as line:
        report = evaluation.run(
            lambda question: _answer(app, question, options.model),
            lambda number, total: line.show("Asking", f"{number} of {total}"),
        )
    if options.json:
        say_json(report)
    else:
        say(output.report_text(report))


def _prepare(app: Citelight, collections: list[int], options: Namespace) -> None:
    """Catch up with the disk, and load the models, before the first question's clock starts."""
    writes = options.command != "search"
    if writes and options.model:
        app.load_chat_model(options.model)  # one asked for by name must work; the usual one may give way to quotes
    for collection in collections:
        app.contents.sync(collection)
        _index(app, collection)
    app.warm_up(collections, options.model if writes else None, chat=writes)


def _reply_to_each(app: Citelight, options: Namespace, reply: Callable[[_Input, bool], None]) -> None:
    """Reply to the question on the command line or, if that is "-", to each JSON line of standard input."""
    collections = list(dict.fromkeys(map(app.collections.named, [options.collection, *options.also])))
    scope = Scope(tuple(collections), tuple(options.only), tuple(options.type), options.since, options.until)
    key = "text" if options.command == "check" else "question"
    asked = None if options.text == "-" else _asked(vars(options) | {key: options.text, "only": ""}, key, scope)
    _prepare(app, collections, options)
    if asked:
        reply(asked, options.json)
        return
    failures = []
    for number, line in enumerate(sys.stdin.buffer, 1):
        try:
            if line.strip():
                reply(_asked(_parsed(line, key), key, scope), True)
        except QuestionError as error:
            say_json({"error": str(error)})
            failures.append(f"Line {number}: {error}")
    if failures:
        raise CitelightError(failures[0])


def _parsed(line: bytes, key: str) -> dict[str, Any]:
    try:
        fields: dict[str, Any] = json.loads(line)
        texts = fields[key], fields.get("question") or "", fields.get("only") or ""
        history = fields.get("history") or []
        if not (isinstance(history, list) and all(isinstance(part, str) for part in (*texts, *history))):
            raise TypeError
    except (ValueError, KeyError, TypeError) as error:
        raise QuestionError(f'This is not JSON like {{"{key}": "..."}}, with text in every field.') from error
    return fields


def _asked(fields: dict[str, Any], key: str, scope: Scope) -> _Input:
    scope = replace(scope, documents=(fields["only"],)) if fields.get("only") else scope
    return _Input(Question(fields.get("question") or "", scope, tuple(fields.get("history") or ())), fields[key])


def _models(options: Namespace) -> None:
    models = Models(paths.home(), paths.models())
    if options.action == "use":
        models.use(options.name)
    elif options.action == "get":
        _get_model(models, models.info(options.name).name)
    else:
        _list_models(models, as_json=options.json)


def _list_models(models: Models, *, as_json: bool) -> None:
    for model in models.offered():
        installed = model.is_installed
        in_use = installed and models.is_selected(model.name)
        if as_json:
            say_json({"name": model.name, "installed": installed, "in_use": in_use, "megabytes": model.megabytes})
        else:
            state = "in use" if in_use else "installed" if installed else ""
            say(f"{model.name:<14}{state:<11}{model.megabytes:>5} MB  {model.summary}")
    if models.chosen_file and not as_json:
        say(f"In use: {printable(models.chosen_file)}")


def _get_model(models: Models, name: str) -> None:
    models.discard(models.damaged(name))
    try:
        with closing(ProgressLine()) as line:
            for step in models.get(name):
                if step.done < step.total:
                    line.show(f"Downloading {step.name}:", f"{step.done // 10**6} of {step.total // 10**6} MB")
                else:
                    line.show(f"Preparing {step.name}", "")
    except UnavailableModelError as error:
        raise CitelightError(f"{error} This one is available: citelight models get {error.alternative}") from error
    hint = "" if models.is_selected(name) else f" To use it: citelight models use {name}"
    say(f"{name} is ready.{hint}", aside=True)


_IN_LIBRARY: dict[str, Callable[[Citelight, Namespace], None]] = {
    "add": _add,
    "sync": _sync,
    "list": _list,
    "remove": _remove,
    "relink": _relink,
    "search": _search,
    "ask": _ask,
    "check": _check,
    "eval": _eval,
}
