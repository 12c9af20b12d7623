"""Find what a sentence denies."""

from dataclasses import dataclass

import regex

from citelight.language.terms import content_terms

_DENIALS = {
    "en": r"\b(?:not(?! only\b.*\b(?:but|also)\b| limited to)|no(?![.,]|$)"
    r"|never|none|neither|nor|cannot|nothing|nobody)\b|n['’]t\b",
    "de": r"\b(?:nicht(?! nur)|kein\w{0,2}|nie|niemals|weder|nichts)\b",
    "es": r"\b(?:no(?![.,]| s[oó]lo)|nunca|jamás|ning[uú]n\w?|ni|tampoco)\b",
    "fr": r"\b(?:pas|jamais|aucune?|ni|rien)\b",
    "it": r"\b(?:non(?! solo)|mai|nessun\w?|né)\b",
    "pt": r"\b(?:não(?![.,])|nunca|nenhuma?|nem)\b",
    "nl": r"\b(?:niet|geen|nooit|noch)\b",
    "ru": r"\b(?:не(?! только)|ни|никогда|нельзя)\b",
    "zh": r"没有|不(?![仅但同过少断])|没|未(?!来)|无(?!论)",
}
# English can deny without "not", and a paraphrase often swaps one way for the other.
_IMPLIED = regex.compile(
    r"\b(?:without|unless|except\w*|exclu\w+|prohibit\w*|forbid\w*|ban(?:s|ned)?|refus\w+|den(?:y|ies|ied)|fail\w*"
    r"|lack\w*|prevent\w*|refrain\w*|reject\w*|unable|only|instead|rather|free|non-?\w+|un\w{4,}(?:ed|ble|ful|own|ly)"
    r"|i[nlmr]\w{3,}ble|illegal)\b",
    regex.IGNORECASE,
)
_CLAUSE_END = regex.compile(r"[,;:()，；]|\b(?:but|because|while|although|however|and)\b", regex.IGNORECASE)
_REACH = 3


@dataclass(frozen=True)
class Denial:
    before: tuple[str, ...]
    after: tuple[str, ...]
    """The nearest words of its clause that carry meaning."""


def denials(text: str, language: str) -> list[Denial]:
    found = []
    for match in regex.finditer(_DENIALS.get(language, "(?!)"), text, regex.IGNORECASE):
        before = _CLAUSE_END.split(text[: match.start()])[-1]
        following = (content_terms(part, language) for part in _CLAUSE_END.split(text[match.end() :]))
        after = next(filter(None, following), [])
        found.append(Denial(tuple(content_terms(before, language)[-_REACH:]), tuple(after[:_REACH])))
    return found


def implies_denial(text: str) -> set[str]:
    return {word.lower() for word in _IMPLIED.findall(text)}
