"""What hooks capture: a record of its own, apart from the memories, and what is learned from it."""
