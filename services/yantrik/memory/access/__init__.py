"""The gate that every read and write passes, and how records are shown to a caller."""
