"""Redacting secrets and stripping control characters. Standard library only: hooks load it."""

from yantrik.redaction.controls import strip_controls
from yantrik.redaction.scanner import Redacted, Secret, redact

__all__ = ["Redacted", "Secret", "redact", "strip_controls"]
