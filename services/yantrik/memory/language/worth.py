"""The write filter: is a text worth remembering?

Losing a fact is worse than keeping junk, so each rule names a kind of junk and the rest is stored.
"""

import re
from dataclasses import dataclass
from typing import Literal

from yantrik.memory.language.chatter import chatter_in
from yantrik.memory.language.machine_output import machine_output_in

BRIEFING_OPEN = "<yantrik-briefing>"
BRIEFING_CLOSE = "</yantrik-briefing>"

Outcome = Literal["stored", "session_only", "rejected"]

# The tags as they come back from HTML or JSON escaping, too.
_BRIEFING_TAG = re.compile(
    r"(?:<|&(?:amp;)*+(?:lt|#0*+60|#x0*+3c);|\\u003c)(?:\\?/|&#x2f;|&#47;)?yantrik-briefing"
    r"(?:>|&(?:amp;)*+(?:gt|#0*+62|#x0*+3e);|\\{1,4}u003e)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Verdict:
    """What to do with a text, and a sentence that tells its writer why."""

    outcome: Outcome
    reason: str


def is_briefing(text: str) -> bool:
    """Whether the text holds our own injected briefing, or either end of one."""
    return _BRIEFING_TAG.search(text) is not None


def judge(text: str) -> Verdict:
    """Sort a text whose controls and secrets are already gone."""
    text = text.strip()
    if not text:
        return Verdict("rejected", "The text is empty.")
    if is_briefing(text):
        return Verdict("rejected", "This is Yantrik's own briefing, which is already in memory.")
    if output := machine_output_in(text):
        return Verdict("rejected", f"This looks like {output}. Say what it showed instead.")
    if chatter := chatter_in(text):
        return Verdict("session_only", f"This looks like {chatter}, not a lasting fact.")
    return Verdict("stored", "This looks worth keeping.")
