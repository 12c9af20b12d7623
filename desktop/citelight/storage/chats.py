"""Saved conversations. An answer is kept whole, as JSON, so that it outlives its sources."""

import json
from collections.abc import Collection

from citelight.domain.filtering import has_words
from citelight.domain.library import Chat, Deleted, SavedTurn
from citelight.storage.database import Database
from citelight.system.errors import CitelightError
from citelight.system.paths import printable
from citelight.system.translation import tr

_LONGEST_TITLE = 80


class Chats:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, collection: int) -> list[Chat]:
        """Return a collection's chats, the most recently used first."""
        rows = self._database.rows(
            """SELECT id, title FROM chats WHERE collection_id = ?
            ORDER BY (SELECT max(id) FROM turns WHERE chat_id = chats.id) DESC""",
            collection,
        )
        return [Chat(*row) for row in rows]

    def save(self, collection: int, chat: int | None, question: str, answer: str) -> tuple[int, int] | None:
        """Add a turn, to a new chat if none is given. Returns (chat, turn), or None if either was deleted."""
        with self._database.transaction():
            if chat is None:
                title = " ".join(question.split())[:_LONGEST_TITLE]
                sql = "INSERT INTO chats (collection_id, title) SELECT id, ? FROM collections WHERE id = ? RETURNING id"
                chat = self._database.value(sql, title, collection)
            sql = "INSERT INTO turns (chat_id, question, answer) SELECT id, ?, ? FROM chats WHERE id = ? RETURNING id"
            turn = self._database.value(sql, question, answer, chat)
        return (chat, turn) if chat and turn else None

    def turns(self, chat: int) -> list[SavedTurn]:
        rows = self._database.rows(
            "SELECT id, question, answer, is_right FROM turns WHERE chat_id = ? ORDER BY id", chat
        )
        return [
            SavedTurn(id_, question, answer, None if mark is None else bool(mark))
            for id_, question, answer, mark in rows
        ]

    def replace(self, turn: int, answer: str) -> None:
        self._database.run("UPDATE turns SET answer = ?, is_right = NULL WHERE id = ?", answer, turn)

    def mark(self, turn: int, is_right: bool | None) -> None:
        self._database.run("UPDATE turns SET is_right = ? WHERE id = ?", is_right, turn)

    def quoting(self, collection: int, digests: Collection[str], paths: Collection[str]) -> list[int]:
        """Return the chats that looked in a collection, and keep words of some version of these documents."""
        rows = self._database.rows(
            """SELECT DISTINCT chat_id FROM turns
            WHERE ? IN (SELECT value FROM json_each(answer, '$.trace.scope.collections')) AND EXISTS (
                SELECT 1 FROM json_tree(answer)
                WHERE key IN ('digest', 'document') AND value IN (SELECT value FROM json_each(?))
            )""",
            collection,
            json.dumps([*digests, *paths]),
        )
        return [chat for (chat,) in rows]

    def matching(self, collection: int, text: str) -> set[int]:
        """Return the chats that have all of these words in their title, questions and answers."""
        rows = self._database.rows(
            """SELECT chat_id, title || ' ' || group_concat(question || ' ' || json_extract(answer, '$.text'), ' ')
            FROM turns JOIN chats ON chats.id = chat_id WHERE collection_id = ? GROUP BY chat_id""",
            collection,
        )
        return {chat for chat, words in rows if has_words(words, text)}

    def rename(self, chat: int, title: str) -> None:
        if not (title := " ".join(printable(title).split())[:_LONGEST_TITLE]):
            raise CitelightError(tr("A chat needs a name. Type at least one letter."))
        self._database.run("UPDATE chats SET title = ? WHERE id = ?", title, chat)

    def delete(self, chat: int) -> Deleted:
        with self._database.transaction():
            turns = self._database.rows("SELECT * FROM turns WHERE chat_id = ?", chat)
            return Deleted(self._database.rows("DELETE FROM chats WHERE id = ? RETURNING *", chat), turns)

    def restore(self, deleted: Deleted) -> None:
        with self._database.transaction():
            if not all(self._database.value("SELECT 1 FROM collections WHERE id = ?", row[1]) for row in deleted.chat):
                raise CitelightError(tr("That chat cannot be brought back, because its collection was deleted too."))
            self._database.run_many("INSERT INTO chats VALUES (?, ?, ?)", deleted.chat)
            self._database.run_many("INSERT INTO turns VALUES (?, ?, ?, ?, ?)", deleted.turns)
