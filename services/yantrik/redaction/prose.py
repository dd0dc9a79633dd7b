"""Secrets told in a sentence: "my password is ...", "the API key for staging: ..."."""

import re
from collections.abc import Iterator

from yantrik.redaction.patterns import Finding, Lazy, mentions, words
from yantrik.redaction.values import Value, end_of, is_random, is_unwordlike, read_value

_FOREIGN = (
    *("passwort", "kennwort", "contraseña", "mot de passe", "senha", "wachtwoord", "hasło"),
    *("lösenord", "пароль", "पासवर्ड", "密码", "密碼", "口令", "パスワード", "비밀번호"),
)
_CUES = ("pass", "pw", "secret", "token", "key", "cred", "login", *_FOREIGN)
_TOLD = Lazy(
    r"(?:(?<![a-z0-9])(?:(?P<password>pass(?:word|wd|phrase| phrase)|pwd?)"
    r"|(?P<code>pass(?:code)?|(?:wi-?fi|wpa2?|network) key)"
    r"|(?P<secret>token|(?:api|access|secret|licen[cs]e|private|signing)[ _-]?key|client secret)"
    r"|(?P<login>credentials?|creds|login)|secret|key)(?![\w-])"
    rf"|(?P<foreign>{'|'.join(_FOREIGN)}))"
    r"(?:(?P<link>(?: (?:for|of|to|on|at|in|i|we|für|de|del|du|do|da|от|для)"
    r"(?: [^\s,;:]{1,40}+){1,5}?)?"
    r"(?:'s|’s| (?:is|was|are|ist|lautet|es|est|é|[=—–-]|->|(?:should|will|must) be|remains"
    r"|(?:(?:has been|is|was|got) )?(?:set|changed|reset|updated|rotated) to|to))"
    r"(?: (?:now|still|just|actually|currently|simply))?[:,]?\s{1,4}+)"
    r"|(?P<colon>(?: (?:for|of|to|on)(?: [^\s,;:]{1,40}+){1,5}?)? ?[:：]\s{0,4}+)"
    r"| ?(?:是|为|為|は|는|은)[:：]? ?| (?=[\"'`“‘]|[^ ]{6}))"
)
_NAMED_AFTER = Lazy(
    r"(?<!\S)\S{4,100}+(?= (?:as|is) (?:the|my|our|your|its|a) (?:[\w-]{1,20}+ ){0,2}password\b)"
)
_ASCII_RUN = Lazy(r"[!-~]++")
_CLAUSE = Lazy(r"(?: [^\W\d_]{2,20}+){0,7}?(?=[.,;!)]?[ \t]*+(?:[\r\n]|$)|[.,;!)]\s| [(#-])")
_CLAUSE_GOES_ON = Lazy(r" (?:and|but|for|on|so|if|now|with|until|since|btw|please)\b")
_MEASURE = Lazy(
    r"(?i)(?:\d{1,4}\+?(?:-\d++)?-?(?:char\w*|digits?|bits?|bytes?|words?|[smhdk]|min\w*|days?)?"
    r"|(?:sha|md|aes|rsa|base|argon|pbkdf|utf|oauth|wpa|ed|[hre]s|v)-?\d[\d.]*+(?:id)?(?:-[a-z]++)?"
    r"|1password\S*|\d{4}-\d\d-\d\d|\S+\.(?:txt|md|json|ya?ml|env|kdbx|gpg|py|pem|toml|conf))$"
)
_DESCRIBING = words("""
    a an the this that these those it its my our your his her their in on at by of to for from with
    without under over inside behind within via per as and or but if so not no never always only
    also too very still now just same different what whatever where which who how why when is are
    was be has have had can must should will may one any some all each every there here then
    see ask use check get set reset change rotate read run keep store enter type contact look
    need needs expires changes rotates lives goes contains works fails comes starts ends
    kept sent known unknown written hidden shown given taken forgotten stolen lost gone held made
    chosen broken put left wrong right correct incorrect invalid valid weak strong long short
    simple complex easy hard good bad fine ok okay safe unsafe secure insecure secret private public
    blank old new default random unique common sensitive mandatory necessary unnecessary important
    available unavailable visible invisible temporary permanent confidential identical due out up
    elsewhere somewhere something anything nothing plain plaintext cleartext case-sensitive minimum
    min max maximum ready present absent current stale obsolete manual automatic lowercase numeric
    uppercase alphanumeric enough less more longer shorter stronger weaker better mine yours like
    flag flags option options argument parameter switch instead value field prompt policy manager
    password token vault keychain keyring bitwarden lastpass keepass keepassxc dashlane bcrypt
    scrypt login log access connect unlock open expire prevent avoid part before after about
""")
_DESCRIBING_ENDS = ("ed", "ing", "ly", "able", "ible", "less", "-only", "-specific", "-sensitive")


def find(text: str, lowered: str) -> Iterator[Finding]:
    """Values that a sentence calls a password, token or key."""
    if not mentions(lowered, _CUES):
        return
    position = 0
    while told := _TOLD().search(lowered, position):
        position = told.start() + 2
        value = read_value(text, told.end())
        if value and (end := _end_of_secret(text, told, value)):
            is_password = told["password"] or told["code"] or told["foreign"] or told["login"]
            yield Finding(value.start, end, "password" if is_password else "secret")
            position = end
    if " password" in lowered:
        for named in _NAMED_AFTER().finditer(lowered):
            value = read_value(text, named.start())
            if value and _is_marked(value.text):
                yield Finding(value.start, end_of(value, text), "password")


def _end_of_secret(text: str, told: re.Match[str], value: Value) -> int:
    link = told["link"] or told["colon"] or ""
    if told["foreign"]:
        return _after_foreign_word(text, value)
    if told["password"] and link:
        # "Use the password to decrypt" and "Forgot password - retry" name no password.
        is_stated = link.strip() not in ("to", "-", "—", "–", "'s", "’s", ":")
        return spoken_secret(text, value, plain_words=is_stated or _is_a_change(text, told))
    if told["password"]:
        found = _is_marked(value.text) or (value.quoted and not _describes(value.text))
    elif told["login"]:
        found = bool(link) and mentions(value.text, (":", "/")) and _is_login(value.text)
    elif link and (told["code"] or told["secret"]):
        found = _is_marked(value.text) and len(value.text) >= 8
    else:
        found = len(value.text) >= 20 and is_random(value.text) and _is_generated(told, value)
    return end_of(value, text) if found else 0


def _is_a_change(text: str, told: re.Match[str]) -> bool:
    before = text[max(0, told.start() - 40) : told.start()].lower()
    return told["link"] == " to " and mentions(before, ("set ", "change", "update"))


def _is_login(pair: str) -> bool:
    return pair.count("/") < 2 and _is_marked(re.split("[:/]", pair, maxsplit=1)[1])


def _is_generated(told: re.Match[str], value: Value) -> bool:
    """After a bare "key", hex is a commit id, a UUID or a fingerprint."""
    if value.text.startswith(("SHA256:", "AAAA")) or value.text.count("/") > 2:
        return False
    return bool(told["secret"]) or not set(value.text.lower()) <= set("0123456789abcdef-:")


def _after_foreign_word(text: str, value: Value) -> int:
    """Without the language's word lists, only a value that is no word can be told apart."""
    run = _ASCII_RUN().match(value.text)
    if not run or not (_is_marked(run[0]) or (run[0].isdigit() and len(run[0]) >= 6)):
        return 0
    return end_of(value, text) if run[0] == value.text else value.start + run.end()


def _is_marked(word: str) -> bool:
    """Letters mixed with digits or signs, and not a measure such as 16-character or SHA-256."""
    if " " in word or _MEASURE().match(word[:80]) or not any(map(str.isalpha, word)):
        return False
    return len(word) >= 6 and is_unwordlike(word)


def _describes(word: str) -> bool:
    word = word.lower().rstrip("!?")
    if "-" in word and word.count("-") < 2 and word.rpartition("-")[2] in _DESCRIBING:
        return True
    return word in _DESCRIBING or (word.endswith(_DESCRIBING_ENDS) and word.count("-") < 2)


def spoken_secret(text: str, value: Value, *, plain_words: bool, ends_clause: bool = True) -> int:
    """Where the secret ends, or 0 if the words only describe it ("is stored in the vault").

    With `plain_words`, dictionary words count too, provided that nothing but them ends the clause.
    """
    word = value.text
    if value.quoted:
        return end_of(value, text) if plain_words or is_unwordlike(word) else 0
    if word.isdigit():
        return end_of(value, text) if len(word) >= (4 if plain_words else 6) else 0
    if _MEASURE().match(word):
        return 0
    if is_unwordlike(word) or is_random(word) or (word.isalpha() and len(word) >= 20):
        return end_of(value, text)
    if not plain_words or len(word) < 3:
        return 0
    if not ends_clause:
        return 0 if _describes(word) and word != "secret" else end_of(value, text)
    return _end_of_phrase(text, value)


def _end_of_phrase(text: str, value: Value) -> int:
    end = value.start + len(value.text)
    rest = _CLAUSE().match(text, end)
    phrase = [value.text, *rest[0].split()] if rest else []
    # "correct" describes a password, unless it opens a passphrase.
    if rest and len(phrase) >= 3 and not any(map(_describes, phrase[value.text == "correct" :])):
        return rest.end()
    if _describes(value.text) or value.text.endswith("?"):
        return 0
    return end if len(phrase) == 1 or _CLAUSE_GOES_ON().match(text, end) else 0
