"""What a field's or option's name says about its value."""

from typing import NamedTuple

from yantrik.redaction.patterns import Lazy, words

_WORDS = Lazy(r"[A-Z]?[a-z]++|[A-Z]++(?![a-z])")
_PASSWORDS = ("password", "passwd", "passphrase", "passwort", "requirepass", "sshpass", "storepass")
_SHORT_PASSWORDS = words("pass pwd pw psk dbpass dbpwd keypass")
_SECRETS = ("secret", "token", "apikey", "secretkey", "accesskey", "privatekey", "authkey")
_MAYBE_SECRETS = words("key keys auth credential credentials creds pat salt sig sessionid secrets")
_SECRET_KEYS = words("""
    api secret access private encryption signing master license licence account auth client app
    application service subscription shared preshared admin deploy hmac jwt aes role
""")
# What stands before "key", "token" or "pass" when the value is harmless.
_HARMLESS_BEFORE = words("""
    cache primary foreign sort partition public pub publishable idempotency object row hash gpg
    host dedup lookup routing issue project page next continuation max min num eos bos pad unk
    sep cls mask stop start end first second last render per has is use show require no
    ask change disabled prompt forgot match
""")
_QUALIFIERS = words("""
    prod production dev staging test live old new value base data b hex plain raw string str v
""")
# What stands after the telling word when the value only describes a secret.
_HARMLESS_AFTER = words("""
    file path dir url uri endpoint name id ids count limit length len size type ttl expiry expires
    at env var header prefix policy ref arn hint fingerprint commit sha field label command cmd
""")


class Name(NamedTuple):
    """`sure` means any literal value is a secret; otherwise the value must look like one."""

    kind: str
    sure: bool


def classify(name: str) -> Name | None:
    """What `name` holds, or None if it is not about a secret."""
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
