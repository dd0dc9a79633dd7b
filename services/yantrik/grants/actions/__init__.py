"""The arbiter's actions."""
