"""The companion's conversations: one source, with a document for each and a passage for each line."""
