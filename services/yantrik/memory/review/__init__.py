"""Proposals: an agent may suggest a change, and only the person decides."""
