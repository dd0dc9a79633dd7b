"""A user name and its password, side by side: "Gmail login: ada@example.com / Hunter2!xyz"."""

import re
from collections.abc import Iterator

from yantrik.language.words import word_set
from yantrik.redaction.patterns import Finding, Lazy, mentions
from yantrik.redaction.remarks import describes, is_cryptic, is_last
from yantrik.redaction.values import Value, end_of, is_placeholder, read_value
from yantrik.redaction.vocabulary import ACCOUNTS

_CUES = word_set("log cred sign acc network user u/p wi wlan ssid zugang логин")
_SIGNS = tuple("!$%*")
_USER = r"[\"'`]?(?P<user>[\w.+\\-]{2,64}+(?:@[\w.-]{3,80}+)?)[\"'`]?"
_LABELLED = Lazy(
    r"\b(?:(?P<sure>log-?[io]ns?|sign-?in|credentials?|creds|zugangsdaten|логин|u/p"
    r"|(?:user(?:name)?|login|e-?mail) ?(?:/|and|&|\+) ?(?:pass(?:word)?|pwd?))"
    r"(?: details| info)?|(?P<wifi>wi-?fi|wlan|ssid)|account|acct)"
    r"(?: (?:for|to|at|on|für)(?: [^\s,;:]{1,40}+){1,4}?"
    r"(?=[:=]| [=—–-] | is | are | was )| \([^()\n]{1,40}+\))?"
    r"(?P<link>(?:\*\*)? ?[:=](?:\*\*)?|(?: (?:is|are|was|[—–-]))?:?)\s{1,4}+"
    rf"{_USER}(?P<gap> ?[/|] ?|:|,? and | with |, | [—–-] |[ \n])"
)
_LOGGING_IN = Lazy(
    r"\b(?:log(?:s|ged)?|sign(?:s|ed)?) ?(?:in|on)(?:to)?(?: [^\s,;:]{1,40}+){0,4}? "
    rf"(?:with|as|using) (?:{_USER}(?P<gap> ?/ ?|:| and | with | using |, ))?"
)
_ADDRESS = Lazy(
    r"(?<![\w.+/-])[\w.+-]{1,64}+@[\w-]{1,60}+(?:\.[a-z][\w-]{0,30}+){1,4}+[`\"']?"
    r"(?P<gap> ?/ ?| \| |: ?| [—–-] |,? )"
)
_KNOWN_USER = Lazy(r"(?<![\w/.-])(?:admin|root|administrator) / |\bu: ?\S{2,64}+,? p: ?")
_AFTER_ACCOUNT = Lazy(r"(?m)^[-* ]{0,4}+([\w-]{2,12}+)[:-]? (?:[\w.]{2,40}+(?::| ?/ ?))?(?=\S++$)")
_WIFI_KEY = Lazy(
    r"\b(?:wi-?fi|wlan|ssid)\b[^\n]{1,60}?[\s,(]key(?: is|:| =)? "
    r"|\bnetwork(?: name)?: [^\n]{1,40}?[\s,]key: |\bkey (?:for|to)(?: \w++){0,3}? wi-?fi(?: is|:) "
    r"|\bwifi:\S{0,99}?;p:"
)
_PASSWORD_LIKE = Lazy(
    r"(?<= )(?=\S{0,40}?[a-z])(?=\S{0,40}?\d)(?=\S{1,40}?[!$%*])"
    r"[A-Z][A-Za-z0-9!$%*#@&]{7,40}+(?!\w)"
)
_LOGIN_TALK = Lazy(r"\b(?:(?:log|sign)[ -]?(?:in|on)|password|account|portal|creds)\b[^\n]*+$")
_NOT_A_PASSWORD = Lazy(
    r"[\w.+:-]++@[\w-]++\.\w|\S*://|\S*/|[\w.-]+\.[a-z]{2,4}$|[@#<(\[]|[\w-]++=.|[\d:.+-]++\w{0,3}$"
)


def find(text: str, lowered: str) -> Iterator[Finding]:
    values: list[Value | None] = []
    if mentions(lowered, _CUES):
        values += (_labelled(text, pair) for pair in _LABELLED().finditer(lowered))
        values += (_logged_in_with(text, said) for said in _LOGGING_IN().finditer(lowered))
        values += (_wifi_key(text, label) for label in _WIFI_KEY().finditer(lowered))
    if "@" in text:
        values += (_after_address(text, address) for address in _ADDRESS().finditer(lowered))
    if " / " in text or "p:" in lowered:
        after = (_candidate(text, user.end()) for user in _KNOWN_USER().finditer(lowered))
        values += (value for value in after if value and is_cryptic(value.text))
    if mentions(text, _SIGNS) and mentions(lowered, (":", "/")):
        lines = (line for line in _AFTER_ACCOUNT().finditer(lowered) if line[1] in ACCOUNTS)
        after = (_candidate(text, line.end()) for line in lines)  # "Netflix: ada / Hunter2!"
        values += (v for v in after if v and _is_strong(v.text) and mentions(v.text, _SIGNS))
    if mentions(text, _SIGNS) and mentions(lowered, (*_CUES, "pass", "portal")):
        values += _unmistakable(text, lowered)
    for value in filter(None, values):
        yield Finding(value.start, end_of(value, text), "password")


def _candidate(text: str, position: int) -> Value | None:
    value = read_value(text, position)
    return value if value and not _NOT_A_PASSWORD().match(value.text[:160]) else None


def _is_word(text: str, value: Value) -> bool:
    """Whether the value is an ordinary word that ends its clause, and so may be the password."""
    is_alone = value.text.isalpha() and len(value.text) >= 4 and is_last(text, value)
    return is_alone and not describes(value.text, owned=True) and value.text.lower() not in ACCOUNTS


def _is_strong(word: str) -> bool:
    """Whether the word has three kinds of character, which few names and no real words have."""
    tests = (str.islower, str.isupper, str.isdigit, "!@#$%^&*?+=~".__contains__)
    return len(word) >= 8 and is_cryptic(word) and sum(any(map(t, word)) for t in tests) >= 3


def _labelled(text: str, pair: re.Match[str]) -> Value | None:
    user, gap = pair["user"], pair["gap"].strip()
    is_user = "@" in user or user in ("admin", "root", "user")
    value = _candidate(text, pair.end())
    is_remark = describes(user, owned=True) and not is_user
    if value is None or is_remark or (user.isdigit() and not pair["sure"]):
        return None
    if not (pair["link"] or is_user or pair["gap"] == " / "):
        return None
    if gap not in ("/", "|", ":"):
        is_sure = is_user and pair["sure"] and is_cryptic(value.text) and is_last(text, value)
        return value if is_sure or (pair["link"] and _is_strong(value.text)) else None
    if is_cryptic(value.text):
        return value if pair["sure"] or is_user or pair["gap"] == " / " else None
    is_spaced = pair["gap"] == " / " and pair["link"] and (pair["sure"] or pair["wifi"])
    # "Login: Google / Apple" lists ways to log in.
    is_named = is_user or (is_spaced and user not in ACCOUNTS and value.text.islower())
    return value if is_named and _is_word(text, value) else None


def _logged_in_with(text: str, said: re.Match[str]) -> Value | None:
    if (value := _candidate(text, said.end())) is None:
        return None
    if not said["user"]:
        may_be_a_name = said[0].endswith(" as ") or "-" in value.text
        return value if _is_strong(value.text) and not may_be_a_name else None
    is_user = "@" in said["user"] or said["user"] in ("admin", "root")
    if is_user and "/" in said["gap"] and _is_word(text, value):
        return value
    is_pair = is_user or "/" in said["gap"]
    return value if _is_strong(value.text) or (is_pair and is_cryptic(value.text)) else None


def _wifi_key(text: str, label: re.Match[str]) -> Value | None:
    if label[0].endswith(";p:"):  # the text of a QR code
        key = text[label.end() : label.end() + 64].split(";")[0]
        return None if is_placeholder(key) else Value(label.end(), key, quoted=True)
    value = _candidate(text, label.end())
    is_key = value and len(value.text) >= 8 and (is_cryptic(value.text) or _is_word(text, value))
    return value if is_key else None


def _unmistakable(text: str, lowered: str) -> Iterator[Value]:
    """Yield words such as "Tr0mb0ne!" that end a clause about logging in."""
    for word in _PASSWORD_LIKE().finditer(text):
        if _LOGIN_TALK().search(lowered, max(0, word.start() - 80), word.start()):
            value = _candidate(text, word.start())
            if value and _is_strong(value.text) and is_last(text, value):
                yield value


def _after_address(text: str, address: re.Match[str]) -> Value | None:
    """Return the password after an email address, known by a slash or by its own look."""
    value = _candidate(text, address.end())
    if value is None or address[0].startswith("git@"):
        return None
    is_slash = address["gap"] == " / "
    if is_slash and is_cryptic(value.text):
        return value
    if is_slash and value.text.islower() and _is_word(text, value):
        before = address.string[max(0, address.start() - 30) : address.start()]
        return value if not ACCOUNTS.isdisjoint(re.findall(r"[a-z]+", before)[-1:]) else None
    return value if _is_strong(value.text) and is_last(text, value) else None
