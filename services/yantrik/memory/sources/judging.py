"""Giving passages their vectors and then their classes, in the background.

A kill loses only one batch.
"""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TypeVar

from yantrik.errors import YantrikError
from yantrik.memory.access.call import SERVICE, Call
from yantrik.memory.access.gate import Editor
from yantrik.memory.access.traffic import Traffic
from yantrik.memory.ingest.classifier import with_class
from yantrik.memory.ingest.pipeline import Pipeline
from yantrik.memory.model.arrays import Floats
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Passage, SearchData
from yantrik.memory.sources import drawing
from yantrik.memory.sources.drawing import Statement
from yantrik.memory.sources.refresh import Refresher
from yantrik.memory.storage.search_data import search_data
from yantrik.models.runtime import CORES
from yantrik.surface.dispatch import describe_fault

Result = TypeVar("Result")

_CALL = Call(SERVICE, "judge_passages")
_BATCH = 256
_AFTER_A_REFRESH_SECONDS = 0.3  # more is likely to come, and words go first
# Apart from the models' own threads, so that no recall queues behind a batch.
_POOL = ThreadPoolExecutor(CORES, "passages")


@dataclass
class PassageJudge:
    pipeline: Pipeline
    refresher: Refresher
    traffic: Traffic
    failure: str | None = None  # why the last batch was not stored

    def step(self) -> bool:
        """Work on one batch, and return whether there was one."""
        is_early = time.monotonic() < self.refresher.last_busy + _AFTER_A_REFRESH_SECONDS
        waiting = {} if is_early or self.pipeline.gate.incognito else self._newest_waiting()
        try:
            self._embed([passage for passage, vectors in waiting.items() if vectors is None])
            self._classify({p: vectors for p, vectors in waiting.items() if vectors is not None})
        except Exception as error:
            self.failure = str(error) if isinstance(error, YantrikError) else describe_fault(error)
            raise
        self.failure = None
        return bool(waiting)

    def _newest_waiting(self) -> dict[Passage, Floats | None]:
        """Return a batch. The classes of a source that no mind sees can wait for all else."""
        gate = self.pipeline.gate
        with gate.read_unfiltered() as view:
            if not view.has_sources:
                return {}
            is_passage = view.having_passages()
            unclassed = is_passage & ~view.having("judged_by", gate.rules)
            shared = {source.id for source in view.links.sources if source.shared}
            urgent = unclassed & view.matching("source_id", shared.__contains__)
            rows = view.rows(urgent | (is_passage & view.awaiting_vectors()))
            rows = rows if len(rows) else view.rows(unclassed)
            found = ((view.memory(row), view.passages(row)) for row in rows[-_BATCH:].tolist())
            return {one: vectors for one, vectors in found if isinstance(one, Passage)}

    def _embed(self, passages: list[Passage]) -> None:
        classifier = self.pipeline.classifier

        def read(passage: Passage) -> tuple[SearchData, list[Statement]]:
            is_new = passage.judged_by is None  # and not just waiting for another model's vector
            stated = drawing.statements(classifier.reader, passage) if is_new else []
            return search_data(classifier.embedder, passage), stated

        if not (results := self._each(read, passages)):
            return
        with self.pipeline.intake(_CALL) as intake:
            current = self._unchanged(intake.editor, passages)
            for passage in current:  # first: after a kill they are drawn again
                for statement in results[passage.id][1]:
                    drawing.keep(intake, passage, statement)
            intake.flush()
            embedded = {passage.id: results[passage.id][0] for passage in current}
            intake.editor.commit_unaudited(Change(embedded=embedded))

    def _classify(self, passages: dict[Passage, Floats]) -> None:
        gate, classifier = self.pipeline.gate, self.pipeline.classifier

        def classes(passage: Passage) -> frozenset[str]:
            judge = classifier.of_stored if passage.judged_by else classifier.of_record
            return judge(passage, passages[passage]).classes

        if not (results := self._each(classes, list(passages))):
            return
        with gate.write(_CALL) as editor:
            change = Change()
            for passage in self._unchanged(editor, list(passages)):
                is_cleared = (
                    passage.id in classifier.log.chosen and passage.sensitivity == "ordinary"
                )
                passage = passage if is_cleared else with_class(passage, *results[passage.id])
                change.updated.append(replace(passage, judged_by=gate.rules))
            editor.commit_unaudited(change)

    def _each(
        self, work: Callable[[Passage], Result], passages: list[Passage]
    ) -> dict[str, Result]:
        def politely(passage: Passage) -> tuple[str, Result]:
            self.traffic.give_way()
            return passage.id, work(passage)

        return dict(_POOL.map(politely, passages))

    def _unchanged(self, editor: Editor, read: list[Passage]) -> list[Passage]:
        """Return as they now stand those passages whose text is still what was read."""
        view, texts = editor.unfiltered(), {passage.id: passage.in_context for passage in read}
        current = () if self.pipeline.gate.incognito else view.rows_of(list(texts)).values()
        found = (one for one in map(view.memory, current) if isinstance(one, Passage))
        return [passage for passage in found if passage.in_context == texts[passage.id]]
