"""Reading other tools' memories, and our own exports, as records for the memory service."""

from yantrik.readers.formats import FORMATS, holds_memories, opened, read
from yantrik.readers.items import Item, Problem

__all__ = ["FORMATS", "Item", "Problem", "holds_memories", "opened", "read"]
