"""Reading a person's documents as blocks of text. Each format's library loads on first use."""

from importlib import import_module

from yantrik.readers.content import Content, Unreadable
from yantrik.readers.documents.names import UNSUPPORTED, is_document, reader_of, suffix_of
from yantrik.readers.documents.plain import Binary

__all__ = ["Binary", "is_document", "read"]


def read(name: str, data: bytes) -> Content:
    """Return the text of the file with this name, without what is marked <private>."""
    if (suffix := suffix_of(name)) in UNSUPPORTED:
        raise Unreadable(
            f"Yantrik does not read .{suffix} files. Save it as {UNSUPPORTED[suffix]}."
        )
    if not data:
        return Content([])
    content: Content = import_module(f"{__name__}.{reader_of(name, data)}").read(data)
    return content
