"""What each command does."""

import json
import sys
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple

from citelight.app import table_export
from citelight.app.facade import Citelight
from citelight.app.models import Models
from citelight.cli import consent, output
from citelight.cli.output import ProgressLine, say, say_json
from citelight.domain.answer import Answer, Quote, Route
from citelight.domain.events import TaskProgress
from citelight.domain.files import File, Status
from citelight.domain.question import Question, Scope
from citelight.domain.request import Check
from citelight.evaluation import scoring
from citelight.generation import prompt
from citelight.indexing import linking, reader
from citelight.indexing.walk import is_under
from citelight.models import catalogue
from citelight.models.install import UnavailableError
from citelight.system import paths as folders
from citelight.system.errors import CitelightError, LockedError, QuestionError, SkippedError, UnreadableError
from citelight.system.paths import printable
from citelight.system.process import Child

_STAGES = {
    "reading": ("Reading", "files"),
    "embedding": ("Indexing", "passages"),
    "scanning": ("Reading scans:", "pages"),
}


class _Asked(NamedTuple):
    question: Question
    text: str
    """What is to be checked, or else the question again."""


def run(options: Namespace) -> None:
    if options.command == "read":
        _read(options)
    elif options.command == "models":
        _models(options)
    else:
        with closing(Citelight(look_only=options.command == "list")) as app:
            _IN_LIBRARY[options.command](app, options)


def _add(app: Citelight, options: Namespace) -> None:
    app.models.search.require()
    collections = app.library.collections
    paths = linking.existing(options.paths)
    collection = collections.find(options.collection) or collections.create(options.collection)
    roots = set(map(str, app.contents.add(collection, paths)))
    _index(app, collection)

    def added() -> list[File]:
        return [file for file in app.library.files.of(collection) if is_under(file.location, roots)]

    if consent.settle(app, added(), options):
        _index(app, collection)
    _report(added())


def _relink(app: Citelight, options: Namespace) -> None:
    app.models.search.require()
    app.contents.relink(collection := app.library.collections.named(options.collection), options.old, options.new)
    _index(app, collection)
    _report(app.library.files.of(collection))


def _sync(app: Citelight, options: Namespace) -> None:
    app.models.search.require()
    collections = app.library.collections
    chosen = [collections.named(options.collection)] if options.collection else [c.id for c in collections.all()]
    for collection in chosen:
        app.contents.sync(collection)
        _index(app, collection)
        if consent.settle(app, app.library.files.of(collection), options):
            _index(app, collection)
    _report([file for collection in chosen for file in app.library.files.of(collection)])


def _report(files: list[File]) -> None:
    for file in files:
        if file.reason and not file.is_held:
            hint = " Add it from a terminal, or with --password-stdin." * file.is_locked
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
        for collection in app.library.collections.all():
            if options.json:
                say_json({"name": collection.name, "files": collection.files})
            else:
                say(f"{collection.name}\t{collection.files}")
        return
    for file in app.library.files.of(app.library.collections.named(options.collection)):
        if options.json:
            say_json({"path": printable(file.location), "status": file.status, "reason": file.reason})
        else:
            say(f"{file.status:<12}{printable(file.location)}" + (f"  ({file.reason})" if file.reason else ""))


def _remove(app: Citelight, options: Namespace) -> None:
    collection = app.library.collections.named(options.collection)
    if options.paths:
        kept = 0 if options.chats else len(app.contents.chats_quoting(collection, options.paths))
        app.contents.remove(collection, options.paths, with_chats=options.chats)
        if kept:
            say(f"Saved chats that still quote it: {kept}. They can be deleted in the window.", aside=True)
        if app.models.search.are_installed():
            _index(app, collection)  # erasing empties its search index
    else:
        app.contents.delete_collection(collection)


def _read(options: Namespace) -> None:
    with closing(Child()) as child:
        try:
            if options.file.is_dir():
                raise SkippedError("This is a folder, not a file.")
            try:
                text, gaps = reader.text_of(child, options.file.absolute(), (consent.piped_password(options),))
            except LockedError:
                if not (password := consent.typed_password(options.file)):
                    raise
                text, gaps = reader.text_of(child, options.file.absolute(), (password,))
        except UnreadableError as error:
            raise CitelightError(f"{printable(options.file)}: {error}") from error
    for gap in gaps:
        say(f"{printable(options.file)}: {gap}", aside=True)
    sys.stdout.buffer.write(f"{text}\n".encode())  # as bytes, or Windows would add to the line ends


def _search(app: Citelight, options: Namespace) -> None:
    def reply(asked: _Asked, as_json: bool) -> None:
        started = time.perf_counter()
        quotes = [Quote.of(hit.source, hit.passage) for hit in app.search(asked.question, options.limit).hits]
        seconds = round(time.perf_counter() - started, 3)
        if as_json:
            say_json({"passages": list(map(output.passage_json, quotes)), "seconds": seconds})
        else:
            say("\n\n".join(output.quote_text(q, f"{i}.") for i, q in enumerate(quotes, 1)) or "Nothing matches.")

    _reply_to_each(app, options, reply)


def _ask(app: Citelight, options: Namespace) -> None:
    def reply(asked: _Asked, as_json: bool) -> None:
        answer = _answer(app, asked.question, options.model, options.route, options.thorough)
        if as_json:
            say_json(output.answer_json(answer))
        else:
            say(output.answer_text(answer))
        if options.export:
            table_export.save_table(app.library, answer.table, options.export)

    if options.export and options.export.exists():
        raise CitelightError(f"{printable(options.export)} is already there. Choose a new name.")
    _reply_to_each(app, options, reply)


def _check(app: Citelight, options: Namespace) -> None:
    def reply(asked: _Asked, as_json: bool) -> None:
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
    collection = app.library.collections.named(options.collection)
    cases = (
        scoring.read_cases(options.questions) if options.questions else scoring.marked_cases(app.library, collection)
    )
    if not cases:
        raise CitelightError(
            "There are no questions. Give a file of them, or mark answers right or wrong in the window."
        )
    _prepare(app, [collection], options)
    outcomes = []
    with closing(ProgressLine()) as line:
        for number, case in enumerate(cases, 1):
            line.show("Asking", f"{number} of {len(cases)}")
            try:
                outcomes.append(scoring.judge(case, _answer(app, case.asked_of(collection), options.model)))
            except QuestionError:
                outcomes.append(scoring.Outcome(case, None, None, False, "asking"))
    report = scoring.report(outcomes)
    if options.json:
        say_json(report)
    else:
        say(output.report_text(report))


def _prepare(app: Citelight, collections: list[int], options: Namespace) -> None:
    """Catch up with the disk, and load the models, before the first question's clock starts."""
    writes = options.command != "search"
    if writes and options.model and (chosen := app.models.chat(options.model)):
        chosen.warm_up(prompt.OPENING)  # one asked for by name must work; the usual one may give way to quotes
    for collection in collections:
        app.contents.sync(collection)
        _index(app, collection)
    app.warm_up(collections, options.model if writes else None, chat=writes)


def _reply_to_each(app: Citelight, options: Namespace, reply: Callable[[_Asked, bool], None]) -> None:
    collections = list(dict.fromkeys(map(app.library.collections.named, [options.collection, *options.also])))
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


def _asked(fields: dict[str, Any], key: str, scope: Scope) -> _Asked:
    scope = replace(scope, documents=(fields["only"],)) if fields.get("only") else scope
    return _Asked(Question(fields.get("question") or "", scope, tuple(fields.get("history") or ())), fields[key])


def _models(options: Namespace) -> None:
    models = Models(folders.home(), folders.models())
    if options.action == "use":
        models.use(options.name)
    elif options.action == "get":
        _get(models, catalogue.named(options.name))
    else:
        for model in catalogue.OFFERED.values():
            installed = model.is_installed(models.folder)
            in_use = installed and model.name in (models.chosen, models.search.encoder, catalogue.CHECKER.name)
            if options.json:
                say_json({"name": model.name, "installed": installed, "in_use": in_use, "megabytes": model.megabytes})
            else:
                state = "in use" if in_use else "installed" if installed else ""
                say(f"{model.name:<14}{state:<11}{model.megabytes:>5} MB  {model.summary}")
        if models.chosen and not models.chosen_from_catalogue and not options.json:
            say(f"In use: {printable(models.chosen)}")


def _get(models: Models, wanted: catalogue.Model) -> None:
    models.discard(models.damaged(wanted))
    try:
        with closing(ProgressLine()) as line:
            for step in models.get(wanted):
                if step.done < step.total:
                    line.show(f"Downloading {step.model.name}:", f"{step.done // 10**6} of {step.total // 10**6} MB")
                else:
                    line.show(f"Preparing {step.model.name}", "")
    except UnavailableError as error:
        if not error.alternative:
            raise
        raise CitelightError(f"{error} This one is available: citelight models get {error.alternative.name}") from error
    is_in_use = wanted.name in (models.chosen, models.search.encoder, catalogue.CHECKER.name)
    say(
        f"{wanted.name} is ready." + ("" if is_in_use else f" To use it: citelight models use {wanted.name}"),
        aside=True,
    )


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
