"""What a store's owner and the purger share: jobs, finding text in bytes, and overwriting files."""
