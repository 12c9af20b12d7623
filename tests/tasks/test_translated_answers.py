import gettext
from datetime import date
from types import SimpleNamespace

import pytest

from citelight.domain.request import ListDocuments
from citelight.system import translation
from citelight.tasks.list_documents import _lead

FILES = [SimpleNamespace(name="{a}.pdf", document=1), SimpleNamespace(name="b.pdf", document=None)]
LEADS = [
    (ListDocuments(), "There are 2 documents. 1 of them has not been read."),
    (ListDocuments(order="largest", most=1), "{a}.pdf is the largest of all 2 documents."),
    (
        ListDocuments(types=("pdf",), terms=("VAT", "{tax}"), mention="none"),
        "2 of 1,200 documents are PDF files and do not mention “VAT” or “{tax}”.",
    ),
    (
        ListDocuments(since=date(2024, 5, 3), order="newest", most=1),
        "{a}.pdf is the newest of all 2 documents, by the day that the file was last changed. "
        "2 of 1,200 documents were changed on or after 2024-05-03.",
    ),
]


class Blank(gettext.NullTranslations):
    """Translates every message into its placeholders alone, so that any word left over was not translated."""

    def gettext(self, message):
        return " ".join(f"{{{part.partition('}')[0]}}}" for part in message.split("{")[1:])

    def ngettext(self, one, many, count):
        return self.gettext(many)


@pytest.mark.parametrize(("request_", "english"), LEADS)
def test_every_word_above_a_list_of_documents_is_translated(monkeypatch, request_, english):
    assert _lead(FILES, 1200, request_) == english
    monkeypatch.setattr(translation, "_catalogue", Blank)
    left = _lead(FILES, 1200, request_)
    for value in ("{a}.pdf", "PDF", "VAT", "{tax}"):
        left = left.replace(value, "")
    assert not any(map(str.isalpha, left))
