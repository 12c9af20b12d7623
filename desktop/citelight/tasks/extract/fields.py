"""Read off a value that stands by its label, as in invoices and forms. A small model mixes up totals and subtotals."""

import itertools
from collections.abc import Sequence

import regex

from citelight.language.figures import figures
from citelight.tasks.extract.labels import Field, Form, meaning, values_in
from citelight.tasks.words import USUAL_DOCUMENTS, pattern, stems, vocabulary

_TOTAL = vocabulary("total gesamt gesamtbetrag summe rechnungsbetrag endbetrag importe")
_OWED = vocabulary("due pay owed owe owing balance remaining outstanding")
_CHARGED = vocabulary("amount sum betrag charged bill")
_ASKS_FOR = {
    "date": vocabulary("date when dated day deadline"),
    "money": _TOTAL
    | _OWED - vocabulary("pay")
    | vocabulary("amount sum much cost price value charge fee vat tax subtotal discount shipping deposit spend spent"),
    "code": vocabulary("number id reference ref"),
}
_PLAIN = {
    "date": vocabulary("date dated day issue issued raised sent written datum rechnungsdatum"),
    "money": _TOTAL
    | _OWED
    | _CHARGED
    | vocabulary("cost price value invoiced grand final gross overall spend spent come"),
    "code": vocabulary("number re nr id reference ref rechnungsnummer"),
}
"""Words that say no more than what kind of value is wanted."""
_PART_OF_TOTAL = vocabulary("sub subtotal net netto excl excluding paid previous unit line limit discount") | {"befor"}
_MOST_ADDED = 40
_IS_OPEN = pattern(r"^(who\S*|whom|why|where|which|is|are|does|do|was|were|can|how(?! much))")
_CUSTOMER = pattern(r"customer|client|buyer|recipient|addressee|(billed|addressed|sent|issued|made out) to")
_VENDOR = pattern(r"vendor|supplier|seller|sender|issuer|merchant|who (sent|issued)|who\S* .* from")
_PARTIES = {
    _CUSTOMER: pattern(
        r"^(customer|client|cust|buyer|(bill|billed|sold|invoice|invoiced) to|to|dear|(prepared )?for|attn)( name)?$"
    ),
    _VENDOR: pattern(r"^(vendor|supplier|seller|from|(bill|billed|issued|sold) (from|by))( name)?$"),
}


def kind_of(question: str) -> str:
    asked = stems(question)
    kinds = (kind for kind, cues in _ASKS_FOR.items() if cues.intersection(asked))
    return "" if _IS_OPEN.search(question) else next(kinds, "")


def field_for(question: str, form: Form, ignored: frozenset[str]) -> Field | None:
    """None unless one value is clearly the one. `ignored` are words for the document itself."""
    asked, kind = meaning(question) - ignored, kind_of(question)
    if not kind:
        return _named(question, asked, form, ignored)
    typed = form.typed(kind)
    if specific := asked - _PLAIN[kind]:
        found = [field for field in typed if specific <= field.label and not field.is_item]
        others = [len(field.label - asked - _PLAIN[kind] - ignored) for field in found]
        return _only([field for field, count in zip(found, others, strict=True) if count == min(others)])
    if kind == "money":
        return _total(typed, asked)
    plain = [field for field in typed if field.label - ignored <= _PLAIN[kind] and not field.is_item]
    # "Invoice date" before "Date", and that before one that stands alone at the head of a letter.
    plain.sort(key=lambda field: (not field.label & _PLAIN[kind], not field.label & ignored))
    return next((field for field in plain if field.label or kind == "date"), None)


def could_be(question: str, answer: str, cited: str, form: Form | None) -> bool:
    """Whether the model's answer is of the kind that is wanted, and in a form, rests on a line about that."""
    kind = kind_of(question)
    if kind and not values_in(answer, kind) <= values_in(cited, kind):
        return False
    if form and kind:
        is_plain = any(field.value in cited and field.label <= _PLAIN[kind] for field in form.typed(kind))
        if (specific := meaning(question) - _PLAIN[kind] - USUAL_DOCUMENTS) and (
            is_plain or specific.isdisjoint(meaning(cited))
        ):
            return False
    return not kind or kind == "date" or bool(figures(answer, "en"))


def _named(question: str, asked: frozenset[str], form: Form, ignored: frozenset[str]) -> Field | None:
    labelled = form.labelled()
    for role, labels in _PARTIES.items():
        if role.search(question) and not meaning(role.sub("", question)) - ignored - {"name"}:
            found = next((field for name, field in labelled if labels.match(name)), None)
            return found or (form.letterhead() if role is _VENDOR else None)
    return _only([field for _, field in labelled if asked and field.label - ignored == asked])


def _total(typed: list[Field], asked: frozenset[str]) -> Field | None:
    """What is still owed comes last, and a total is the largest figure that is called one."""
    whole = [field for field in typed if not field.label & _PART_OF_TOTAL and not field.is_item]
    if asked & _OWED and (owed := [field for field in whole if field.label & _OWED]):
        return owed[-1]
    for labels in (_TOTAL, _OWED | _CHARGED):
        if found := [field for field in whole if field.label & labels]:
            return max(reversed(found), key=lambda field: _size(field.value))
    # Unlabelled, it is the largest figure that two others add up to.
    sizes = [round(_size(field.value), 2) for field in typed[-_MOST_ADDED:]]
    sums = {round(a + b, 2) for a, b in itertools.combinations(filter(None, sizes), 2)}
    totals = [field for field in typed if round(_size(field.value), 2) in sums]
    return max(totals, key=lambda field: _size(field.value), default=_only(typed))


def _size(amount: str) -> float:
    language = "de" if regex.search(r",\d\d?(?!\d)", amount) else "en"
    return max((float(figure.value) for figure in figures(regex.sub(r"[’`]", "'", amount), language)), default=0)


def _only(fields: Sequence[Field]) -> Field | None:
    return fields[0] if len({field.value for field in fields}) == 1 else None
