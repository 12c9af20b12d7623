"""Format what the commands print: JSON for scripts, and text for people."""

import json
import re
import sys
import textwrap
import time
from dataclasses import asdict
from typing import Any

from citelight.domain.answer import DOUBTS, ROUTE_NAMES, Answer, Quote, Sentence
from citelight.domain.evaluation import STAGES

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str, *, aside: bool = False) -> None:
    """Print text, as an aside to standard error. Control characters are replaced, as they could steer the terminal."""
    print(_CONTROL.sub("\ufffd", text), file=sys.stderr if aside else sys.stdout, flush=True)


def say_json(value: object) -> None:
    print(json.dumps(value), flush=True)


class ProgressLine:
    """Shows progress as one line that is rewritten on a terminal, and as a line every few seconds in a log."""

    def __init__(self) -> None:
        self._is_live = sys.stderr.isatty()
        self._stage = ""
        self._shown_at = 0.0

    def show(self, stage: str, amount: str) -> None:
        if stage != self._stage or time.monotonic() - self._shown_at > (0.1 if self._is_live else 5):
            self._stage, self._shown_at = stage, time.monotonic()
            text = f"{stage} {amount}".strip()
            print(
                f"\r{text:<70}" if self._is_live else text,
                end="" if self._is_live else "\n",
                file=sys.stderr,
                flush=True,
            )

    def close(self) -> None:
        if self._is_live and self._stage:
            print(f"\r{'':<70}\r", end="", file=sys.stderr)


def passage_json(quote: Quote) -> dict[str, object]:
    return {"document": quote.document, "page": quote.page, "place": quote.place, "text": quote.text}


def sentence_json(sentence: Sentence) -> dict[str, object]:
    notes = {"doubt": sentence.doubt, "calculation": sentence.calculation}
    return {
        "text": sentence.text,
        "supported": sentence.supported,
        "verdict": sentence.verdict,
        "citations": list(map(passage_json, sentence.citations)),
    } | {name: text for name, text in notes.items() if text}


def answer_json(answer: Answer) -> dict[str, object]:
    return {
        "answer": answer.text,
        "found": answer.found,
        "sentences": list(map(sentence_json, answer.sentences)),
        "context": list(map(passage_json, answer.context)),
        "prompt_tokens": answer.prompt_tokens,
        "seconds": {name: round(value, 3) for name, value in asdict(answer.seconds).items()},
        "origin": answer.origin,
        "route": answer.route,
        "table": answer.table and [answer.table.columns, *([cell.text for cell in row] for row in answer.table.rows)],
        "choices": answer.choices,
        "notice": answer.notice,
        "device": answer.device,
        "nearest": list(map(passage_json, answer.nearest)),
        "older": [
            passage_json(older.quote) | {"dated": older.dated, "newer_dated": older.newer_dated}
            for older in answer.older
        ],
    }


def quote_text(quote: Quote, mark: str) -> str:
    place = f"{quote.name}, {quote.place}" if quote.place else quote.name
    return f"{mark} {place}\n{textwrap.indent(quote.text, '    ')}"


def answer_text(answer: Answer) -> str:
    numbers = {quote: number for number, quote in enumerate(answer.citations, 1)}
    text, written = "", 0
    for sentence in answer.sentences:
        end = sentence.start + len(sentence.text)
        text += answer.text[written:end] + "".join(f" [{numbers[quote]}]" for quote in sentence.citations)
        if not sentence.supported and answer.route == "check":
            text += f" ({sentence.verdict}: {sentence.doubt})"
        elif not sentence.supported:
            text += f" ({DOUBTS[sentence.verdict]})"
        elif sentence.calculation:
            text += f" (calculated: {sentence.calculation})"
        written = end
    parts = list(filter(None, (answer.warning, answer.notice)))
    if answer.origin == "quotes":
        parts.append("No chat model wrote this; these are quotes:")
    parts += [text + answer.text[written:], *(quote_text(quote, f"[{number}]") for quote, number in numbers.items())]
    if answer.route not in ("search", "check"):
        parts.append(f"({ROUTE_NAMES[answer.route]}. For a plain search, add --route search.)")
    for older in answer.older:
        parts += [older.note, quote_text(older.quote, "-")]
    if not numbers and answer.nearest:
        parts += ["Nearest passages:", *(quote_text(quote, "-") for quote in answer.nearest)]
    return "\n\n".join(parts)


def report_text(report: dict[str, Any]) -> str:
    names = {
        "retrieval": "Evidence among the passages found",
        "answers": "Right answers",
        "refused_unanswerable": "Refused, where there is no answer",
        "refused_answerable": "Refused, although there is one",
    }
    lines = [f"{name + ':':<36}{report[key]['count']} of {report[key]['of']}" for key, name in names.items()]
    for stage, meaning in STAGES.items():
        if missed := [miss["question"] for miss in report["misses"] if miss["stage"] == stage]:
            lines += ["", f"{len(missed)} missed at {stage}: {meaning}", *(f"  {question}" for question in missed)]
    return "\n".join(lines)
