"""Reading a text as words and the shapes of its values.

"Gate: 44-71#, since 12/03/2026" gives ["gate", "<key>", "since", "<date>"]. A code's digits mean
nothing, so the model learns from its shape and from the words around it.
"""

import re

# Identity numbers whose format nothing else has.
_IDENTITY = re.compile(
    r"""(?<![\w./-])(?:
      (?!000|666|9)\d{3}-\d\d-\d{4}                             # US social security
    | [A-CEGHJ-PR-TW-Z]{2}\ ?\d\d(\ ?)\d\d\1\d\d\ ?[A-D]        # UK national insurance
    | [A-Z9]{5}\d[0156]\d[0-3]\d\d[A-Z9]{2}\d[A-Z]{2}           # UK driving licence
    | [A-Z]{3}[PCHFT][A-Z]\d{4}[A-Z]                            # Indian PAN
    | \d{3}\.\d{3}\.\d{3}-\d\d                                  # Brazilian CPF
    | [A-Z]{6}\d\d[A-EHLMPRST]\d\d[A-Z]\d{3}[A-Z]               # Italian codice fiscale
    | [A-Z]{4}\d{6}[HM][A-Z]{5}[A-Z\d]\d                        # Mexican CURP
    | 756\.\d{4}\.\d{4}\.\d\d                                   # Swiss AHV
    | 784-\d{4}-\d{7}-\d                                        # Emirates ID
    | \d{5}-\d{7}-\d                                            # Pakistani CNIC
    | \d\d[01]\d[0-3]\d-[1-4]\d{6}                              # Korean resident number
    | P<[A-Z]{3}[A-Z<]{30,}                                     # a passport's machine-read line
    )(?![\w/-])""",
    re.VERBOSE | re.IGNORECASE,
)

_NUMBER_WORD = (
    r"zero|oh|nought|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|double|triple|cero|uno|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|un|deux|trois|quatre"
    r"|cinq|sept|huit|neuf|null|eins|zwei|drei|vier|funf|sechs|sieben|acht|neun"
)
_UNIT = r"[kmgt]i?b|[kmc]?m|[km]?g|ml|[mn]?s|min|[hdkxpcfvw]|[kmg]?hz|px|am|pm|st|nd|rd|th|bit"
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Chinese characters
_LETTER = rf"(?:[^\W\d_{_UNSPACED}]|[\u0900-\u0963])"
_END = r"(?![a-z\d])"
# The first that matches names the token.
_SHAPES = {
    "redacted": r"\[redacted[^\]\n]{0,80}\]",
    "link": r"https?://\S+|(?<![\w.+-])[\w.+-]{1,64}@[a-z][\w-]*\.[\w.]+",
    "date": r"(?:(?:19|20)\d\d[-/][01]\d[-/][0-3]\d(?:t[\d:.]+z?)?"
    rf"|[0-3]?\d[-/.][0-3]?\d[-/.](?:19|20)\d\d){_END}",
    "time": rf"[0-2]?\d:[0-5]\d(?::\d\d)?(?:[ap]m)?{_END}",
    "version": rf"v\d+(?:\.\d+)+|\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?::\d+)?{_END}"
    rf"|\d{{1,2}}(?:\.\d{{1,2}}){{1,2}}(?![.-]?\d)|0\.\d{{3}}(?![.-]?\d)|cve-\d{{4}}-\d+",
    "amount": rf"[$€£¥₹]\d[\d,.]*|\d{{1,3}}(?:,\d{{3}})+{_END}|\d{{1,6}}(?:%|°|(?:{_UNIT}){_END})",
    "phone": r"\+\d[\d ()-]{7,18}\d|\(\d{3}\) ?\d{3}[ -]\d{4}",
    "key": r"[*#]?\d[\d -]{1,12}[*#](?!\*)|\*\d{3,8}(?![\d*])",
    "digits": rf"\d+(?:(?:[ ./-]|, | - )\d+){{0,11}}{_END}",
    "spelled": rf"(?:(?:{_NUMBER_WORD})\b[ ,-]{{0,2}}){{3,}}",
    "dashed": r"(?=(?:[a-z-]{0,4}\d){4})[a-z\d]{1,6}(?:-[a-z\d]{2,7}){2,4}(?![\w-])",
    "mixed": r"(?=[a-z]{0,20}[!@#$%&*]?\d)[a-z\d]+(?:[!@#$%&*]+[a-z\d]*)*",
    "word": rf"{_LETTER}+|[{_UNSPACED}]{{1,6}}",
    "sign": r"[`=(/_#?]|--",
}
_TOKEN = re.compile("|".join(f"(?P<{name}>{shape})" for name, shape in _SHAPES.items()))
_CAMEL_CASE = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z]{2})")
_VALUES = ("<key", "<dashed", "<spelled", "<digits", "<groups", "<year", "<serial", "<mixed")


def has_identity_number(text: str) -> bool:
    return bool(_IDENTITY.search(text))


def is_value(token: str) -> bool:
    """Whether the token could be a code or an identity number."""
    return token.startswith(_VALUES)


def read(text: str) -> list[str]:
    return list(map(_token, _TOKEN.finditer(_CAMEL_CASE.sub(" ", text).casefold())))


def _token(match: re.Match[str]) -> str:
    match match.lastgroup:
        case "word" | "sign":
            return match[0]
        case "digits":
            return _digits(match[0])
        case "mixed":
            return _mixed(match[0])
    return f"<{match.lastgroup}>"


def _digits(written: str) -> str:
    count = sum(map(str.isdigit, written))
    if count < 3:
        return "<small>"
    if re.fullmatch(r"19[3-9]\d|20[0-3]\d", written):
        return "<year>"
    dialled = "-0" if count in (10, 11) and written[0] == "0" else ""  # like a phone number
    return f"<{'digits' if written.isdigit() else 'groups'}{min(count, 12)}{dialled}>"


def _mixed(written: str) -> str:
    digits = sum(map(str.isdigit, written))
    if len(written) + digits <= 5:  # a name such as k8s, mp3 or h1b
        return written
    if len(written) > 24 or re.fullmatch(
        r"0x\w+|[\da-f]{12,}|(?=(?:\d*[a-f]+\d){2})[\da-f]{7,}", written
    ):
        return "<hash>"
    if digits * 2 >= len(written):
        return "<serial-long>" if digits > 5 else "<serial>"
    if not written.isalnum():
        return "<mixed-signs>"
    return "<mixed>" if written[-1].isdigit() else "<mixed-inside>"
