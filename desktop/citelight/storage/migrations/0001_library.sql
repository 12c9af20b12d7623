-- Paths are stored as the system's bytes, since not every file name is valid text.
-- Ids that Chroma or the window may still hold are AUTOINCREMENT, so that none is used twice.

CREATE TABLE collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL DEFAULT 0 -- grows with every change to its files
);

CREATE TABLE folders (
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    path BLOB NOT NULL,
    PRIMARY KEY (collection_id, path)
) WITHOUT ROWID;

-- What the user removed from inside a linked folder.
CREATE TABLE exclusions (
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    path BLOB NOT NULL,
    size INTEGER,
    modified_ns INTEGER,
    PRIMARY KEY (collection_id, path)
) WITHOUT ROWID;

-- The copies that Citelight made of temporary files. It deletes nothing else from their folder.
CREATE TABLE copies (path BLOB PRIMARY KEY) WITHOUT ROWID;

-- The content of one or more identical files.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    digest TEXT NOT NULL,
    name TEXT NOT NULL,                 -- the file name under which its keywords are indexed
    language TEXT NOT NULL,
    opening TEXT NOT NULL,              -- its first words, which say what it is
    pages INTEGER,
    passages INTEGER NOT NULL,
    gaps TEXT,                          -- what could not be read
    is_locked INTEGER NOT NULL,         -- an attachment needs a password
    is_final INTEGER NOT NULL,          -- reading it again would bring nothing new
    indexed INTEGER NOT NULL DEFAULT 0, -- whether Chroma has its vectors
    UNIQUE (digest, collection_id)
);
CREATE INDEX documents_by_collection ON documents (collection_id, passages);
CREATE INDEX documents_unindexed ON documents (collection_id, passages) WHERE NOT indexed;

CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    path BLOB NOT NULL,
    size INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL,
    state TEXT NOT NULL
        CHECK (state IN ('unread', 'held', 'scanning', 'read', 'unfinished', 'locked', 'skipped', 'failed')),
    reason TEXT,
    digest TEXT,                        -- when it was last opened
    absence TEXT CHECK (absence IN ('unreachable', 'online')),
    ground TEXT NOT NULL,               -- the drive and folder where it was last seen
    document_id INTEGER REFERENCES documents ON DELETE SET NULL,
    UNIQUE (collection_id, path)
);
CREATE INDEX files_by_document ON files (document_id, path);
CREATE INDEX files_unread ON files (size) WHERE state = 'unread';
CREATE INDEX files_scanning ON files (collection_id) WHERE state = 'scanning';
CREATE INDEX files_by_digest ON files (digest);

-- The pages that are pictures. `found` is null until text recognition has seen one.
CREATE TABLE scans (
    digest TEXT NOT NULL,
    member TEXT NOT NULL,               -- JSON: which attachment
    page INTEGER NOT NULL,
    quarters INTEGER,
    is_whole INTEGER,
    found TEXT,                         -- JSON
    UNIQUE (digest, member, page)
);
CREATE INDEX scans_waiting ON scans (digest, member, page) WHERE found IS NULL;

CREATE TRIGGER file_added AFTER INSERT ON files BEGIN
    UPDATE collections SET revision = revision + 1 WHERE id = new.collection_id;
END;
CREATE TRIGGER file_changed AFTER UPDATE ON files BEGIN
    UPDATE collections SET revision = revision + 1 WHERE id = new.collection_id;
END;
CREATE TRIGGER file_deleted AFTER DELETE ON files BEGIN
    UPDATE collections SET revision = revision + 1 WHERE id = old.collection_id;
END;

CREATE TABLE blocks (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    start INTEGER NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    page INTEGER,
    level INTEGER NOT NULL,
    row INTEGER,
    extras TEXT NOT NULL                -- empty, or JSON: marks, anchors, patches and cells
);
CREATE UNIQUE INDEX blocks_by_place ON blocks (document_id, start);
CREATE INDEX blocks_by_row ON blocks (document_id, row) WHERE row IS NOT NULL;

CREATE TABLE parts (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    look TEXT NOT NULL,
    name TEXT NOT NULL,
    member TEXT NOT NULL,               -- JSON
    rows INTEGER NOT NULL,
    columns INTEGER NOT NULL,
    PRIMARY KEY (document_id, start)
) WITHOUT ROWID;
CREATE INDEX parts_with_grids ON parts (document_id) WHERE look = 'grid';

CREATE TABLE passages (
    id INTEGER PRIMARY KEY,             -- (document_id << 24) + its number in the document, from 1
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    key BLOB NOT NULL,                  -- a hash of what the encoder reads
    start INTEGER NOT NULL,
    page INTEGER,
    heading TEXT NOT NULL,
    columns TEXT NOT NULL,
    place TEXT NOT NULL,
    rows TEXT NOT NULL,                 -- JSON
    sentences TEXT NOT NULL,            -- JSON
    text TEXT NOT NULL
);
CREATE INDEX passages_by_document ON passages (document_id);
CREATE INDEX passages_by_page ON passages (document_id, page) WHERE page IS NOT NULL;
CREATE INDEX passages_by_key ON passages (key);

-- Terms made by citelight.text.terms. The rowid is the passage's id.
CREATE VIRTUAL TABLE keywords USING fts5 (name, heading, body, tokenize = "ascii tokenchars '_'");
CREATE VIRTUAL TABLE keyword_counts USING fts5vocab (keywords, row);

-- Keyed by content, so that a copy, a rename or an edit elsewhere in a document embeds nothing again.
CREATE TABLE vectors (
    key BLOB NOT NULL,
    encoder TEXT NOT NULL,
    vector BLOB NOT NULL,               -- little-endian float16
    UNIQUE (key, encoder)
);

-- Deleted passages, until Chroma and the vectors have been tidied.
CREATE TABLE deleted_passages (
    id INTEGER PRIMARY KEY,
    key BLOB NOT NULL,
    collection_id INTEGER NOT NULL
);

CREATE TRIGGER passage_deleted AFTER DELETE ON passages BEGIN
    DELETE FROM keywords WHERE rowid = old.id;
END;

CREATE TRIGGER document_deleted BEFORE DELETE ON documents BEGIN
    INSERT INTO deleted_passages SELECT id, key, old.collection_id FROM passages WHERE document_id = old.id;
    INSERT INTO erasures (reason, collection_id) VALUES ('edited', old.collection_id);
END;

CREATE TABLE chats (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    title TEXT NOT NULL
);

CREATE TABLE turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat_id INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,               -- JSON
    is_right INTEGER                    -- the user's own mark, if any
);
CREATE INDEX turns_by_chat ON turns (chat_id);

-- Why the library's files may hold something that was deleted: a document was 'removed', and then 'unindexed' from
-- Chroma; or a document or a list of files was 'edited'; or a chat or a scan was 'deleted'.
CREATE TABLE erasures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    reason TEXT NOT NULL CHECK (reason IN ('removed', 'unindexed', 'edited', 'deleted')),
    collection_id INTEGER NOT NULL
);

CREATE TRIGGER collection_deleted AFTER DELETE ON collections BEGIN
    INSERT INTO erasures (reason, collection_id) VALUES ('removed', old.id);
END;
CREATE TRIGGER chat_deleted AFTER DELETE ON chats BEGIN
    INSERT INTO erasures (reason, collection_id) VALUES ('deleted', old.collection_id);
END;
