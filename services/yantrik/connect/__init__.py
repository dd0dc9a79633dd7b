"""Hooking coding tools up to the memory, and taking the hooks out again."""
