"""Credentials other than passwords, found by a label near a value of the right shape."""

import re
from collections.abc import Iterator

from yantrik.language.words import word_set
from yantrik.redaction.patterns import Finding, Lazy, mentions
from yantrik.redaction.remarks import describes
from yantrik.redaction.values import is_placeholder

_NEAR = 120  # characters from a label to its value
_BETWEEN = r"(?:[\s,;|/*•`\"'\[\]-]|\b\d{1,2}[.):](?!\d)|\band\b|\bor\b){1,16}+"

_RECOVERY = Lazy(
    r"(?:recovery|back-?up|scratch|rescue|2fa|mfa|two-factor|one-time|bitlocker|filevault"
    r"|emergency access)[ _-](?:verification )?(?:codes?|keys?)\b|(?P<app>app(?:-specific)? passw)"
    r"|wiederherstellungs(?:code|schlüssel)|c[óo]digos? de (?:recupera|respaldo)"
    r"|codes? de (?:secours|récupération)|резервные коды|коды? восстановления|恢复码|备用码"
)
_CODE = Lazy(
    r"(?<![\w./@#=-])(?:[A-Za-z0-9]{4,8}+(?:-[A-Za-z0-9]{3,8}+){1,11}+"
    r"|\d{4,5}+ \d{4,5}+(?: \d{4}\b)?"
    r"|(?:[A-Z0-9]{4,5}+ ){2,11}[A-Z0-9]{4,5}+|[A-Za-z0-9]{6,40}+)(?![\w/@=-]|\.\w)"
)
_APP_PASSWORD = Lazy(r"(?<=[:=s] )[a-z]{4}(?:[ -][a-z]{4}){3}(?![ -]?\w)")
_NO_CODE = Lazy(r"(?i)(?:19|20)\d\d[ -](?:19|20)\d\d$|[a-z]++-?\d{1,4}$|\d++-?[a-z]++$|1password")
_LEADS_TO_CODE = Lazy(
    r"\w*+(?: (?:for|of|from|to|on|für|de)(?: \S++){1,5}?| \([^()]*+\))?"
    r"(?: is| are| was)?(?:[\W_]|\b\d\d?[.)])*+"
)
_GAP = Lazy(_BETWEEN)

_TOTP = Lazy(r"\b(?:[th]?otp|2fa|mfa|two[ -](?:factor|step)|authenticator|authy|oathtool)(?![a-z])")
_BASE32 = Lazy(
    r"(?<![\w/-])(?:[A-Z2-7]{16,128}+=*+|[a-z2-7]{16,128}+"
    r"|[A-Z2-7]{4}(?:[ -][A-Z2-7]{4}){3,15}|[a-z2-7]{4}(?:[ -][a-z2-7]{4}){3,15})(?![\w/-])"
)
_OTP_URI = Lazy(r"otpauth(?:-migration)?://\S{0,300}?[?&;](?:secret|data)=([\w%+/=]{8,}+)")

_WALLET_CUES = (
    *("seed", "phrase", " words", "2 word", "4 word", "-word", "mnemonic", "wallet", "metamask"),
    *("ledger", "trezor", "electrum", "bip", "semilla", "фраза", "助记词"),
)
_WALLET = Lazy(
    r"\b(?P<phrase>(?:seed|recovery|backup|secret|wallet|mnemonic) (?:phrase|words)|mnemonic)"
    r"|\b(?:seed(?=:| is| for| -)|wallet|metamask|ledger|trezor|electrum|bip-?39"
    r"|(?:12|24|twelve)[ -]words?)\b"
    r"|frase semilla|phrase de récupération|сид-фраза|助记词"
)
_SEED_WORDS = Lazy(rf"(?<![\w'’-])[A-Za-z]{{3,8}}+(?:{_BETWEEN}(?:\d\d? )?[A-Za-z]{{3,8}}+\b)*+")
_BARE_WORDS = Lazy(r"(?m)(?:^|(?<=: ))[a-z]{3,8}+(?: [a-z]{3,8}+){11,23}+$")
_ONE_SEED_WORD = Lazy(r"[^:\n]{0,30}+: \d\d?[.)] ([a-z]{3,8})$")
# No wallet's word list has these, and a sentence of twelve words seldom does without them.
_SENTENCE_WORDS = word_set("""
    the and for with are was were from not but our your his her its has had which been their these
    those would should could than who how why does did get new may out words wallet backup
    recovery
""")

_CARD = Lazy(r"(?<![\w.-])[2-6]\d{3}(?:\d{9,15}+|(?:[ -]\d{4,6}+){2,3})(?![\w-])")
_CVV = Lazy(
    r"\b(?:(?P<sure>cv[vc]2?|ccv|cv2|card (?:security|verification) (?:code|value|number)"
    r"|prüfnummer|cryptogramme)|security (?:code|number)|sec code|csc|cid"
    r"|(?<=\d\d/\d\d )code|(?<=\d\d/\d\d, )code"
    r"|(?:on|from) the back)(?![a-z])(?<!cv2(?=\d))"
    r"(?:(?: (?:for|of|on)(?: [\w'’]{1,20}+){1,6}?)?"
    r"(?: is| are| was|[\"'*]{0,2} ?[:=#-]))?[ \"'*]{0,4}+(\d{3,4})\b(?![/-])"
)
_AFTER_CARD = Lazy(
    r"[\s,|;/-]{1,4}+(?:(?:exp\w{0,7}+\.?:? ?)?\d\d ?[/|-] ?\d\d(?:\d\d)?[\s,|;/-]{1,4}+(\d{3,4})\b"
    r"|[^\n]{0,40}?\b(\d{3,4}) on the back)"
)

_QUESTION_CUES = ("question", "answer", "memorable", "secret", "security q", "frage", "pregunta")
_QUESTION = Lazy(
    r"\b(?:(?:security|secret|recovery|challenge|memorable|verification)[ _]"
    r"(?:(?P<answer>answers?|word|place|information)|questions?|q(?:&a|s)?)\b"
    r"|sicherheitsfrage|pregunta (?:de seguridad|secreta)|question secrète)"
)
_ANSWER_WORD = r"(?:answer(?:ed)?|ans|a(?=:)|antwort|respuesta|réponse)"
_ANSWERED = Lazy(
    rf"[^\n]{{0,100}}?(?:\n[^\n]{{0,100}}?)??\b{_ANSWER_WORD}(?: is| was|:| [=—–-]|(?<=ed)):? "
)
_ASKED = Lazy(
    r"[^\n?]{0,100}+\?[\"”')]?:?(?: [=—–-]| ->| →| is)?\s|:[^\n]{0,100}?(?: [=—–-]| ->| →) "
)
_SAID = Lazy(r"[^\n:.]{0,80}?(?: is| was| are|:):? ")
_TOPIC = Lazy(
    r"[^\n,;:=]{0,40}?\b(?:pet|name|school|street|car|city|town|born|teacher|colou?r|food|friend"
    r"|job|birthplace|team)\b[^\n,;:=?]{0,30}?(?:\??\)?:| is| was| =|\?| [—–-]|,) "
)
_BEFORE_ANSWER = Lazy(rf"(?:[=—–-] )?(?:(?:the |my )?{_ANSWER_WORD}(?: is|:)? )?")
_ANSWER = Lazy(r"[\"“']([^\"”\n]{2,60}?)[\"”'](?!\w)|((?:St\. )?[^\W_][\w'’ -]{1,50}+)(?![?:/@])")


def find(text: str, lowered: str) -> Iterator[Finding]:
    """Find recovery codes, TOTP seeds, wallet phrases, cards and answers to security questions."""
    if mentions(lowered, ("code", "key", "app", "schlüssel", "digo", "код", "码")):
        yield from _recovery_codes(text, lowered)
    if mentions(lowered, ("otp", "2fa", "mfa", "two-", "two ", "authenticator", "authy", "oath")):
        yield from _totp_seeds(text, lowered)
    if mentions(lowered, _WALLET_CUES):
        yield from _wallet_phrases(text, lowered)
    if "cv" in lowered or "card " in lowered or sum(map(text.count, "0123456789")) >= 16:
        yield from _cards(text, lowered)
    if mentions(lowered, _QUESTION_CUES):
        yield from _security_answers(text, lowered)


def _recovery_codes(text: str, lowered: str) -> Iterator[Finding]:
    position = 0
    while label := _RECOVERY().search(lowered, position):
        position = label.end()
        if label["app"]:
            if found := _APP_PASSWORD().search(text, position, position + _NEAR):
                yield Finding(*found.span(), "password")
            continue
        near = _CODE().finditer(text, position, position + 3 * _NEAR)
        first = next((code for code in near if _is_code(code[0])), None)
        if first is None or first.start() > position + _NEAR:
            continue
        between = text[position : first.start()]
        if re.search(r"[.!?] ", between) and ":" not in between:
            continue  # in the next sentence
        codes = _listed_from(text, first.start())
        is_named = _LEADS_TO_CODE().fullmatch(lowered, position, first.start())
        is_distinctive = len(first[0]) >= 8 or not first[0].isdigit()
        if len(codes) > 1 or (codes and is_named and is_distinctive):
            yield from (Finding(*code.span(), "recovery-code") for code in codes)
            position = codes[-1].end()


def _is_code(word: str) -> bool:
    if _NO_CODE().match(word) and not re.fullmatch(r"(?i)[a-z]{4}-\d{4}|\d{4}-[a-z]{4}", word):
        return False
    groups = re.split("[ -]", word)
    if any(map(str.isdigit, word)):
        return len({*map(len, groups[:-1])}) <= 1 or len(groups) > 3
    is_even = len(groups) > 1 and len({*map(len, groups)}) == 1 and " " not in word
    return is_even and not is_placeholder(word) and (word.isupper() or _is_unpronounceable(word))


def _is_unpronounceable(letters: str) -> bool:
    return bool(re.search(r"(?i)[^aeiouy\W]{4}|q[^u]|[jvx][^aeiouy\W]", letters))


def _listed_from(text: str, position: int) -> list[re.Match[str]]:
    """Return the codes listed from this position on."""
    codes: list[re.Match[str]] = []
    while code := _CODE().match(text, position):
        is_alike = codes and len(code[0]) == len(codes[0][0]) and not code[0].isalpha()
        if not (is_alike or _is_code(code[0])):
            break
        codes.append(code)
        if not (gap := _GAP().match(text, code.end())):
            break
        position = gap.end()
    return codes


def _totp_seeds(text: str, lowered: str) -> Iterator[Finding]:
    for uri in _OTP_URI().finditer(lowered):
        yield Finding(*uri.span(1), "totp-seed")
    position = 0
    while label := _TOTP().search(lowered, position):
        position = label.end() + _NEAR // 2  # a label so near would find the same
        for seed in _BASE32().finditer(text, max(0, label.start() - _NEAR), position + 2 * _NEAR):
            is_no_word = re.search(r"(?i)\d.*[a-z]|[a-z].*\d|[qxzj].*[qxzj]", seed[0])
            if is_no_word and not is_placeholder(seed[0]):
                yield Finding(*seed.span(), "totp-seed")


def _wallet_phrases(text: str, lowered: str) -> Iterator[Finding]:
    if not (labels := list(_WALLET().finditer(lowered))):
        return
    # An import makes a note of each item of a list: "Seed phrase: 3. marble".
    named = [label for label in labels if label["phrase"] and label[0] != "mnemonic"]
    one = _ONE_SEED_WORD().match(text, named[-1].end()) if named else None
    if one:
        yield Finding(*one.span(1), "wallet-phrase")
    for run in _SEED_WORDS().finditer(text):
        if len(run[0]) >= 47 and not re.search(r"\w-\w", run[0]):
            for start, end in _phrases_in(text, run):
                if _WALLET().search(lowered, max(0, start - _NEAR), end + _NEAR):
                    yield Finding(start, end, "wallet-phrase")


def may_be_wallet_phrase(text: str) -> bool:
    """Whether a line looks like a wallet's phrase. With no label it is private, not redacted."""
    runs = (run for run in _BARE_WORDS().finditer(text) if len(run[0].split()) % 3 == 0)
    return any(run.span() in _phrases_in(text, run) for run in runs)


def _phrases_in(text: str, run: re.Match[str]) -> Iterator[tuple[int, int]]:
    """Yield the span of each run of twelve or more words that has no grammar word."""
    row: list[re.Match[str]] = []
    for word in [*re.compile("[A-Za-z]+").finditer(text, *run.span()), None]:
        spelled = word[0].lower() if word else "the"
        if word and spelled not in _SENTENCE_WORDS and not _WALLET().match(spelled):
            row.append(word)
            continue
        row = row[1:] if row and row[0][0].lower() == "phrase" else row
        inflected = sum(bool(re.search("[^su]s$|[^e]ed$|ing$", one[0])) for one in row)
        capitals = sum(not one[0].islower() for one in row)
        is_even = capitals <= 2 or capitals == len(row)
        if len(row) >= 12 and inflected <= 2 and is_even and len({o[0] for o in row}) > 1:
            yield row[0].start(), row[-1].end()
        row = []


def _cards(text: str, lowered: str) -> Iterator[Finding]:
    """Find CVVs and the card numbers beside them. A number alone is kept, like any account's."""
    for card in _CARD().finditer(text):
        after = _AFTER_CARD().match(lowered, card.end())
        near = _CVV().finditer(lowered, max(0, card.start() - _NEAR), card.end() + _NEAR)
        codes = [code.span(2) for code in near if not card.start() <= code.start(2) < card.end()]
        if codes := codes + ([after.span(after.lastindex or 0)] if after else []):
            yield from (Finding(*span, "card") for span in (card.span(), *codes))
    if mentions(lowered, ("cv", "ccv", "card ")):
        for code in _CVV().finditer(lowered):
            if code["sure"]:
                yield Finding(*code.span(2), "card")


def _security_answers(text: str, lowered: str) -> Iterator[Finding]:
    position = 0
    while label := _QUESTION().search(lowered, position):
        position = label.end()
        before = lowered[max(0, label.start() - 50) : position]
        is_answer = label["answer"] or mentions(before, ("answer", "name for ", "word for "))
        said = _SAID().match(lowered, position)
        # Several may follow: "first pet: Rex, first school: Oakfield".
        start = position + lowered.startswith(":", position)
        found = list(_topical_answers(text, lowered, said.end() if said else start))
        found = found or list(_topical_answers(text, lowered, start))
        links = [_ANSWERED().match(lowered, position), _ASKED().match(lowered, position)]
        for link in filter(None, [*links, said if is_answer else None]):
            found = found or list(filter(None, [_answer_at(text, link.end())]))
        yield from found
        position = found[-1].end if found else position


def _topical_answers(text: str, lowered: str, position: int) -> Iterator[Finding]:
    while topic := _TOPIC().match(lowered, position + lowered.startswith("\n", position)):
        named = _BEFORE_ANSWER().match(lowered, topic.end())
        if not (answer := _answer_at(text, (named or topic).end())):
            return
        yield answer
        position = answer.end + text.startswith((",", ";", '"'), answer.end)


def _answer_at(text: str, position: int) -> Finding | None:
    if not (answer := _ANSWER().match(text, position)) or is_placeholder(answer[0]):
        return None
    if answer[1]:
        return None if answer[1].endswith("?") else Finding(*answer.span(1), "security-answer")
    said = re.split(r" (?:and|but|for|so|because|if|-) ", answer[2])[0].rstrip(" -")
    parts = said.split()
    is_remark = any(describes(part, owned=True) for part in parts[: 1 if said.istitle() else 4])
    if len(parts) > 4 or (is_remark and not (said.istitle() and len(parts) > 1)):
        return None
    return Finding(position, position + len(said), "security-answer")
