"""Taking in the sources, files and passages of an export."""

from dataclasses import replace

from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.ingest import inputs
from yantrik.memory.ingest.classifier import with_class
from yantrik.memory.ingest.outcome import Outcome
from yantrik.memory.ingest.pipeline import Intake
from yantrik.memory.model import user_text
from yantrik.memory.model.records import IMPORTED, Document, Passage, Source
from yantrik.memory.sources import registry
from yantrik.memory.sources.screening import Screening
from yantrik.memory.storage.search_data import without_vectors
from yantrik.memory.talk import naming
from yantrik.memory.transfer import lines
from yantrik.policy.rights import COMPANION
from yantrik.surface.wire import Json

NO_SOURCE = Outcome("rejected", "Its source is not here, or its path is another source here.")

_STORED = "Stored as asked."


def source(intake: Intake, fields: Json) -> Outcome:
    """Its files are not read until the person asks, or an export could name any folder to share."""
    given = lines.read_link(intake.call, Source, fields)
    intake.flush()
    if intake.editor.unfiltered().links.sources.get(given.id):
        return Outcome("duplicate", "This source is already here.", given.id)
    namespace = inputs.namespace_for(intake.call, given.namespace)
    stored = registry.add(intake.editor, replace(given, namespace=namespace, followed=False))
    return Outcome("stored" if stored.id == given.id else "duplicate", _STORED, stored.id)


def document(intake: Intake, fields: Json) -> Outcome:
    given, links = lines.read_link(intake.call, Document, fields), intake.editor.unfiltered().links
    if given.format == COMPANION and (own := naming.source_of(intake.editor.unfiltered())):
        given = replace(given, source_id=own.id)  # each machine has such a source of its own
        given = naming.set_aside(given) if links.document_at(own.id, given.path) else given
    if not links.sources.get(given.source_id):
        return NO_SOURCE
    if known := links.documents.get(given.id) or links.document_at(given.source_id, given.path):
        return Outcome("duplicate", "This file is already here.", known.id)
    intake.change.saved.append(given)
    return Outcome("stored", _STORED, given.id)


def passage(intake: Intake, tombstones: Tombstones, fields: Json) -> Outcome:
    is_chosen = fields.pop("class_chosen", None) is True
    given, view = lines.read_link(intake.call, Passage, fields), intake.editor.unfiltered()
    file = view.links.documents.get(given.document)
    if file and file.format == COMPANION:
        given = replace(given, source_id=file.source_id)
    if not (file and file.source_id == given.source_id):
        return NO_SOURCE
    is_queued = any(added.id == given.id for added, _ in intake.change.added)
    # A file that has been read here is ahead of any export.
    if file.stamp or is_queued or view.get(given.id):
        return Outcome("duplicate", "This passage's file is already here.", given.id)
    given = replace(given, kind="passage", writer=IMPORTED, superseded_by=None)
    given = user_text.map_texts(given, lambda text: inputs.redact_exported(text)[0])
    admitted = Screening(tombstones, intake.blocklist).admitted(given)
    if admitted is None or given.id in tombstones.matcher.ids:
        return Outcome("rejected", "This was forgotten, or is on the blocklist.")
    admitted = intake.redact_vault_values(admitted)
    admitted = with_class(admitted, intake.classifier.log.at_least(admitted))
    if is_chosen:
        intake.classifier.log.note([admitted], chosen=True)
    intake.change.added.append((admitted, without_vectors(admitted)))
    return Outcome("stored", _STORED, given.id)
