"""The path of every write: redaction, tombstones, the filter, duplicates and classes."""
