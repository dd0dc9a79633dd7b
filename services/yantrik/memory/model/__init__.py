"""The records that the memory keeps, and pure functions on them."""
