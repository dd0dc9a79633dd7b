"""The store's format. Any change here, or to how terms and vectors are encoded, is a new version.

There are no keys or indexes: with one, DuckDB never reclaims space. Text is left uncompressed so
that a search of the file's bytes shows whether it is there.
"""

FORMAT = 4

# Small row groups keep a checkpoint from rewriting tens of megabytes of vectors.
FILE_OPTIONS = "STORAGE_VERSION 'v1.4.0', ROW_GROUP_SIZE 4096"

_TEXT = "VARCHAR USING COMPRESSION uncompressed"
_BYTES = "BLOB USING COMPRESSION uncompressed"

_FIRST = f"""
CREATE TABLE meta (format INTEGER NOT NULL, checked_through BIGINT NOT NULL);
INSERT INTO meta VALUES (1, 0);

CREATE TABLE memories (
    seq BIGINT NOT NULL, id {_TEXT} NOT NULL, text {_TEXT} NOT NULL,
    kind VARCHAR NOT NULL, type VARCHAR NOT NULL, domain {_TEXT} NOT NULL,
    importance DOUBLE NOT NULL, namespace {_TEXT} NOT NULL, writer {_TEXT} NOT NULL,
    "at" DOUBLE NOT NULL, event_start DOUBLE NOT NULL, event_end DOUBLE NOT NULL,
    recorded_at DOUBLE NOT NULL, sensitivity VARCHAR NOT NULL, provisional BOOLEAN NOT NULL,
    subtype {_TEXT}, source {_TEXT}, metadata {_TEXT}, retry_key {_TEXT},
    project {_TEXT}, session {_TEXT}, ref {_TEXT}, file {_TEXT}, file_hash {_TEXT},
    valid_until DOUBLE, superseded_by {_TEXT}, superseded_at DOUBLE, restated_at DOUBLE,
    confirmed_at DOUBLE, salt {_TEXT}, used_at DOUBLE, uses BIGINT NOT NULL,
    digest BIGINT NOT NULL, terms {_BYTES} NOT NULL, model VARCHAR NOT NULL,
    vectors {_BYTES} NOT NULL
);

CREATE TABLE triples (
    id {_TEXT} NOT NULL, subject {_TEXT} NOT NULL, predicate {_TEXT} NOT NULL,
    object {_TEXT} NOT NULL, memory_id {_TEXT}, namespace {_TEXT} NOT NULL,
    writer {_TEXT} NOT NULL, recorded_at DOUBLE NOT NULL, sensitivity VARCHAR NOT NULL
);

CREATE TABLE conflicts (
    id {_TEXT} NOT NULL, a {_TEXT} NOT NULL, b {_TEXT} NOT NULL, reason {_TEXT} NOT NULL,
    detected_at DOUBLE NOT NULL, resolution VARCHAR, resolved_at DOUBLE
);

CREATE TABLE proposals (
    id {_TEXT} NOT NULL, writer {_TEXT} NOT NULL, recorded_at DOUBLE NOT NULL,
    conflict_id {_TEXT}, resolution VARCHAR, text {_TEXT}, based_on {_TEXT}
);
"""

_FIXES = f"""
CREATE TABLE fixes (
    id {_TEXT} NOT NULL, error {_TEXT} NOT NULL, attempt {_TEXT} NOT NULL, command {_TEXT},
    "committed" {_TEXT}, outcome VARCHAR NOT NULL, attempts BIGINT NOT NULL,
    successes BIGINT NOT NULL, failures BIGINT NOT NULL, namespace {_TEXT} NOT NULL,
    project {_TEXT}, writer {_TEXT} NOT NULL, recorded_at DOUBLE NOT NULL,
    tried_at DOUBLE NOT NULL, sensitivity VARCHAR NOT NULL
);
"""

# The proposals are copied, since a column that is added to a table cannot choose its compression.
_CONSOLIDATIONS = f"""
CREATE TABLE consolidations (
    id {_TEXT} NOT NULL, a {_TEXT} NOT NULL, b {_TEXT} NOT NULL, verdict VARCHAR NOT NULL,
    outcome VARCHAR NOT NULL, successor {_TEXT}, recorded_at DOUBLE NOT NULL, undone_at DOUBLE
);

ALTER TABLE proposals RENAME TO earlier_proposals;
CREATE TABLE proposals (
    id {_TEXT} NOT NULL, writer {_TEXT} NOT NULL, recorded_at DOUBLE NOT NULL,
    conflict_id {_TEXT}, resolution VARCHAR, text {_TEXT}, based_on {_TEXT}, memory_id {_TEXT}
);
INSERT INTO proposals BY NAME SELECT * FROM earlier_proposals;
DROP TABLE earlier_proposals;
"""

_COUNTING = """
ALTER TABLE meta ADD COLUMN changes BIGINT DEFAULT 0;
ALTER TABLE meta ADD COLUMN counted_through BIGINT DEFAULT 0;
"""

_STEPS = (_FIRST, _FIXES, _CONSOLIDATIONS, _COUNTING)  # each makes the next format


def upgrade(found: int) -> str:
    return f"{''.join(_STEPS[found:])} UPDATE meta SET format = {FORMAT};"


CREATE = upgrade(0)
