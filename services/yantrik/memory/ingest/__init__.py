"""The one way in: redaction, tombstones, the filter, duplicates and classes."""
