"""One private, offline memory for every AI agent on a machine."""

__version__ = "0.1.0"
