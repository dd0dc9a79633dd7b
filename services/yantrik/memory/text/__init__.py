"""Reading plain text by rule: what is worth keeping, its dates, and what it claims."""
