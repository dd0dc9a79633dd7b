"""Carrying out plain requests with no language model. They act with the person's own rights."""
