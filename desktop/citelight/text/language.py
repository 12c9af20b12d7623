"""Tell which language a text is in."""

import functools
import threading
from collections.abc import Collection
from typing import Any

NAMES = {
    "en": "English", "ar": "Arabic", "bg": "Bulgarian", "bn": "Bengali", "ca": "Catalan", "cs": "Czech",
    "da": "Danish", "de": "German", "el": "Greek", "es": "Spanish", "fa": "Persian", "fi": "Finnish",
    "fr": "French", "he": "Hebrew", "hi": "Hindi", "hr": "Croatian", "hu": "Hungarian", "id": "Indonesian",
    "it": "Italian", "ja": "Japanese", "ko": "Korean", "nl": "Dutch", "no": "Norwegian", "pl": "Polish",
    "pt": "Portuguese", "ro": "Romanian", "ru": "Russian", "sv": "Swedish", "ta": "Tamil", "th": "Thai",
    "tr": "Turkish", "uk": "Ukrainian", "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip

_SAMPLES, _SAMPLE_LENGTH = 8, 400
# A few words can look like any language. In log-probability, how far an unexpected one must lead.
_LEAD = 8.0
_loading = threading.Lock()


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    full = LanguageIdentifier.from_model_file(MODEL_FILE)
    full.set_languages(list(NAMES))
    # A new one, since the first keeps its tables for all the other languages too.
    return LanguageIdentifier(
        full.nb_ptc, full.nb_pc, full.nb_classes, full.tk_nextmove, full.tk_output, tk_row=full.tk_row
    )


def sample_of(text: str) -> str:
    """Return a few pieces of a text, spread evenly over its length."""
    step = max(_SAMPLE_LENGTH, -(-len(text) // _SAMPLES))
    return "".join(text[start : start + _SAMPLE_LENGTH] for start in range(0, len(text), step))


def language_of(text: str, expected: Collection[str] = ("en",)) -> str:
    """Return the two-letter code of the text's language, which is an expected one unless it clearly is not."""
    with _loading:
        identifier = _identifier()
    scores: dict[str, float] = dict(identifier.rank(sample_of(text).lower()))
    return max(NAMES, key=lambda code: scores[code] + (_LEAD if code in expected else 0))
