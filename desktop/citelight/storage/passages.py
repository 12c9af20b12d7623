"""Passages: the units that are searched. Each is an exact span of its document's text."""

import json
from collections.abc import Collection, Container, Iterable, Sequence
from typing import Any

from citelight.domain.documents import Passage
from citelight.storage.database import Database

LONGEST = 1000
"""A passage has at most this many characters."""

_NUMBER_BITS = 24


def document_of(passage: int) -> int:
    """Return the id of a passage's document.

    The passage's id holds it, so that a search can keep to its documents without looking any up.
    """
    return passage >> _NUMBER_BITS


_SELECT = "SELECT start, page, heading, columns, sentences, text, place, rows, id, document_id FROM passages"


def _passage(row: Any) -> Passage:
    start, page, heading, columns, sentences, text, place, rows, number, document = row
    return Passage(start, page, heading, columns, _pairs(sentences), text, place, _pairs(rows), number, document)


def _pairs(stored: str) -> tuple[tuple[int, int], ...]:
    return tuple((first, second) for first, second in json.loads(stored))


class Passages:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, document: int, name_terms: str, passages: Iterable[tuple[Passage, str, str]]) -> None:
        """Store a document's passages, each of which comes with the terms of its headings and of its text."""
        numbered = list(enumerate(passages, (document << _NUMBER_BITS) + 1))
        self._database.run_many(
            "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (
                    number,
                    document,
                    p.key,
                    p.start,
                    p.page,
                    p.heading,
                    p.columns,
                    p.place,
                    *map(json.dumps, (p.rows, p.sentences)),
                    p.text,
                )
                for number, (p, _, _) in numbered
            ),
        )
        self._database.run_many(
            "INSERT INTO keywords (rowid, name, heading, body) VALUES (?, ?, ?, ?)",
            ((number, name_terms, heading, body) for number, (_, heading, body) in numbered),
        )

    def get(self, ids: Iterable[int]) -> dict[int, Passage]:
        """Return those of these passages that still exist, by id."""
        rows = self._database.rows(f"{_SELECT} WHERE id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))
        return {passage.id: passage for passage in map(_passage, rows)}

    def of(self, document: int, after: int = 0, limit: int = -1) -> list[Passage]:
        sql = f"{_SELECT} WHERE document_id = ? AND id > ? ORDER BY id LIMIT ?"
        return [_passage(row) for row in self._database.rows(sql, document, after, limit)]

    def on_page(self, document: int, page: int) -> list[int]:
        rows = self._database.rows("SELECT id FROM passages WHERE document_id = ? AND page = ?", document, page)
        return [id_ for (id_,) in rows]

    def count(self) -> int:
        count: int = self._database.value("SELECT coalesce(sum(passages), 0) FROM documents")
        return count

    def frequency(self, term: str) -> int:
        """Return the number of the library's passages that hold the term."""
        return self._database.value("SELECT doc FROM keyword_counts WHERE term = ?", term) or 0

    def holding(self, term: str) -> list[Passage]:
        """Return one passage whose text has the term, or an empty list if none has."""
        rows = self._database.rows("SELECT rowid FROM keywords WHERE body MATCH ? LIMIT 1", f'"{term}"')
        return list(self.get(id_ for (id_,) in rows).values())

    def holding_all(self, terms: Iterable[str], documents: Container[int]) -> dict[int, list[int]]:
        """Return, by document, the ids of the passages whose text has all the terms."""
        found: dict[int, list[int]] = {}
        query = " AND ".join(f'"{term}"' for term in terms)
        sql = "SELECT rowid FROM keywords WHERE body MATCH ? ORDER BY rowid"
        if not query:
            return found
        for (id_,) in self._database.rows(sql, query):
            if document_of(id_) in documents:
                found.setdefault(document_of(id_), []).append(id_)
        return found

    def terms_from(self, prefix: str) -> dict[str, int]:
        """Return the library's terms that begin with the prefix, each with its number of passages."""
        sql = "SELECT term, doc FROM keyword_counts WHERE term >= ? AND term < ?"
        return dict(self._database.rows(sql, prefix, f"{prefix}\U0010ffff"))

    def matching(
        self, needs: Sequence[Sequence[str]], documents: Collection[int], limit: int
    ) -> list[tuple[int, float]]:
        """Return the id and BM25 score of these documents' passages that hold a term of each list, best first."""
        if not (documents and needs and all(needs)):
            return []
        # Terms are letters, digits, underscores and, in a phrase, spaces, so quoting them leaves no operator.
        choices = (" OR ".join(f'"{term}"' for term in terms) for terms in needs)
        return self._database.rows(
            f"""SELECT rowid, -bm25(keywords) AS score FROM keywords
            WHERE keywords MATCH ? AND rowid > ? AND rowid < ?
            AND rowid >> {_NUMBER_BITS} IN (SELECT value FROM json_each(?))
            ORDER BY score DESC, rowid LIMIT ?""",
            " AND ".join(f"({choice})" for choice in choices),
            min(documents) << _NUMBER_BITS,
            (max(documents) + 1) << _NUMBER_BITS,
            json.dumps(list(documents)),
            limit,
        )
