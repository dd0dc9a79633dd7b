"""Finding what the person typed in a turn that a tool reports as theirs.

Tools add files, editor state and metadata to a prompt, and send their own notices as prompts.
"""

import re

from yantrik.hooks.elements import without_wrappers
from yantrik.hooks.private_marks import without_private

# Codex in an editor: the typed text follows this heading.
_REQUEST_HEADING = r"(?m)^#+ My request(?: for \w+)?:"
# Gemini CLI: an attached file lies between two ruled lines, and the second may be cut off.
_ATTACHMENT = (
    r"(?im)(?:--- Content from|^Content from @|^<<<[A-Z_]{8}"
    r"|^[-=]{3,}+ [^\n]{0,60}\b(?:contents?|context|files?|attach\w*)\b[^\n]{0,200} [-=]{3})"
    r"(?s:.*\n(?:[-=]{3,}+ |<<<)End[^\n]*+|.*)"
)
# Gemini CLI: what the hooks said, in which it has escaped every "<".
_HOOK_CONTEXT = r"(?m)^<hook_context>[^<]*+</hook_context>"
# OpenClaw: metadata under a marked heading, as a block of JSON or a paragraph.
_METADATA = (
    r"(?m)^[^\n]{0,80}(?:\(untrusted[^)\n]{0,60}\):|⟦[^⟧\n]{1,40}⟧)"
    r"(?:\n```json\n(?s:.*?)(?:\n```|\Z)|(?:\n[^\n]++)*+)"
)
# Labels in front of the typed text: a channel with a time, an id or an attachment.
_STAMPS = (
    r"(?:\[(?!(?i:cron|system))(?:[^\]\n]{0,120}\d{4}-\d\d-\d\d[ T]\d\d:\d\d|\w+_id:"
    r"|Image #|Pasted text #|media attached)[^\]\n]*+\] *+)++"
)
_LABEL = r"\[([^\]\n]{1,300})\](?!\()"
_MACHINE_LABEL = (
    r"^[A-Z]{2,}[ _-][A-Z]{2,}|(?i:\b(?:system|cron|heartbeat|sub-?agent|inter-session|automated"
    r"|notification|scheduled|background|queued|interrupted|truncation)\b)"
)
# A scheduler asks the agent to answer with a token such as HEARTBEAT_OK or NO_REPLY.
_TOKEN = r"[A-Z]+_(?:OK|ACK|SKIP|REPLY)\b"
_POLL = (
    rf"(?:^|[.,;:!] )(?:(?i:(?:just |then )?(?:reply|respond|answer)(?: with| only| exactly)*:? )"
    rf"\W?{_TOKEN}|\W*{_TOKEN}\W*$)|^\W{{0,2}}{_TOKEN}(?!\W? [a-z])"
)
# The notices that have no form of their own, by their fixed first words.
_OPENINGS = (
    *("Stop hook feedback:", "Caveat: The messages below", "Base directory for this skill:"),
    *("This session is being continued from", "Another Claude session sent a message"),
    *("# AGENTS.md instructions", "# Context from my IDE", "Untrusted context ("),
    *("Pre-compaction memory flush", "A new session was started via", "OpenClaw runtime "),
    *("Read HEARTBEAT.md", "When reading HEARTBEAT.md"),
    # The agent's own plan, which it is handed back once the person has approved it.
    *("Implement the following plan:", "PLEASE IMPLEMENT THIS PLAN:"),
    "A previous agent produced the plan below",
)
_STATUS_LINES = ("System: ", "System (untrusted): ", "Current time: ", "To send an image back, ")
_LINES_READ, _READ_OF_A_LINE = 4000, 2000


def typed(turn: str) -> str:
    """Return the person's own words in one turn, without what they marked private."""
    text = _after_preamble(_without_additions(turn))
    lines = text.split("\n", _LINES_READ)[:_LINES_READ]
    kept = list[str]()
    for line in lines:
        if _is_a_poll(line):
            return ""
        if _is_a_notice(line):
            break
        kept.append(_unstamped(line))
    return "\n".join(kept).strip()


def typed_in_summary(summary: str) -> str:
    """Like `typed`, for many turns joined by line breaks, where a notice must not hide later turns.

    A notice takes its own line. One that is only a heading also takes the paragraph under it.
    """
    kept, skipping, begun = list[str](), False, False
    for line in re.sub(_METADATA, "", _without_additions(summary)).split("\n"):
        if skipping:
            skipping, begun = bool(line.strip()) or not begun, begun or bool(line.strip())
        elif _is_a_poll(line) or _is_a_notice(line):
            skipping, begun = line.rstrip().endswith(("]", ":")), False
        else:
            kept.append(_unstamped(line))
    return "\n".join(kept).strip()


def _without_additions(text: str) -> str:
    # Each pattern is compiled only if it could match: the hook starts afresh for every prompt.
    if "<hook_context>" in text:  # first, since what a hook said may look like an attachment
        text = re.sub(_HOOK_CONTEXT, "", text)
    text = without_private(text).replace("\r\n", "\n")
    if any(sign in text for sign in ("---", "===", "<<<", "Content from @")):
        text = re.sub(_ATTACHMENT, "", text)
    return without_wrappers(text)


def _after_preamble(text: str) -> str:
    """Drop the context that tools put first. Remove attachments before this: they may quote it."""
    if "# My request" in text:
        text = re.split(_REQUEST_HEADING, text)[-1]
    if "(untrusted" in text or "⟦" in text:
        text = next(filter(str.strip, reversed(re.split(_METADATA, text))), "")
    return text


def _is_a_poll(line: str) -> bool:
    tokens = any(end in line for end in ("_OK", "_ACK", "_SKIP", "_REPLY"))
    return tokens and bool(re.search(_POLL, line[:_READ_OF_A_LINE]))


def _is_a_notice(line: str) -> bool:
    line = _unstamped(line.lstrip())
    if line.startswith("[") and (label := re.match(_LABEL, line)):
        return bool(re.search(_MACHINE_LABEL, label[1]))
    return line.startswith(_OPENINGS)


def _unstamped(line: str) -> str:
    if line.startswith(_STATUS_LINES):
        return ""
    return line[stamps.end() :] if line[:1] == "[" and (stamps := re.match(_STAMPS, line)) else line
