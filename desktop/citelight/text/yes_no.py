"""Write and recognise the words for Yes and No in each language."""

import regex

_PAIRS = {
    "en": "Yes No", "ar": "نعم لا", "bg": "Да Не", "bn": "হ্যাঁ না", "ca": "Sí No", "cs": "Ano Ne", "da": "Ja Nej",
    "de": "Ja Nein", "el": "Ναι Όχι", "es": "Sí No", "fa": "بله خیر", "fi": "Kyllä Ei", "fr": "Oui Non", "he": "כן לא",
    "hi": "हाँ नहीं", "hr": "Da Ne", "hu": "Igen Nem", "id": "Ya Tidak", "it": "Sì No", "ja": "はい いいえ",
    "ko": "네 아니요", "nl": "Ja Nee", "no": "Ja Nei", "pl": "Tak Nie", "pt": "Sim Não", "ro": "Da Nu", "ru": "Да Нет",
    "sv": "Ja Nej", "ta": "ஆம் இல்லை", "th": "ใช่ ไม่", "tr": "Evet Hayır", "uk": "Так Ні", "vi": "Có Không", "zh": "是 不",
}  # fmt: skip
_MEANINGS = {word.casefold(): word == pair.split()[0] for pair in _PAIRS.values() for word in pair.split()}
_FIRST_WORD = regex.compile(r"\W*([\p{L}\p{M}]+)\** ?(?:[,.!:;，。、！،—–]|- |$)[\s*]*")


def word_for(is_yes: bool, language: str) -> str:
    yes, no = _PAIRS[language].split()
    return yes if is_yes else no


def opening_for(is_yes: bool, language: str) -> str:
    """Return Yes or No with a comma, so that the reason can follow."""
    return f"{word_for(is_yes, language)},"


def split_opening(text: str) -> tuple[bool | None, str]:
    """Return whether the text opens with Yes or with No, or None if with neither, and the rest of it."""
    match = _FIRST_WORD.match(text)
    if not match or match[1].casefold() not in _MEANINGS:
        return None, text
    return _MEANINGS[match[1].casefold()], text[match.end() :]
