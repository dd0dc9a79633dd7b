"""The companion's conversations: one source, in which each is a document."""
