"""Tell whether one sentence denies what another states."""

from dataclasses import dataclass

import regex

from citelight.language.terms import content_terms, words

_FORBIDS = regex.compile(r"\b(?:prohibit(?:s|ed)?|forbid(?:s|den)?|forbade|ban(?:s|ned)|barred)\b", regex.IGNORECASE)
_NOT_ALLOWED = regex.compile(r" (?:be )?(?:allowed|permitted)\b", regex.IGNORECASE)
_PERMITS = regex.compile(r"\b(?:may|can|allowed|permitted|free to)\b", regex.IGNORECASE)
_DENIALS = {
    "en": r"\b(?!not? (?:later|earlier|more|less|fewer|longer) than|not only\b.*\b(?:but|also)\b|not limited to)"
    rf"(?:not|no(?![.,]|$)|never|none|neither|nor|cannot|nothing|nobody)\b|n['’]t\b|{_FORBIDS.pattern}",
    "de": r"\b(?:nicht(?! nur)|kein\w{0,2}|nie|niemals|weder|nichts|verboten|untersagt)\b",
    "es": r"\b(?:no(?![.,]| s[oó]lo)|nunca|jamás|ning[uú]n\w?|ni|tampoco|prohibid\w+)\b",
    "fr": r"\b(?:pas|jamais|aucune?|ni|rien|interdit\w*)\b",
    "it": r"\b(?:non(?! solo)|mai|nessun\w?|né)\b",
    "pt": r"\b(?:não(?![.,])|nunca|nenhuma?|nem)\b",
    "nl": r"\b(?:niet|geen|nooit|noch)\b",
    "ru": r"\b(?:не(?! только)|ни|никогда|нельзя)\b",
    "zh": r"没有|不(?![仅但同过少断])|没|未(?!来)|无(?!论)",
}
# English can deny without "not", and a paraphrase often swaps one way for the other.
_IMPLIED = regex.compile(
    r"\b(?:(?:without|except\w*|exclu\w+|refus\w+|den(?:y|ies|ied)|fail\w*|lack\w*|prevent\w*|refrain\w*|reject\w*"
    r"|unable|instead of|rather than)\b|non-?|un(?!der|it|i[ov]|less|til)|i[nlmr](?=\w{3,}ble\b)|il(?=legal))",
    regex.IGNORECASE,
)
_CONDITION = regex.compile(r"\b(?:only|if|when|once|after|with|provided|must|requir\w+)\b", regex.IGNORECASE)
_EXCEPTION = regex.compile(r"\b(?:without|unless|until|except|before)\b", regex.IGNORECASE)
_OPPOSITES = [
    (
        r"increas\w+|ris(?:e|es|en|ing)|rose|gr[eo]w\w*|higher|up by",
        r"decreas\w+|f[ae]ll\w*|declin\w+|drop\w*|lower|down by",
    ),
    (r"before|prior to|earlier", r"after|following|later"),
    (r"minimum|at least", r"maximum|at most|up to"),
    (r"profits?|gains?", r"loss(?:es)?"),
    (r"includ(?:es|ed)", r"exclud(?:es|ed)"),
]
_CLAUSE_END = regex.compile(
    r"[,;:()，；]|\b(?:but|because|while|although|however|and|when|where|which|who)\b", regex.IGNORECASE
)
_REACH = 3


@dataclass(frozen=True)
class _Denial:
    before: tuple[str, ...]
    after: tuple[str, ...]
    """The nearest words of its clause that carry meaning."""
    forbids: bool

    def is_like(self, other: "_Denial") -> bool:
        if self.forbids or other.forbids:
            return bool({*self.before, *self.after} & {*other.before, *other.after})
        return (
            bool(set(self.after) & {*other.after, *other.before} or set(self.before) & set(other.after))
            or self == other
        )

    def is_affirmed_by(self, text: str, language: str) -> bool:
        in_order = content_terms(text, language)
        said = set(in_order)
        if self.forbids:
            return bool(said & {*self.before, *self.after} and _PERMITS.search(text))
        if not self.after:
            return bool(self.before) and said.issuperset(self.before)
        repeats = len(said.intersection(self.after)) >= min(2, len(self.after))
        # The words on either side of the "not" have closed up.
        lead = in_order[: in_order.index(self.after[0])][-2:] if self.after[0] in said else []
        return repeats or bool(set(lead) & set(self.before))


def contradicts(claim: str, source: str, language: str, granted: str = "") -> bool:
    """`granted` is what may be denied without a source, as the premise of "Why should I not…?" may."""
    if language == "en" and _is_opposite(claim, source):
        return True
    pattern = _DENIALS.get(language, "(?!)")
    ours, theirs = (_denials(pattern, text, language) for text in (claim, source))
    if language == "en" and len(ours) == len(theirs) + 1 and _has_one_not_more(claim, source):
        added = _unmatched(ours, _denials(pattern, granted, language))
    else:
        added = _unmatched(ours, theirs + _implied(source, claim, language) + _denials(pattern, granted, language))
    # "Not without consent" and "only with consent" say the same.
    if added and not (_EXCEPTION.search(claim) and _CONDITION.search(source) and not _EXCEPTION.search(source)):
        return True
    if _EXCEPTION.search(source) and _CONDITION.search(claim) and not _EXCEPTION.search(claim):
        return False
    if language == "en" and len(theirs) > len(ours) and _has_one_not_more(source, claim):
        return True
    dropped = _unmatched(theirs, ours + _implied(claim, source, language))
    return any(denial.is_affirmed_by(claim, language) for denial in dropped)


def _has_one_not_more(text: str, other: str) -> bool:
    """Whether the other has the very words around a "not", without it. In a long clause that is all there is to see."""
    ours, theirs = (" " + " ".join(words(regex.sub(r"n['’]t\b", " not", each))) + " " for each in (text, other))
    around = regex.findall(r" (\S+) not (\S+ \S+) ", ours, overlapped=True)
    return any(theirs.count(f" {before} {after} ") > ours.count(f" {before} {after} ") for before, after in around)


def _implied(text: str, other: str, language: str) -> list[_Denial]:
    """Those that both sentences have explain no difference between them."""
    shared = {denial.after[:1] for denial in _denials(_IMPLIED.pattern, other, language)}
    return [denial for denial in _denials(_IMPLIED.pattern, text, language) if denial.after[:1] not in shared]


def _denials(pattern: str, text: str, language: str) -> list[_Denial]:
    found = []
    for match in regex.finditer(pattern, text, regex.IGNORECASE):
        before = content_terms(_CLAUSE_END.split(text[: match.start()])[-1], language)
        following = (content_terms(part, language) for part in _CLAUSE_END.split(text[match.end() :]))
        after = next(filter(None, following), [])
        forbids = bool(_FORBIDS.fullmatch(match[0]) or _NOT_ALLOWED.match(text, match.end()))
        # Whatever an "un-" denies comes after it.
        scope = () if pattern == _IMPLIED.pattern else tuple(before[-_REACH:])
        found.append(_Denial(scope, tuple(after[:_REACH]), forbids))
    return found


def _unmatched(denials: list[_Denial], others: list[_Denial]) -> list[_Denial]:
    return [denial for denial in denials if not any(map(denial.is_like, others))]


def _is_opposite(claim: str, source: str) -> bool:
    for pair in _OPPOSITES:
        ours, theirs = ([bool(regex.search(rf"(?i)\b({side})\b", text)) for side in pair] for text in (claim, source))
        if sum(ours) == sum(theirs) == 1 and ours != theirs:
            return True
    return False
