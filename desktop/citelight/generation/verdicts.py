"""Settle a yes-or-no question by the model's odds, so that the verdict is always the answer's first word."""

from dataclasses import dataclass, replace

from citelight.answering.answer import Answer
from citelight.generation.reading import Reading
from citelight.translation import tr

_SURE, _UNKNOWN, _SURELY_UNKNOWN = 0.6, 0.6, 0.9
_WORDS = {
    "en": "Yes No", "ar": "نعم لا", "bg": "Да Не", "bn": "হ্যাঁ না", "ca": "Sí No", "cs": "Ano Ne", "da": "Ja Nej",
    "de": "Ja Nein", "el": "Ναι Όχι", "es": "Sí No", "fa": "بله خیر", "fi": "Kyllä Ei", "fr": "Oui Non", "he": "כן לא",
    "hi": "हाँ नहीं", "hr": "Da Ne", "hu": "Igen Nem", "id": "Ya Tidak", "it": "Sì No", "ja": "はい いいえ",
    "ko": "네 아니요", "nl": "Ja Nee", "no": "Ja Nei", "pl": "Tak Nie", "pt": "Sim Não", "ro": "Da Nu", "ru": "Да Нет",
    "sv": "Ja Nej", "ta": "ஆம் இல்லை", "th": "ใช่ ไม่", "tr": "Evet Hayır", "uk": "Так Ні", "vi": "Có Không", "zh": "是 不",
}  # fmt: skip


@dataclass(frozen=True)
class Verdict:
    opening: str
    """Yes or No in the question's language, with a comma, so that the reason follows."""
    is_sure: bool


def verdict_of(reading: Reading, language: str, *, is_settled: bool) -> Verdict | None:
    """Return None if the sources do not say. A verdict may follow from quotes that do not state it outright."""
    reading.repeat_question()
    odds = reading.weigh("Answer (yes, no or unknown):", ("yes", "no", "unknown"))
    if odds["unknown"] > (_SURELY_UNKNOWN if is_settled else _UNKNOWN):
        return None
    yes, no = _WORDS[language].split()
    return Verdict(f"{yes if odds['yes'] > odds['no'] else no},", max(odds["yes"], odds["no"]) >= _SURE)


def with_doubt(answer: Answer, verdict: Verdict) -> Answer:
    if verdict.is_sure or not answer.sentences or not answer.sentences[0].supported:
        return answer
    first = replace(answer.sentences[0], supported=False, doubt=tr("The sources do not settle this clearly."))
    return replace(answer, sentences=(first, *answer.sentences[1:]))
