"""The logs that lie beside the store. They hold no text, and go into a backup file with it."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from yantrik.host.appendlog import is_header
from yantrik.host.guardedlog import KEY_BYTES
from yantrik.memory.access import tombstones
from yantrik.memory.core import Core
from yantrik.memory.storage import class_log
from yantrik.surface.wire import Refusal
from yantrik.witness import proof


class Logs(BaseModel):
    model_config = ConfigDict(ser_json_bytes="hex", val_json_bytes="hex")

    tombstones: str
    tombstones_key: bytes = Field(min_length=KEY_BYTES, max_length=KEY_BYTES)
    witness: str
    witness_key: bytes = Field(min_length=KEY_BYTES, max_length=KEY_BYTES)
    classes: str

    @classmethod
    def of(cls, core: Core) -> Self:
        with core.library.writing:
            return cls(
                tombstones=core.tombstones.log.content().decode(),
                tombstones_key=core.tombstones.log.key(),
                witness=core.witness.log.content().decode(),
                witness_key=core.witness.log.key(),
                classes=core.classes.log.content().decode(),
            )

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

    def merge_into(self, core: Core) -> None:
        """Each log gains what it lacks, and loses nothing. Hold the writing lock."""
        core.tombstones.adopt(self.tombstones_key, self.tombstones.encode())
        core.classes.adopt(self.classes.encode())
        core.witness.adopt(self.witness_key, self.witness.encode())


def check(core: Core) -> None:
    """Mend what has happened to the logs' files since the service started."""
    with core.library.writing:
        for log in (core.tombstones.log, core.witness.log, core.classes.log):
            log.check()
