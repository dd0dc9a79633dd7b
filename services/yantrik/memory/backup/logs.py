"""The logs that lie beside the store. They hold no text, and go into a backup file with it."""

from dataclasses import dataclass
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from yantrik.host.appendlog import is_header
from yantrik.host.guardedlog import KEY_BYTES
from yantrik.memory.access import tombstones
from yantrik.memory.access.gate import Editor
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.storage import class_log
from yantrik.memory.storage.class_log import ClassLog
from yantrik.memory.storage.witness_log import WitnessLog
from yantrik.surface.wire import Refusal
from yantrik.witness import proof


class SavedLogs(BaseModel):
    model_config = ConfigDict(ser_json_bytes="hex", val_json_bytes="hex")

    tombstones: str
    tombstones_key: bytes = Field(min_length=KEY_BYTES, max_length=KEY_BYTES)
    witness: str
    witness_key: bytes = Field(min_length=KEY_BYTES, max_length=KEY_BYTES)
    classes: str

    @classmethod
    def parse(cls, untrusted: bytes) -> Self:
        refusal = Refusal("The backup's logs are damaged. Nothing was changed.")
        try:
            logs = cls.model_validate_json(untrusted)
        except ValidationError:
            raise refusal from None
        formats = (tombstones.FORMAT, proof.FORMAT, class_log.FORMAT)
        for text, known in zip((logs.tombstones, logs.witness, logs.classes), formats, strict=True):
            if not is_header(text[: text.find("\n") + 1].encode(), "The backup", known):
                raise refusal
        return logs


@dataclass(frozen=True)
class Logs:
    """These change only under the writing lock, so each method takes a Editor."""

    tombstones: Tombstones
    witness: WitnessLog
    classes: ClassLog

    def save(self, _: Editor) -> SavedLogs:
        return SavedLogs(
            tombstones=self.tombstones.log.content().decode(),
            tombstones_key=self.tombstones.log.key(),
            witness=self.witness.log.content().decode(),
            witness_key=self.witness.log.key(),
            classes=self.classes.log.content().decode(),
        )

    def merge(self, _: Editor, saved: SavedLogs) -> None:
        """Add to each log the saved entries that it lacks."""
        self.tombstones.adopt(saved.tombstones_key, saved.tombstones.encode())
        self.classes.adopt(saved.classes.encode())
        self.witness.adopt(saved.witness_key, saved.witness.encode())

    def check(self, _: Editor) -> None:
        """Repair any damage to the logs' files since the service started."""
        for log in (self.tombstones.log, self.witness.log, self.classes.log):
            log.check()
