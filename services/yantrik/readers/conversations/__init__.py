"""Reading agents' transcripts and chat exports as turns, commands and edits."""

from yantrik.readers.conversations.formats import FORMATS, HEAD_BYTES, read, recognise
from yantrik.readers.conversations.places import AGENTS, homes, transcripts_in

__all__ = ["AGENTS", "FORMATS", "HEAD_BYTES", "homes", "read", "recognise", "transcripts_in"]
