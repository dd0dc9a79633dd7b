"""Recognising a harmful command by its text. Nothing here runs a command or looks at a file."""
