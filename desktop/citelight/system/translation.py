"""Words in the user's language. Values are put in after the lookup, so a document's braces stay text."""

import functools
import gettext
import os

from citelight.system import paths

LANGUAGES = "CITELIGHT_LANGUAGE"
"""This environment variable lists the languages, best first, between colons. Child processes inherit it."""


@functools.cache
def _catalogue() -> gettext.NullTranslations:
    names = os.environ.get(LANGUAGES, "en").replace("-", "_").split(":")
    names = ["C" if name.partition("_")[0] == "en" else name for name in names]  # English needs no catalogue
    return gettext.translation("citelight", paths.resources() / "locale", names, fallback=True)


def tr(message: str, /, **values: object) -> str:
    """Translate a message and fill in its values. Without values, a template stays a template."""
    return _catalogue().gettext(message).format(**values) if values else _catalogue().gettext(message)


def trn(one: str, many: str, count: int, /, **values: object) -> str:
    """Translate a message in the plural form that suits the count, which fills in {n}."""
    return _catalogue().ngettext(one, many, count).format(n=count, **values)
