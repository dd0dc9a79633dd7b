"""The names that files of private keys and stored logins have."""

from yantrik.redaction.patterns import Lazy

_KEY_NAME = Lazy(
    r"(?i)id_(?:rsa|dsa|ecdsa|ed25519|\*)[\w.*-]*|ssh_host_.*(?:_key|\*)"
    r"|.+\.(?:key|p12|pfx|ppk|jks|keystore|kdbx)|(?:.*[._-])?(?:priv|private|key).*\.pem"
    r"|secring\.gpg|logins\.json|key[34]\.db|login data|wallet\.dat|vault\.enc"
)
_PUBLIC = Lazy(r"(?i)\.pub$|(?:^|[._-])pub(?:lic)?(?:key)?[._-]")
SETTINGS_SUFFIXES = r"(?:json|ya?ml|toml|ini|cfg|conf|properties|xml)"
_DATA = rf"(?:{SETTINGS_SUFFIXES}|csv|tsv|txt|xlsx?|ods)"
_NOTE = rf"(?:{_DATA}|md|pdf|docx?|odt|rtf|html|zip)"
_MANAGERS = "bitwarden|lastpass|1password|keepass(?:xc?)?|dashlane|nordpass|enpass|proton ?pass"
# These see a name in lower case, with a space for each _ or -.
_STORE_NAME = Lazy(
    r"(?:.*\.)?(?:env|envrc|netrc|pgpass|htpasswd|npmrc|pypirc|kubeconfig|git credentials)"
    r"|\.env[. ](?!example|sample|template|dist).*"
    r"|.*\.(?:tfstate|tfvars)(?:\..*)?"
    r"|.*\.(?:kdb|1pux|1pif|psafe3|keychain(?: db)?|keyring|keytab|ovpn|p8)"
    rf"|(?:.*[. ])?(?:credentials|creds)(?:\.\w+)?\.{_DATA}|credentials|secrets(?:\.txt|\.csv)?"
    rf"|(?:.*[. ])?secrets(?:\.\w+)?\.{SETTINGS_SUFFIXES}"
    r"|(?:client secret|service ?account|.* firebase adminsdk).*\.json|(?:auth|tokens?)\.json"
    rf"|(?:(?:my|all|saved) )?(?:passwords|logins)(?:[ (]+\d+\)?)*(?:\.{_NOTE})?"
    r"|.*\b(?:passwords?|logins)(?:[ (]+\d+\)?)*\.(?:csv|tsv|xlsx?|ods)"
    rf"|(?:{_MANAGERS})(?: ?(?:encrypted |org |vault )?export.*)?\.(?:csv|json|xml|zip)"
    r"|(?:.* )?(?:(?:recovery|backup|2fa) ?codes|recovery (?:key|phrase|kit)|seed phrase)"
    r"(?: \S+| [\w ]*\d[\w ]*)?\.(?:txt|pdf|csv)"
    rf"|(?:\S+ )?(?:recovery|backup) codes(?:\.{_NOTE})?|1password emergency kit.*\.pdf"
)
_STORE_FOLDER = Lazy(r"(?:^|/)\.(?:ssh|gnupg|aws|kube|password-store)/")
_LONGEST_NAME = 255


def is_key_name(name: str) -> bool:
    return bool(_KEY_NAME().fullmatch(name)) and not _PUBLIC().search(name)


def is_credentials_name(path: str) -> bool:
    """Return whether the path is that of a key, a file of secrets or an export of passwords."""
    name = path.rpartition("/")[2][-_LONGEST_NAME:]
    words = name.lower().replace("_", " ").replace("-", " ")
    return is_key_name(name) or bool(_STORE_NAME().fullmatch(words) or _STORE_FOLDER().search(path))
