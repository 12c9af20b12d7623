-- The version of each reader that the library was last brought up to. A reader without a row counts as changed.
CREATE TABLE reader_versions (
    reader TEXT PRIMARY KEY,
    version INTEGER NOT NULL
) WITHOUT ROWID;

-- Whether a file's document came from an older reader. It is searched until a new reading replaces it.
ALTER TABLE files ADD COLUMN is_outdated INTEGER NOT NULL DEFAULT 0;
CREATE INDEX files_outdated ON files (size) WHERE is_outdated;
