"""Import and export. docs/import-export.md gives the format of the records."""
