"""Secrets stated in a sentence: "my password is ...", "the API key for staging: ...".

A statement is a label, a link and a value. If the label names one account ("my Netflix password")
and the link is firm ("is"), even a dictionary word counts as the value.
"""

import re
from collections.abc import Iterator

from yantrik.language.sentences import split_sentences
from yantrik.language.words import word_set
from yantrik.redaction.patterns import MASK, Finding, Lazy, mentions
from yantrik.redaction.remarks import describes, end_of_secret, is_cryptic, is_last
from yantrik.redaction.values import Value, end_of, is_random, read_value
from yantrik.redaction.vocabulary import ACCOUNTS, DESCRIBING, TRANSLATIONS

_CUES = (*word_set("pass pw p/w psw psk secret token key code mdp clave wlan"), *TRANSLATIONS)
_LABEL = Lazy(
    r"(?<![a-z0-9])(?<!wpa_)(?<!etc/)"
    r"(?:(?P<password>pass ?(?:word|phrase)|pass?w(?:or|r|ro)?d|pwd?|p/w|pswd?|pword)"
    r"|(?P<wifi>(?:wi-?fi|wlan|wpa[23]?|wep|wireless|hotspot|network)"
    r"(?: network| security)?[ -](?:key|code|psk|schlüssel)|psk|pre-?shared key)"
    r"|(?P<short>pass(?:code)?|mdp|clave)"
    r"|(?P<secret>(?:auth)?token|(?:api|access|secret|licen[cs]e|private|signing)[ _-]?key"
    r"|client secret)|secret|key)(?![a-z0-9_-])"
    rf"|(?P<foreign>{'|'.join(TRANSLATIONS)})(?:(?:et|m|si|ni)?(?![a-z]))"
)
# Between the label and the link: "for the staging database", "I use at work", "(Netflix)".
_OF_WHAT = (
    r"(?: (?:for|of|to|on|at|in|as of|i|we|that i|fürs?|vom|von|zum|de|del|du|do|da|di|della"
    r"|per|para|pour|voor|van|till|от|для|к|на)"
    r"(?: [^\s,;:]{1,40}+(?<![.!?])){1,7}?| \([^()\n]{1,40}+\)"
    rf"| (?:{'|'.join(sorted(ACCOUNTS))}))?"
)
_STATED = Lazy(
    _OF_WHAT + r"(?:['’]s|[?,:] it(?:['’]?s| is)| ?(?:==?|-?->|=>|→)"
    r"| (?:is|was|are|ist|lautet|es|est|c['’]est|é|è|är|er|это|jest|je|adalah|là|هي|remains"
    r"|(?:should|will|must|would) be|(?:(?:has been|is|was|got) )?"
    r"(?:set|changed|reset|updated|rotated) (?:back )?to))"
    r"(?: (?:now|still|just|actually|currently|simply|literally|probably|always|jetzt|ahora))?"
    r"(?: the word)?(?:[:,]|\.{3})?\s{1,4}+"
)
_COLON = Lazy(_OF_WHAT + r"(?:\*\*)? ?[:：](?!//)(?:\*\*)?\s{0,4}+")
_FAR_COLON = Lazy(
    r" (?:is|was|has|that|which|as|after|since|i|we|you|he|she|they)(?: [\w'’]{1,20}+){1,8}+: "
)
_DASH = Lazy(_OF_WHAT + r" (?:[—–]|--?) ")
_TO = Lazy(_OF_WHAT + r"(?: (?:back|today|yesterday|again))? (?:to|as) ")
_FROM_TO = Lazy(_OF_WHAT + r" from (?=\S{3,80}+ to \S)")
_PARTICLE = Lazy(r" ?(?:是|为|為|は|는|은|改成了?|改为)[:：]? ?")
_SPACE = Lazy(
    rf"(?: (?:for |to |für |del? |от )?(?:{'|'.join(sorted(ACCOUNTS))})| от \w++)?[ \t]{{1,4}}+|\n"
)

_OWNERS = word_set("""my our his her mein meine unser mi mon notre minha meu mia mijn мой наш moje
    mitt""")
_WORD = Lazy(r"[^\W_]++(?:['’-]\w++)?")
_AFTER_A_USER = Lazy(r"\b(?:user(?:name)?|login|ssid|e-?mail)\b[ :=]{1,4}+\S|\w@\w++\.")
_SUPPOSED = Lazy(r"\b(?:if|when|unless|whether|once|until) (?:(?:the|an?|my|your) )?(?:\w++ )?$")
_CHANGED = Lazy(r"\b(?:re)?set\b|chang|updat|switch|rotat")
_JUST_AFTER_A_USER = Lazy(
    r"\b(?:user(?:name)?|login|ssid|wi-?fi|id|network|account|card)(?::| is)? (\S++)(?: /| and)?\s$"
    r"|@\S++\s$"
)
_USED = Lazy(
    r"\b(?:(?:with|using|uses?) the|use|as \S++ with|(?:locked|protected|encrypted|zipped)"
    r"(?:,| with)) $"
)
_NAMED_AFTER = Lazy(
    r"(?<!\S)(?P<value>\S{4,100}+)(?=(?P<link> as| is| was| for"
    r"|(?:,| [—–-]) (?:that|it)(?:['’]s| is)"
    r"| [=—–-]| <-| ?\()"
    r" ?(?P<whose>(?:[\w'’-]{1,20}+ ){0,4}?)(?:pass(?:word|phrase)|pwd?|wi-?fi key)\b"
    # "Bitwarden is my password manager" goes on with a noun.
    r"(?:(?! ?\w|-)| (?:for|on|now|at|and|btw)\b))"
)
_OPENS_CLAUSE = Lazy(r"(?:^|[\n.,;:!]|\b(?:use[sd]?|using|chose|picked|set|btw|fyi|and)) ?$")
_FOREIGN_ENDINGS = tuple(
    word_set("ada ado ida ido ata ita iv iva ivt if ne ade erd é ée ig lich ый ен")
)
_COPULAS_AFTER = tuple(word_set("です だ 입니다 이다 예요 이에요 야"))
_ASCII_RUN = Lazy(r"[!-~]++")


def find(text: str, lowered: str) -> Iterator[Finding]:
    if not mentions(lowered, _CUES):
        return
    position = 0
    while label := _LABEL().search(lowered, position):
        position = label.end()
        for finding in _values_after(text, lowered, label):
            yield finding
            position = finding.end
    if mentions(lowered, ("passw", "passp", "pw", "fi key")):
        yield from _named_afterwards(text, lowered)


def _values_after(text: str, lowered: str, label: re.Match[str]) -> list[Finding]:
    """Try each kind of link after the label, and return the secrets after the first that fits."""
    is_password = label.lastgroup not in (None, "secret")
    for link in (_STATED, _COLON, _FAR_COLON, _DASH, _FROM_TO, _TO, _PARTICLE, _SPACE):
        joint = link().match(lowered, label.end())
        value = read_value(text, joint.end()) if joint else None
        if joint is None or value is None:
            continue
        if is_password:
            end = _end_of_password(text, label, link, joint, value)
        else:
            end = end_of(value, text) if _is_key(label, link, value) else 0
        if end:
            found = [Finding(value.start, end, "password" if is_password else "secret")]
            if link is _FROM_TO and (new := read_value(text, end + value.quoted + len(" to "))):
                found.append(Finding(new.start, end_of(new, text), "password"))
            return found
    return []


def _end_of_password(
    text: str, label: re.Match[str], link: Lazy, joint: re.Match[str], value: Value
) -> int:
    start = max(0, label.start() - 80)
    before, owned = label.string[start : label.start()], _is_owned(text, label, joint)
    if label["foreign"] and not value.quoted and max(value.text) >= "\u2e80":
        run = _ASCII_RUN().match(value.text)
        return _end_before_script(value, run[0], link) if run else 0
    if (label["short"] or label["wifi"]) and not _is_a_password_here(label, before, owned, value):
        return end_of(value, text) if link is not _TO and _is_key(label, link, value) else 0
    if link is _SPACE:
        return _end_without_link(text, label, before, joint, value)
    if link is _FAR_COLON:
        is_a_place = mentions(joint[0], (" in ", " on ", " at "))
        is_word = owned and value.text.islower() and not is_a_place
        return end_of_secret(text, value, plain_words=is_word) if is_last(text, value) else 0
    if link in (_TO, _FROM_TO):
        changed = bool(_CHANGED().search(before[-50:])) or label[0] == "hasło"  # "to" is "is"
        if link is _FROM_TO:
            return end_of(value, text) if changed and not describes(value.text, owned=owned) else 0
        return end_of_secret(text, value, plain_words=changed, owned=owned)
    # "Forgot password - retry" and "if the password is blank" name no password.
    stated = owned or (link is _STATED and not joint[0].startswith(("'", "’")))
    stated |= link is _COLON and joint[0].rstrip(" ") != ":"
    if label["foreign"] or " è " in joint[0]:
        owned = owned and _is_mine(before + joint[0])
        stated = (stated or link in (_COLON, _PARTICLE)) and (owned or _is_lone_word(text, value))
    plain_words = stated and (link is not _STATED or not _SUPPOSED().search(before))
    return end_of_secret(text, value, plain_words=plain_words, owned=owned)


def _is_owned(text: str, label: re.Match[str], joint: re.Match[str]) -> bool:
    """Whether the label means one account's password, and not passwords in general."""
    start = max(0, label.start() - 80)
    if label["wifi"] or _AFTER_A_USER().search(label.string, start, label.start()):
        return True
    sentence = split_sentences(text[start : label.end()])[-1][: -len(label[0])]
    near = [*_WORD().findall(sentence)[-4:], *_WORD().findall(text, *joint.span())]
    return _is_mine(" ".join(near).lower()) or any(map(_is_a_name, near))


def _is_mine(lowered: str) -> bool:
    return any(word in _OWNERS or word in ACCOUNTS for word in re.split(r"[\s:-]", lowered))


def _is_a_name(word: str) -> bool:
    return word[0].isupper() and not word.isupper() and not describes(word.split("'")[0])


def _is_a_password_here(label: re.Match[str], before: str, owned: bool, value: Value) -> bool:
    """Whether "pass" or "wifi code" means a password here, and not a bus pass or a PIN."""
    if label["wifi"]:
        return not value.text.isdigit() or len(value.text) >= 8
    if value.text.isdigit() and label[0] == "passcode":
        return False
    if label[0] in ("passcode", "mdp"):
        return owned or is_random(value.text)
    after = _WORD().findall(label.string, label.end(), label.end() + 24)
    near = _WORD().findall(before)[-1:] + (after if label[0] == "clave" else [])
    is_an_account = not ACCOUNTS.isdisjoint(near)
    return is_an_account or bool(_AFTER_A_USER().search(before[-50:]))


def _end_without_link(
    text: str, label: re.Match[str], before: str, joint: re.Match[str], value: Value
) -> int:
    """Find the end in a note such as "netflix pw butterfly", but not "Netflix password reset"."""
    word = value.text
    line = before.rpartition("\n")[2]
    is_heading = label[0].startswith("pass") and not set(line) & set("|,;\t") and "  " not in line
    if joint[0] == "\n" and not (is_heading and is_last(text, value)):
        return 0
    if word.startswith(("(", " ")) or (joint[0] == "\n" and "=" in word[:-2]):
        return 0
    if is_cryptic(word) or (value.quoted and not describes(word) and joint[0] != "\n"):
        return end_of(value, text)
    is_used = label["password"] and _USED().search(before)
    ends = is_last(text, value) or (is_used and text.startswith(" for ", end_of(value, text)))
    is_a_topic = word.endswith(("tion", "ment", "ity", "ing", "ance"))
    if ends and not is_a_topic and (is_used or _is_a_note(label, joint, line) or _has_user(before)):
        return end_of_secret(text, value, plain_words=True, owned=True)
    return 0


def _is_a_note(label: re.Match[str], joint: re.Match[str], line: str) -> bool:
    """Whether the line holds nothing but an account's name before the label."""
    note = _WORD().findall(line)
    if len(note) > 3 or not DESCRIBING.isdisjoint(set(note) - _OWNERS - {"new", "the"}):
        return False
    is_named = not ACCOUNTS.isdisjoint([*note[-2:], *joint[0].split()]) or bool(label["wifi"])
    return is_named or (bool(note) and label[0] in ("pw", "pwd", "p/w"))


def _has_user(before: str) -> bool:
    """Whether a user is named first: "user ada, password x", but not "login form, password x"."""
    user = _JUST_AFTER_A_USER().search(before)
    name = (user[1] or "").rstrip(",") if user else ""
    return user is not None and (name == "user" or not describes(name))


def _is_lone_word(text: str, value: Value) -> bool:
    """Whether a foreign word ends its clause, and does not end like a participle or adjective."""
    return is_last(text, value) and not value.text.endswith(_FOREIGN_ENDINGS)


def _end_before_script(value: Value, run: str, link: Lazy) -> int:
    """Return the end of the ASCII run, since Chinese, Japanese and Korean go on with no space."""
    rest = value.text[len(run) :]
    ends = link is not _SPACE and rest.startswith(_COPULAS_AFTER)
    found = is_cryptic(run) or (run.isdigit() and len(run) >= 6) or (ends and not describes(run))
    return value.start + len(run) if found and MASK not in run else 0


def _is_key(label: re.Match[str], link: Lazy, value: Value) -> bool:
    if link not in (_SPACE, _FROM_TO) and label.lastgroup:
        return is_cryptic(value.text) and len(value.text) >= 8
    if len(value.text) < 20 or not is_random(value.text):
        return False
    if value.text.startswith(("SHA256:", "AAAA")) or value.text.count("/") > 2:
        return False
    # After a bare "key", hex is a commit id, a UUID or a fingerprint.
    is_named = bool(label["secret"]) or (label[0] == "secret" and "-" not in value.text)
    return is_named or not set(value.text.lower()) <= set("0123456789abcdef-:")


def _named_afterwards(text: str, lowered: str) -> Iterator[Finding]:
    """Find values that come before their label: "butterfly is my Netflix password"."""
    for named in _NAMED_AFTER().finditer(lowered):
        value = read_value(text, named.start())
        if value and value.start + len(value.text) <= named.end() and _is_named(named, value):
            yield Finding(value.start, end_of(value, text), "password")


def _is_named(named: re.Match[str], value: Value) -> bool:
    link, whose = named["link"], named["whose"].split()
    before = named.string[max(0, named.start() - 12) : named.start()]
    is_stated = link.endswith("s") or before.endswith("use ")
    is_a_name = DESCRIBING.isdisjoint(set(whose[1:]) - {"new", "old", "current"})
    if not is_a_name or (link == " for" and not is_stated):
        return False
    if not (_OWNERS.isdisjoint(whose[:1]) and ACCOUNTS.isdisjoint(whose)):
        is_word = is_stated and _OPENS_CLAUSE().search(before)
        return is_cryptic(value.text) or bool(is_word and not describes(value.text, owned=True))
    is_the_password = is_stated and whose[:1] in (["the"], ["your"], ["its"], ["a"])
    return is_cryptic(value.text) and (is_the_password or (link.endswith("(") and not whose))
