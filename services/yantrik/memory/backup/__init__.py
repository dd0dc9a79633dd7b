"""Making and restoring copies of the store."""
