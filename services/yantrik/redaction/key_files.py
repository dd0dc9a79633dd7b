"""The names that files of private keys and stored logins have."""

from yantrik.redaction.patterns import Lazy

_KEY_NAME = Lazy(
    r"(?i)id_(?:rsa|dsa|ecdsa|ed25519|\*)[\w.*-]*|ssh_host_.*(?:_key|\*)"
    r"|.+\.(?:key|p12|pfx|ppk|jks|keystore|kdbx)|(?:.*[._-])?(?:priv|private|key).*\.pem"
    r"|secring\.gpg|logins\.json|key[34]\.db|login data|wallet\.dat|vault\.enc"
)
_PUBLIC = Lazy(r"(?i)\.pub$|(?:^|[._-])pub(?:lic)?(?:key)?[._-]")


def is_key_name(name: str) -> bool:
    return bool(_KEY_NAME().fullmatch(name)) and not _PUBLIC().search(name)
