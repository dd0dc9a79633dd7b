"""The backup file: its layout, its encryption, and what goes into it."""
