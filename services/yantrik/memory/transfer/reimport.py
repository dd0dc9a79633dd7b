"""Taking in the notes of one file, so that the memory holds the file as it now stands."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from pydantic import Field

from yantrik.contracts.memory.imports import ImportedNotes
from yantrik.contracts.memory.upkeep import NotARecord
from yantrik.memory.access.gate import Editor, Gate
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import TO_CHANGE, Scope
from yantrik.memory.ingest import drafts, inputs
from yantrik.memory.ingest.classifier import with_class
from yantrik.memory.ingest.drafts import Draft
from yantrik.memory.ingest.outcome import Outcome
from yantrik.memory.ingest.pipeline import Intake
from yantrik.memory.ingest.requests import NewMemory, NewTriple
from yantrik.memory.model import standing
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import IMPORTED, Memory
from yantrik.memory.text.terms import term_set
from yantrik.memory.transfer.earlier import Earlier, endings, file_name
from yantrik.surface.actions import Arguments, parse
from yantrik.surface.arguments import Label, Time, Zoned
from yantrik.surface.wire import Json, Refusal

_EDITED_FROM = 0.5  # the share of their terms that a line and its edit have in common


class FileOfNotes(Zoned):
    file: str | None = Field(
        None, pattern=r"^[0-9a-f]{12}$", description="A hash of its path. A pipe has none"
    )
    name: str | None = Field(None, max_length=4096, description="As in its notes' `ref`")
    saved: Time = Field(description="The time of the notes that have none")
    namespace: Label | None = None
    project: str | None = Field(None, max_length=4096)


class Note(Arguments):
    record: Json = Field({}, description="Arguments of `remember`. Empty for links alone")
    own: list[str] = Field([], max_length=2, description="Its words without its headings")
    links: list[Json] = Field([], max_length=200, description="Subject, predicate and object")


class FileImport:
    """If there are `earlier` notes, `compare` all of the file's notes before `take` gets any."""

    def __init__(self, editor: Editor, file: FileOfNotes) -> None:
        self.id, self._file = file.file or standing.ELSEWHERE, file
        namespace = inputs.namespace_for(editor.call, file.namespace)
        scope = Scope(namespace=namespace, project=inputs.as_project(file.project), revisions=True)
        view = editor.view(scope)
        self.earlier = Earlier(view, file.file, inputs.as_label(file.name))
        triples = (t for t in editor.unfiltered().links.triples if t.namespace == namespace)
        self._triples = [t for t in triples if file.file and file.file in (t.stands_in or "")]
        self._standing = set[str]()  # the ids of the records that the file still holds
        self._refs: dict[str, str | None] = {}
        self._classed: list[tuple[set[str], str]] | None = None

    def compare(self, intake: Intake, notes: Sequence[Note]) -> None:
        for note in notes:
            with suppress(Refusal):  # `take` reports it
                text = intake.redact_vault_values(self._draft(intake, note).memory).text
                self.earlier.compare(text, _own_words(note, text))

    def take(self, intake: Intake, notes: Sequence[Note], gate: Gate) -> ImportedNotes:
        """Give an outcome for each note, or for its first link if it has only links."""
        result = ImportedNotes(outcomes=[], triples=0)
        for note in notes:
            with gate.turn():  # an import is in no hurry, so waiting readers go first
                pass
            try:
                outcome = self._note(intake, note) if note.record else None
                links = self._links(intake, note, outcome)
            except Refusal as error:
                result["outcomes"].append(NotARecord(outcome="error", reason=str(error)))
            else:
                result["outcomes"].append((outcome or links[0]).shown())
                result["triples"] += sum(link.outcome == "stored" for link in links)
        intake.flush()
        self._update_refs(intake.editor)
        return result

    def close(self, editor: Editor) -> list[str]:
        """Return the ids of the records that the file no longer holds."""
        adopted = _fresh(editor.unfiltered(), [memory.id for memory in self.earlier.adopted])
        known = ((m, standing.places(m) - {standing.UNKNOWN} | {self.id}) for m in adopted)
        editor.commit(Change(updated=[standing.placed(m, places) for m, places in known]))
        held = (*self.earlier.changed, *(triple.id for triple in self._triples))
        return [item_id for item_id in held if item_id not in self._standing]

    def _draft(self, intake: Intake, note: Note, at: str | None = None) -> Draft:
        file = self._file
        filing = {"at": at or file.saved, "namespace": file.namespace, "project": file.project}
        args = parse(NewMemory, filing | note.record, "field")
        draft = drafts.draft(intake.call, args, drafts.FROM_FILE)
        return replace(draft, memory=replace(draft.memory, stands_in=self.id))

    def _note(self, intake: Intake, note: Note) -> Outcome:
        draft = self._draft(intake, note)
        outcome = self._again(intake, note, draft) if self.earlier else intake.admit(draft)
        self._standing.add(outcome.id or "")
        return outcome

    def _again(self, intake: Intake, note: Note, draft: Draft) -> Outcome:
        """Take a note of a file that was imported before. Saving a file makes no line newer."""
        new = intake.redact_vault_values(draft.memory)
        if same := self.earlier.unchanged(new.text):
            outcome = intake.admit(self._draft(intake, note, intake.call.iso(same.at)))
            is_first_home = same.source in (self.id, None) and file_name(same) == file_name(new)
            if outcome.id == same.id and is_first_home:
                self._refs.setdefault(same.id, new.ref)
            return outcome
        view, twin = intake.editor.unfiltered(), self.earlier.moved(_own_words(note, new.text))
        if old := twin and view.get(twin.id):
            return self._move(intake, note, old)
        new = with_class(draft.memory, *self._classes_before_edit(intake, new.text))
        return intake.admit(replace(draft, memory=new))

    def _move(self, intake: Intake, note: Note, old: Memory) -> Outcome:
        """Store a note whose headings have changed, with all that the old one had earned."""
        view = intake.editor.unfiltered()
        if old.confirmed_at or old.superseded_by or view.lineage.has_predecessors(old.id):
            return Outcome("duplicate", "It was confirmed or revised, and stays as it is.", old.id)
        related = [triple for triple in view.triples_of([old.id]) if triple.writer != IMPORTED]
        draft = self._draft(intake, note, intake.call.iso(old.at))
        earned = {name: vars(old)[name] for name in ("importance", "uses", "used_at", "metadata")}
        new = replace(draft.memory, **earned)
        if old.id not in intake.classifier.log.held:
            new = with_class(new, old.sensitivity)
        outcome = intake.admit(replace(draft, memory=new))
        if outcome.id:
            intake.change.saved += [replace(triple, memory_id=outcome.id) for triple in related]
        else:  # it is kept out in its new form, but the line is still in the file
            self._standing.add(old.id)
        return outcome

    def _classes_before_edit(self, intake: Intake, text: str) -> list[str]:
        """Return the classes that the person gave to changed notes with much the same words."""
        if self._classed is None:
            log, changed = intake.classifier.log, self.earlier.changed.values()
            self._classed = [
                (term_set(m.text), m.sensitivity) for m in changed if m.id in log.chosen
            ]
        new = term_set(text)
        return [c for old, c in self._classed if len(old & new) >= _EDITED_FROM * len(old | new)]

    def _links(self, intake: Intake, note: Note, of: Outcome | None) -> list[Outcome]:
        if not (of or note.links):
            raise Refusal("A note needs a 'record' or 'links'.")
        if not note.links or (of and not of.id):
            return []
        intake.flush()
        filing = {"namespace": self._file.namespace, "memory_id": of and of.id}
        outcomes = []
        for link in note.links:
            args = parse(NewTriple, link | filing, "field")
            triple, _ = drafts.triple(intake.editor.view(TO_CHANGE), args, IMPORTED)
            outcomes.append(intake.admit_triple(replace(triple, stands_in=self.id), imported=True))
            self._standing.add(outcomes[-1].id or "")
        return outcomes

    def _update_refs(self, editor: Editor) -> None:
        """Give the unchanged notes the lines that they are now on."""
        refs, self._refs = self._refs, {}
        shifted = (m for m in _fresh(editor.unfiltered(), list(refs)) if m.ref != refs[m.id])
        editor.commit(Change(updated=[replace(memory, ref=refs[memory.id]) for memory in shifted]))


def _fresh(view: View, memory_ids: Sequence[str]) -> list[Memory]:
    return list(map(view.memory, view.rows_of(memory_ids).values()))


def _own_words(note: Note, stored: str) -> list[str]:
    """Return the note's own words as a stored note would hold them."""
    return endings(stored) if "[redacted: " in stored else note.own
