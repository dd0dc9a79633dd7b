"""Classing stored records again. A class can only rise, and one that the person set stays."""

from collections.abc import Iterable
from dataclasses import dataclass

from yantrik.memory.access.audit import events_of
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Editor, Gate
from yantrik.memory.access.visibility import WITH_REVISIONS
from yantrik.memory.ingest import lessons
from yantrik.memory.ingest.classifier import Classifier
from yantrik.memory.model.arrays import Floats
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import PRIVATE, Classed, Memory, SearchData
from yantrik.memory.storage.search_data import search_data
from yantrik.memory.text.labels.classes import Verdict
from yantrik.models.windows import windows


@dataclass(frozen=True)
class Reclasser:
    classifier: Classifier
    call: Call

    def memories(self, gate: Gate, memory_ids: list[str]) -> None:
        """Judge the memories with no lock held, and then store what has changed."""
        with gate.read_unfiltered() as view:
            rows = view.rows_of(memory_ids).values()
            stored = [(view.memory(row), view.passages(row)) for row in rows]
        verdicts, embedded = dict[Memory, Verdict](), dict[str, SearchData]()
        for memory, passages in stored:
            if (better := self._bridged(memory, passages)) is not None:
                embedded[memory.id] = search_data(self.classifier.embedder, memory, better)
            verdicts[memory] = self._judge(gate, memory, passages if better is None else better)
        with gate.write(self.call) as editor:
            present = editor.unfiltered().rows_of(list(embedded))
            editor.commit_unaudited(Change(embedded={one: embedded[one] for one in present}))
            self._apply(editor, verdicts)

    def links(self, editor: Editor) -> None:
        stored = editor.unfiltered().links
        links: list[Classed] = [*stored.triples, *stored.fixes]
        found = ((link, self.classifier.of_stored(link).classes) for link in links)
        self.raise_to(editor, [(link, name) for link, names in found for name in names])

    def raise_to(self, editor: Editor, wanted: Iterable[tuple[Classed, str]]) -> None:
        change = Change.saving(self.classifier.raised(editor.unfiltered(), wanted))
        editor.commit_unaudited(change)
        editor.record(*events_of(change))

    def _bridged(self, memory: Memory, passages: Floats | None) -> Floats | None:
        """Return new vectors if the memory was embedded before its language could be read."""
        embedder = self.classifier.embedder
        if passages is None or all(map(embedder.reads_as, windows(memory.text), passages)):
            return None
        better = embedder.passages(memory.text)
        return better if any(map(embedder.is_bridged, better)) else None

    def _judge(self, gate: Gate, memory: Memory, passages: Floats | None) -> Verdict:
        classifier = self.classifier
        verdict = classifier.of_stored(memory, passages)
        if not verdict.is_held or passages is None:
            return verdict
        with gate.read(self.call, WITH_REVISIONS) as view:
            lean = lessons.lean(view, classifier.log, classifier.embedder, passages)
        return verdict.leaning(min(lean, 0))

    def _apply(self, editor: Editor, verdicts: dict[Memory, Verdict]) -> None:
        log, view, wanted, held = self.classifier.log, editor.unfiltered(), [], []
        for judged, verdict in verdicts.items():
            memory = view.get(judged.id) if verdict.classes else None
            if memory is None or memory.id in log.chosen:
                continue
            if not verdict.is_held:
                wanted += [(memory, name) for name in verdict.sure]
            elif memory.sensitivity == "ordinary":
                held.append(memory)
        log.settle(memory.id for memory, _ in wanted)
        log.hold(memory.id for memory in held)
        self.raise_to(editor, [*wanted, *((memory, PRIVATE) for memory in held)])
