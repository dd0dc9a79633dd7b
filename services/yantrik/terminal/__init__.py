"""Printing, and reading secrets, for the commands and for the programs that run as root."""
