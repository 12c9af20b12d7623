import gettext

from citelight.system import translation


def test_values_go_into_the_translated_words_and_stay_text(monkeypatch):
    class German(gettext.NullTranslations):
        def gettext(self, message):
            return {"Delete {name}": "{name} löschen"}[message]

    monkeypatch.setattr(translation, "_catalogue", German)
    assert translation.tr("Delete {name}", name="{0}.txt") == "{0}.txt löschen"
    assert [translation.trn("{n} page", "{n:,} pages", n) for n in (1, 2000)] == ["1 page", "2,000 pages"]
