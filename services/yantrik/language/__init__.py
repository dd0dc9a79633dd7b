"""Sentences and word lists for every reader of text. Standard library only: hooks load it."""
