"""Bank accounts and payment cards, known by their check digits."""

import re

_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?:[A-Z\d]{11,30}|(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?)\b")
_CARD = re.compile(
    r"(?<![\w.-])(?:(?:2[2-7]|[3-6]\d)\d\d([ -]?)\d{4}\1\d{4}\1\d{4}"
    r"|3[47]\d\d([ -]?)\d{6}\2\d{5})(?![\w-])"
)


def has_account(text: str) -> bool:
    return without_accounts(text) != text


def without_accounts(text: str) -> str:
    text = _IBAN.sub(lambda match: "" if _is_iban(match[0]) else match[0], text)
    return _CARD.sub(lambda match: "" if _is_card(match[0]) else match[0], text)


def _is_iban(written: str) -> bool:
    groups = written.split()
    # The last group may be the next word, such as BIC or EUR.
    for code in ("".join(groups), "".join(groups[:-1])):
        digits = "".join(str(int(character, 36)) for character in code[4:] + code[:4])
        if len(code) >= 15 and int(digits) % 97 == 1:
            return True
    return False


def _is_card(written: str) -> bool:
    """Luhn's check."""
    digits = [int(character) for character in reversed(written) if character.isdigit()]
    doubled = (sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return (sum(digits[::2]) + sum(doubled)) % 10 == 0
