"""Reading the value after a name, and telling a secret from a reference or a description."""

import re
from typing import NamedTuple

from yantrik.language.words import word_set
from yantrik.redaction.patterns import MASK, Lazy

# A value is judged on this much, so a run of refused values cannot cost quadratic time.
_JUDGED = 160

_QUOTED = Lazy(
    r'"""([^\n]{1,200}?)"""'
    r'|[brfu]?"((?:[^"\\\n]|\\.)*+)"(?!\w)'
    r"|[brfu$]?'((?:[^'\n]|'')*+)'(?!\w)"
    r'|\\{1,3}"((?:[^"\\\n]|\\++(?!"))*+)\\++"'
    r"|`([^`\n]*+)`"
    r"|[“‘«「]([^”’»」“‘«「\n]*+)[”’»」]"
    r"|\*\*([^*\s]++)\*\*",
    re.ASCII,
)
_BARE = Lazy(
    r"(?:[^\s\"'`&;,<\\，。；、）]"
    r"|[\"'`<](?=\w)|\\(?![\"n ])"
    # These end a value only where another field or command follows.
    r"|[&;,](?![\w. -]{1,30}+=|[\s&\"']|$))++"
)
_REFERENCE = Lazy(
    r"\$(?:[A-Z_][A-Z0-9_]*+|[a-z_]++|[a-z]++(?:[A-Z][a-z]++)++|\d|env:\w++)(?:$|[/:.\[$-])"
    r"|\$[{(]|\{\{|\{[\w.\[\]]*+\}?$|#\{|%\w++%$|%(?:\(\w++\))?s\b|\{\w++\[|<[\w -]*+>?$"
    r"|\[[A-Za-z _]*+\]?$|\[[^\]]*+\](?:\(|$)|%l?d$|--?[a-z][a-z-]*+(?:=|$)|\\[*fs]|\$[a-z_]++\("
    r"|[\w.]++\(\)$|#[0-9a-f]{6}$|[a-z]++(?:/[\w-]++){2}/|/Users/"
    r"|(?:~|\.\.?)/|[A-Z]:\\|/(?:[a-z_.-]++(?:/|$))|(?:https?|op|file|vault)://|arn:|ENC\["
    r"|(?:env|file|vault|keyring):|!(?:vault|secret|Ref|Sub|env)$"
    r"|[\w-]{0,12}?(?:[*•]{3,}+|[xX]{4,}+|\.{3}|…)$|[xX]{3}$"
    r"|(?i:(?:your|insert|replace)[_ -][a-z_ -]++$)"
    r"|[A-Z]++(?:_[A-Z0-9]++)*_(?:TOKEN|KEY|SECRET|PASSWORD|PASS|HERE)$"
)
_CODE = Lazy(
    r"(?:[A-Za-z_]++|[a-z0-9]++(?=\.)|[a-z0-9]++_\w++)(?:(?:\.|::|->|\?\.)[A-Za-z_]\w*+)*+!?(?:\((?:[bfr]?[\"']|[$)]"
    r"|[\w.]*+(?:[,()=\[]|$))"
    r"|\[(?:[\"']|\w*+(?:[\]:]|$)))"
    r"|[a-z_]++\)[.\[]"
    r"|(?:os|process|self|this|cls|env|ENV|config|conf|cfg|settings|secrets|args|opts|options"
    r"|var|local|data|req|request|response|resp|ctx|import|params|props|user|creds|form)"
    r"(?:\.[A-Za-z_]\w*+)++!?$"
    r"|(?i:[a-z_.]*[_.](?:token|password|secret|key|pwd))$"
    r"|[A-Z]?[a-z_.]++(?:[A-Z][a-z]++)*(?:Token|Password|Secret|Key)$"
)
_KEYWORDS = word_set("""
    true false null none nil undefined yes no on off n/a str string int bool boolean bytes any
    optional required secretstr await new lambda redacted todo tbd empty unset include omit
    same-origin enabled disabled bearer basic
""")
_PIECES = Lazy(r"[A-Z]?[a-z]++|[A-Z]++(?![a-z])|[A-Z]|\d++")
# Three or more letters that are not all hex and can be pronounced.
_WORD = Lazy(r"(?=...)(?=.*[g-z])(?=.*[aeiouy])(?!.*[^aeiouy]{5})", re.IGNORECASE)
_CLOSERS = {")": "(", "]": "[", "}": "{", ">": "<"}


class Value(NamedTuple):
    """A value without its quotes. `text` may be only the start of a very long one."""

    start: int
    text: str
    quoted: bool


def read_value(text: str, position: int) -> Value | None:
    """Return the quoted string or bare word at `position`, or None for code or a placeholder."""
    if quoted := _QUOTED().match(text, position):
        group = quoted.lastindex or 0
        value = Value(quoted.start(group), quoted[group], quoted=True)
    else:
        position += text.startswith(('"', "'", "`"), position)  # the closing quote was cut off
        bare = _BARE().match(text, position, position + _JUDGED)
        if not bare or _CODE().match(bare[0]):
            return None
        value = Value(position, _trim(bare[0]), quoted=False)
        if _CODE().match(value.text):
            return None
    return None if is_placeholder(value.text) else value


def end_of(value: Value, text: str) -> int:
    """Return where the whole value ends, even if `value.text` is only its start."""
    bare = None if value.quoted else _BARE().match(text, value.start)
    return value.start + len(_trim(bare[0]) if bare else value.text)


def _trim(bare: str) -> str:
    """Remove the punctuation of the sentence or code around a value."""
    if bare.endswith("..."):
        return bare
    closers = "".join(closer for closer, opener in _CLOSERS.items() if opener not in bare)
    # Two stars close Markdown's bold, as in "**Password Hashing**:".
    return bare.rstrip(".,:" + closers).removesuffix("**").rstrip(".,:")


def is_placeholder(value: str) -> bool:
    """Whether the value only points at a secret, or shows where one would go."""
    rest = value.replace(MASK, "")
    if not any(map(str.isalnum, rest)) or value.lower() in _KEYWORDS:
        return True
    return bool(_REFERENCE().match(value, 0, _JUDGED))


def is_random(value: str) -> bool:
    """Whether the value looks generated: long, and not made of words."""
    if len(value) < 12 or " " in value or '"' in value or not value.isascii():
        return False
    pieces = _PIECES().findall(value, 0, 64)
    worded = sum(map(len, filter(_WORD().match, pieces)))
    return len(pieces) > 3 and worded < 0.6 * sum(map(len, pieces))


def is_pronounceable(word: str) -> bool:
    return word.isalpha() and (not word.isascii() or not re.search("(?i)[^aeiouy]{5}|.{16}", word))


def is_unwordlike(value: str) -> bool:
    """Whether no sentence would hold this as a word: hunter2, p@ssword, xKqTzW."""
    if len(value) < 4:
        return False
    if any(character.isdigit() or character in "!@#$%^&*+=~?" for character in value.rstrip("!?")):
        return True
    return sum(map(str.isupper, value[1:])) > 1 and not value.isupper()
