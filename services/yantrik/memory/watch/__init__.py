"""What the brain asks of the memory."""
