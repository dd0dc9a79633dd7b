"""What a field's or option's name says about its value."""

from typing import NamedTuple

from yantrik.language.words import word_set
from yantrik.redaction.patterns import Lazy

_WORDS = Lazy(r"[A-Z]?[a-z]++|[A-Z]++(?![a-z])")
_PASSWORDS = ("password", "passwd", "passphrase", "passwort", "requirepass", "sshpass", "storepass")
_SHORT_PASSWORDS = word_set("pass pwd pw psk dbpass dbpwd keypass")
_SECRETS = ("secret", "token", "apikey", "secretkey", "accesskey", "privatekey", "authkey")
_MAYBE_SECRETS = word_set("""key keys auth credential credentials creds pat salt sig sessionid
    secrets""")
_SECRET_KEYS = word_set("""
    api secret access private encryption signing master license licence account auth client app
    application service subscription shared preshared admin deploy hmac jwt aes role
""")
# What stands before "key", "token" or "pass" when the value is harmless.
_HARMLESS_BEFORE = word_set("""
    cache primary foreign sort partition public pub publishable idempotency object row hash gpg
    host dedup lookup routing issue project page next continuation max min num eos bos pad unk
    sep cls mask stop start end first second last render per has is use show require no
    ask change disabled prompt forgot match
""")
_QUALIFIERS = word_set("""
    prod production dev staging test live old new value base data b hex plain raw string str v
""")
# Last words of names whose value only describes a secret, as in TOKEN_FILE.
_HARMLESS_AFTER = word_set("""
    file path dir url uri endpoint name id ids count limit length len size type ttl expiry expires
    at env var header prefix policy ref arn hint fingerprint commit sha field label command cmd
""")


class Name(NamedTuple):
    kind: str
    sure: bool  # any literal value is a secret; otherwise the value must look like one


def classify(name: str) -> Name | None:
    """Return the kind of secret that a name such as DB_PASSWORD holds, or None."""
    parts = [part.lower() for part in _WORDS().findall(name)]
    while parts and parts[-1] in _QUALIFIERS:
        parts.pop()
    if not parts or parts[-1] in _HARMLESS_AFTER:
        return None
    last, before = parts[-1], parts[-2] if len(parts) > 1 else ""
    if before in _HARMLESS_BEFORE:
        return None
    if last.endswith(_PASSWORDS):
        return Name("password", sure=True)
    if last in _SHORT_PASSWORDS:
        return Name("password", sure=bool(before) or last != "pass")
    if last.endswith(_SECRETS) or (last == "key" and before in _SECRET_KEYS):
        return Name("secret", sure=True)
    if last in _MAYBE_SECRETS or any(part.endswith(_PASSWORDS + _SECRETS) for part in parts):
        return Name("secret", sure=False)
    return Name("secret", sure=False) if "key" in parts and "api" in parts else None
