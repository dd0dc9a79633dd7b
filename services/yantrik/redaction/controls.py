"""Removing what a terminal would obey or a reader could not see."""

from yantrik.redaction.patterns import Lazy

_ESCAPES = Lazy(
    r"(?:\x1b\[|\x9b)[0-?]*+[ -/]*+[@-~]"
    # A string sequence without its terminator loses only its opener, not the text after it.
    r"|(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x90\x98\x9c-\x9f\n]*+(?:\x07|\x1b\\|\x9c)"
    r"|\x1b[ -/]{0,2}+[0-~]"
)
_LINE_BREAKS = Lazy(r"\r++\n?|[\x0b\x0c\x85\u2028\u2029]")
_INVISIBLE = Lazy(
    # The flags of England, Scotland and Wales are the only legitimate use of tag characters.
    r"(\U0001f3f4\U000e0067\U000e0062"
    r"(?:\U000e0065\U000e006e\U000e0067|\U000e0073\U000e0063\U000e0074"
    r"|\U000e0077\U000e006c\U000e0073)\U000e007f)"
    r"|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2060-\u2064\u2066-\u206f"
    r"\ud800-\udfff\ufeff\ufff9-\ufffb\U000e0000-\U000e007f]"
)
# No script joins ASCII to ASCII; there, a joiner only hides a word from the filters.
_IDLE_JOINERS = Lazy(r"(?<=[!-~])[\u200c-\u200f]++(?=[!-~])")


def strip_controls(text: str) -> str:
    """Drop escape sequences and invisible characters, and end every line with LF."""
    if text.replace("\n", "").replace("\t", "").isprintable():
        return text
    text = _ESCAPES().sub("", text)
    text = _LINE_BREAKS().sub("\n", text)
    text = _INVISIBLE().sub(r"\1", text)  # keeps only the flags
    return _IDLE_JOINERS().sub("", text)
