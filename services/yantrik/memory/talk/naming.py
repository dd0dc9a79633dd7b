"""Finding, starting and renaming a conversation. Its name is its document's path."""

from dataclasses import replace

from pydantic import Field

from yantrik.contracts.memory.talk import SOURCE_PATH
from yantrik.memory.access.gate import Editor
from yantrik.memory.access.view import UnfilteredView
from yantrik.memory.ingest import inputs
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Document, Source, new_id, now
from yantrik.policy.rights import COMPANION, DEFAULT_NAMESPACE
from yantrik.surface.arguments import Zoned

_LONGEST_STEM = 80


class Named(Zoned):
    session: str = Field(min_length=1, max_length=100, description="The conversation's name")

    @property
    def path(self) -> str:
        return inputs.as_label(self.session) or "unnamed"


def source_of(view: UnfilteredView) -> Source | None:
    return next(iter(view.links.sources.under(SOURCE_PATH)), None)


def find(view: UnfilteredView, named: Named) -> Document | None:
    source = source_of(view)
    return view.links.document_at(source.id, named.path) if source else None


def opened(editor: Editor, named: Named) -> Document:
    """Return the conversation, which is started if it is new."""
    if known := find(editor.unfiltered(), named):
        return known
    source = source_of(editor.unfiltered()) or Source(
        id=new_id(),
        path=SOURCE_PATH,
        agent=COMPANION,
        namespace=DEFAULT_NAMESPACE,
        followed=False,
        recorded_at=now(),
    )
    document = Document(id=new_id(), source_id=source.id, path=named.path, format=COMPANION)
    editor.commit_unaudited(Change(saved=[source, document]))
    return document


def set_aside(document: Document) -> Document:
    """Return the conversation under a name of its own, which frees its present one."""
    suffix = f"-{document.id[:8]}"
    return replace(document, path=document.path.removesuffix(suffix)[:_LONGEST_STEM] + suffix)
