"""The memory's part of a purge: taking forgotten and secret bytes out of its files."""
