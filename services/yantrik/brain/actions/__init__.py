"""The brain's actions."""
