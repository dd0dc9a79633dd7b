"""The write filter: is a text worth remembering?

Losing a fact is worse than keeping junk, so whatever is in doubt is stored.
"""

from dataclasses import dataclass
from typing import Literal

from yantrik.memory.text.labels.chatter import is_chatter
from yantrik.memory.text.labels.reader import Reader
from yantrik.memory.text.machine_output import machine_output_in
from yantrik.purge.forget_requests import is_only_a_request

Outcome = Literal["stored", "session_only", "rejected"]


@dataclass(frozen=True)
class Verdict:
    """What to do with a text, and a sentence that tells its writer why."""

    outcome: Outcome
    reason: str


def weigh(reader: Reader, text: str) -> Verdict:
    """Decide what to do with a text. Strip its controls and redact it first."""
    text = text.strip()
    if not text:
        return Verdict("rejected", "The text is empty.")
    if output := machine_output_in(text):
        return Verdict("rejected", f"This looks like {output}. Say what it showed instead.")
    if is_only_a_request(text):
        return Verdict("rejected", "This asks to forget something. See: yantrik forget --help")
    if is_chatter(reader, text):
        kind = "a question" if text.endswith(("?", "？", "؟")) else "a request or a passing remark"
        return Verdict("session_only", f"This looks like {kind}, not a lasting fact.")
    return Verdict("stored", "This looks worth keeping.")
