"""Turn text into the terms that keyword search and checking compare."""

import functools
import threading
import unicodedata

import regex
import Stemmer

# Scripts written without spaces, and Korean, whose words carry their particles.
_PAIRED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]"
_TRIPLED = r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[[\p{{L}}\p{{M}}]--{_PAIRED}--{_TRIPLED}]"
_WORD = regex.compile(rf"(?V1){_LETTER}+|\d+(?:[.,]\d+)*|{_PAIRED}+|{_TRIPLED}+")
_CODE = regex.compile(r"\b(?=[a-z_/-]{0,20}\d)[a-z\d]{1,20}(?:[-_/][a-z\d]{1,20}){0,6}\b")
_NUMBER_EDGE = regex.compile(r"(?<=\d[., ]?)(?=[\p{No}⁺⁻])|(?<=\p{No})(?=[., ]?\d|[.,]\p{No})")
"""This matches between a plain number and a superscript, a subscript or a fraction, and between footnote marks."""
_POSSESSIVE = regex.compile(r"['’]s\b")
_ACCENTS = regex.compile(r"[\u0300-\u036f\u064b-\u0652]")
_IS_PAIRED, _IS_TRIPLED = regex.compile(_PAIRED), regex.compile(_TRIPLED)

ENGLISH_FUNCTION_WORDS = frozenset(
    """a about above after again all also am an and any are as at be because been before being below between
    both but by can could did do does doing done during each for from further had has have having he her here
    hers him his how i if in into is it its itself just may me might more most much must my no nor not of off
    on once only or other our ours out over own please s same shall she should so some such t tell than that
    the their theirs them then there these they this those through to too under until up us very was we were
    what when where which while who whom whose why will with would you your yours many""".split()  # noqa: SIM905
)

_stemming = threading.Lock()


def words(text: str) -> list[str]:
    return _WORD.findall(_POSSESSIVE.sub("", _folded(text)))


def terms(text: str, language: str) -> list[str]:
    """Return the stemmed words, numbers, overlapping pieces of unspaced text, and whole codes such as INV-2041."""
    found = [term for word in words(text) for term in _word_terms(word, language)]
    codes = (regex.sub(r"[-_/]", "", code) for code in _CODE.findall(_folded(text)) if not code.isdigit())
    return found + list(codes)


def content_terms(text: str, language: str) -> list[str]:
    """Return the distinct terms that carry meaning, in order."""
    empty = _function_terms(language)
    return [term for term in dict.fromkeys(terms(text, language)) if term not in empty]


def squeezed(text: str) -> str:
    """Return only the letters and digits, so that texts compare whatever their spacing and punctuation."""
    return "".join(filter(str.isalnum, _folded(text)))


def normalised(text: str) -> str:
    """Return text in Unicode's form NFKC, but with a ^ wherever that would fuse two numbers, as 10⁶ into 106."""
    return text if text.isascii() else unicodedata.normalize("NFKC", _NUMBER_EDGE.sub("^", text))


def _folded(text: str) -> str:
    return normalised(text).casefold().replace("\u00ad", "")


@functools.cache
def _function_terms(language: str) -> frozenset[str]:
    # English turns up in documents of every language. "Us" is also a country.
    return frozenset(terms(" ".join(ENGLISH_FUNCTION_WORDS - {"us"}), language))


@functools.lru_cache(maxsize=20_000)
def _word_terms(word: str, language: str) -> tuple[str, ...]:
    if word[0].isdigit():
        # 1,250.00 and 1.250 meet as 1250, and clause 4.2 stays apart from 42.
        whole = regex.sub(r"[.,](?=\d{3}(?!\d))|[.,]00$", "", word)
        return ("".join(str(unicodedata.digit(digit, "_")) for digit in whole),)
    if _IS_PAIRED.match(word):
        return (*word, *(word[i : i + 2] for i in range(len(word) - 1)))
    if _IS_TRIPLED.match(word):
        return tuple(word[i : i + 3] for i in range(max(1, len(word) - 2)))
    with _stemming:
        stem: str = _stemmer(language).stemWord(word)
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", stem))
    return (bare,) if bare else ()


@functools.cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    try:
        return Stemmer.Stemmer(language)
    except KeyError:
        return Stemmer.Stemmer("en")  # for the English words in it; it leaves other scripts alone
