"""Giving passages their vectors and classes, in the background. A kill loses only one batch."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

from yantrik.errors import YantrikError
from yantrik.memory.access.call import SERVICE, Call
from yantrik.memory.access.traffic import Traffic
from yantrik.memory.ingest.classifier import with_class
from yantrik.memory.ingest.pipeline import Pipeline
from yantrik.memory.model.arrays import Floats
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Passage, SearchData
from yantrik.memory.sources import drawing, registry
from yantrik.memory.sources.drawing import Statement
from yantrik.memory.sources.refresh import Refresher
from yantrik.memory.storage.search_data import search_data, vectors_of
from yantrik.models.runtime import CORES
from yantrik.surface.dispatch import describe_fault

_CALL = Call(SERVICE, "judge_passages")
_BATCH = 192
_AFTER_A_REFRESH_SECONDS = 0.4  # more is likely to come, and words go first
# Apart from the models' own threads, so that no recall queues behind a batch.
_POOL = ThreadPoolExecutor(CORES, "passages")


class Judged(NamedTuple):
    text: str
    data: SearchData | None  # if its vector is new
    classes: frozenset[str]
    statements: list[Statement]


@dataclass
class PassageJudge:
    pipeline: Pipeline
    refresher: Refresher
    traffic: Traffic
    failure: str | None = None  # why the last batch was not stored

    def step(self) -> bool:
        """Judge the newest waiting passages, and return whether there were any."""
        gate = self.pipeline.gate
        if gate.incognito or time.monotonic() < self.refresher.last_busy + _AFTER_A_REFRESH_SECONDS:
            return False
        with gate.read_unfiltered() as view:
            if not view.has_sources:
                return False
            rows = view.rows(registry.waiting(view, gate.rules))[-_BATCH:].tolist()
            found = ((view.memory(row), view.passages(row)) for row in rows)
            waiting = {one: vectors for one, vectors in found if isinstance(one, Passage)}
        try:
            judged = _POOL.map(self._judge, waiting, waiting.values())
            if results := {one.id: result for one, result in zip(waiting, judged, strict=True)}:
                self._save(results)
        except Exception as error:
            self.failure = str(error) if isinstance(error, YantrikError) else describe_fault(error)
            raise
        self.failure = None
        return bool(waiting)

    def _judge(self, passage: Passage, known: Floats | None) -> Judged:
        self.traffic.give_way()
        classifier, is_new = self.pipeline.classifier, passage.judged_by is None
        vectors = vectors_of(classifier.embedder, passage) if known is None else known
        self.traffic.give_way()
        verdict = (classifier.of_record if is_new else classifier.of_stored)(passage, vectors)
        return Judged(
            passage.text,
            search_data(classifier.embedder, passage, vectors) if known is None else None,
            verdict.classes,
            drawing.statements(classifier.reader, passage) if is_new else [],
        )

    def _save(self, results: dict[str, Judged]) -> None:
        gate, change, stated = self.pipeline.gate, Change(), []
        with self.pipeline.intake(_CALL) as intake:
            if gate.incognito:
                return
            view = intake.editor.unfiltered()
            for passage in map(view.memory, view.rows_of(list(results)).values()):
                result = results[passage.id]
                if isinstance(passage, Passage) and passage.text == result.text:
                    is_chosen = passage.id in intake.classifier.log.chosen and passage.judged_by
                    passage = with_class(passage, *(() if is_chosen else result.classes))
                    change.updated.append(replace(passage, judged_by=gate.rules))
                    change.embedded |= {passage.id: result.data} if result.data else {}
                    stated += [(passage, one) for one in result.statements]
            for passage, statement in stated:  # first: after a kill they are drawn again
                drawing.keep(intake, passage, statement)
            intake.flush()
            intake.editor.commit_unaudited(change)
