"""Consolidation: finding related memories, applying a verdict on two of them, and undoing it."""
