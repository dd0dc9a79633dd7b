"""Recognising Yantrik's own briefing when an agent sends it back, whole or a line at a time."""

import re

BRIEFING_OPEN = "<yantrik-briefing>"
BRIEFING_CLOSE = "</yantrik-briefing>"
BRIEFING_LINE_MARK = "noted"

# The tags as they come back from HTML or JSON escaping, too.
_BRIEFING_TAG = re.compile(
    r"(?:<|&(?:amp;)*+(?:lt|#0*+60|#x0*+3c);|\\u003c)(?:\\?/|&#x2f;|&#47;)?yantrik-briefing"
    r"(?:>|&(?:amp;)*+(?:gt|#0*+62|#x0*+3e);|\\{1,4}u003e)",
    re.IGNORECASE,
)
_LINE_ENDING = re.compile(rf"\({BRIEFING_LINE_MARK} \d{{4}}-\d\d-\d\d, [^()\n]{{1,200}}\)$", re.M)


def is_echo(text: str) -> bool:
    return bool(_BRIEFING_TAG.search(text) or _LINE_ENDING.search(text))


def without_echo(text: str) -> str:
    """Return the text without briefings and their lines. A briefing may have lost either tag."""
    if not is_echo(text):
        return text
    kept, position, inside = list[str](), 0, False
    for tag in _BRIEFING_TAG.finditer(text):
        closes = any(slash in tag[0].lower() for slash in ("/", "&#x2f;", "&#47;"))
        if not inside and not closes:
            kept.append(text[position : tag.start()])
        position, inside = tag.end(), not closes
    rest = "".join(kept if inside else [*kept, text[position:]])
    return "\n".join(line for line in rest.split("\n") if not is_echo(line))
