"""Reading other tools' memories, and our own exports, as records for the memory service."""

from yantrik.cli.importers.formats import FORMATS, read
from yantrik.cli.importers.items import Item, Problem

__all__ = ["FORMATS", "Item", "Problem", "read"]
