"""What can go wrong with a language model."""

from yantrik.errors import Exit, YantrikError


class ModelError(YantrikError):
    """The model gave no usable reply. The message never holds a key."""


class Cancelled(ModelError):
    def __init__(self, message: str = "The reply was cancelled.") -> None:
        super().__init__(message)


class VaultLocked(ModelError):
    exit_code = Exit.DENIED


class KeyRefused(ModelError):
    """The endpoint wants a key, or another one."""

    exit_code = Exit.DENIED


class ConnectionBroken(ModelError):
    """The connection failed, or went silent."""


class Malformed(Exception):
    """The response is not what an OpenAI-compatible server sends."""
