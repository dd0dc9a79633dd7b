"""A class that the person gave to a passage outlasts an edit of it, or a move to another file."""

from yantrik.memory.access.view import UnfilteredView
from yantrik.memory.ingest.classifier import with_class
from yantrik.memory.model.records import Passage, SearchData, Source
from yantrik.memory.storage.class_log import ClassLog
from yantrik.memory.text.terms import terms

_LEAST_SHARED = 0.6  # of the classed passage's terms

Added = list[tuple[Passage, SearchData]]


def with_chosen_classes(view: UnfilteredView, log: ClassLog, source: Source, added: Added) -> Added:
    """Give each new passage the classes of the source's classed passages that it much repeats."""
    chosen = map(view.memory, view.rows_of(list(log.chosen)).values()) if added else ()
    classed = [
        (_terms(one.text), one.sensitivity)
        for one in chosen
        if one.source_id == source.id and one.sensitivity != "ordinary"
    ]
    if not classed:
        return added
    result, heirs = [], []
    for passage, data in added:
        own = _terms(passage.text)
        names = [
            name for theirs, name in classed if len(own & theirs) >= _LEAST_SHARED * len(theirs)
        ]
        result.append((with_class(passage, *names), data))
        heirs += [result[-1][0]] if names else []
    log.note(heirs, chosen=True)
    return result


def _terms(text: str) -> set[str]:
    return {term for term, _ in terms(text)} or {text}
