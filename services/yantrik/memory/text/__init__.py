"""Reading plain text: its words and terms, its sensitivity, and whether it is worth keeping."""
