"""Errors, what was tried against them, and what came of it."""
