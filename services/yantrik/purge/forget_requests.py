"""Reading a request to forget, such as "Please erase all memories about Marco"."""

import re

_ASKING = (
    r"(?:(?:hey|hi|ok|okay|yantrik|please|kindly|now|just|also|and|actually|go ahead and"
    r"|(?:can|could|would|will) you|you (?:can|should|must|may|need to|have to)"
    r"|i(?:['’]d| would)? (?:want|need|like) you to|completely|permanently)\b[ ,]*)*"
)
_FORGET = r"forget|unlearn|stop remembering|i do(?: not|n['’]?t) want you to (?:remember|know)"
_REMOVE = r"erase|delete|remove|wipe(?: out)?|purge|drop|clear(?: out)?|discard|scrub|get rid of"
_REQUEST = re.compile(
    rf"(?is){_ASKING}(?:(?P<forget>{_FORGET})|{_REMOVE})[:,]?\s+(?P<rest>.*\w)\W*"
)
_WISH = re.compile(
    r"(?is)i(?:['’]d| would)? (?:want|need|like) (?P<rest>.*\w) (?:to be )?"
    r"(?:forgotten|erased|deleted|removed|wiped|gone)\W*"
)

# The words that say how much is to go, and from where, rather than what.
_OF_MEMORY = (
    r"everything|anything|whatever|memory|memories|knowledge|know|knew|remember|remembered|told"
    r"|said|mentioned|learned|learnt|heard|stored|saved|facts?|information|info|details?"
    r"|mentions?|traces?"
)
_OTHER_FRAME = (
    r"all|any|every|what|that|which|the|of|my|your|our|you|i|we|me|have|has|had|got|ever|is|are"
    r"|there|about|things?|stuff|data|notes?|records?|references?|single|last"
    r"|discussed|talked|shared|wrote|kept|hold|to|do|you['’]ve|i['’]ve|we['’]ve"
)
_ABOUT = r"about|on|of|regarding|concerning|involving|mentioning|(?:related|relating|connected) to"
_FRAME = re.compile(
    rf"(?i)(?P<frame>(?:(?:{_OF_MEMORY}|{_OTHER_FRAME}) ){{0,12}})"
    rf"(?P<link>{_ABOUT}|to do with|(?<=reference )to|(?<=references )to|that mentions?"
    r"|(?:(?<=\bi )|(?<=\bwe )|(?<=\bever ))(?:mentioned|discussed)) (?=\S)"
)
_TAIL = re.compile(
    r"(?i)(?:[ ,]+(?:from (?:your |my |the )?memory|please|thanks|thank you"
    r"|for good|for me|forever|completely|permanently|entirely|right now|now"
    r"|and (?:everything|all) (?:about|to do with) (?:him|her|it|them)))[.!?]*$"
)
_FROM_MEMORY = re.compile(r"(?i)\bfrom (?:your|my) memory\b|\bfrom memory$")
_SPEAKS_OF_MEMORY = re.compile(rf"(?i)\b(?:{_OF_MEMORY})\b")
_SAYS_MORE = re.compile(
    r"(?i)[,;:.!?—-]\s|\b(?:when|whenever|if|after|before|unless|once|every|each|instead)\b"
)
_MAX_CHARACTERS = 600


def topic_in(message: str) -> str | None:
    """Return the topic that the message asks to forget, or None if it is no such request."""
    text = " ".join(message.split())
    if len(text) > _MAX_CHARACTERS or not (
        asked := _REQUEST.fullmatch(text) or _WISH.fullmatch(text)
    ):
        return None
    rest, framed = asked["rest"], _FRAME.match(asked["rest"])
    # "Delete the build folder" is another sort of request.
    of_memory = framed and _SPEAKS_OF_MEMORY.search(framed["frame"])
    from_memory = _FROM_MEMORY.search(rest)
    return subject(rest) if asked.groupdict().get("forget") or of_memory or from_memory else None


def is_only_a_request(text: str) -> bool:
    """Whether the text asks to forget something and says nothing else.

    "Forget it, we use pnpm now" and "Delete all details of a client when they leave" say more.
    """
    topic = topic_in(text)
    return topic is not None and not _SAYS_MORE.search(topic)


def subject(topic: str) -> str:
    """Strip the words around a topic: "everything you know about Chen Wei" gives "Chen Wei"."""
    if asked := _REQUEST.fullmatch(topic):
        rest = asked["rest"]
        if asked["forget"] or _FRAME.match(rest) or _FROM_MEMORY.search(rest):
            topic = rest
    framed = _FRAME.match(topic)
    # "On call rota" and "records of sales" are topics as they stand.
    if framed and (framed["link"].lower() not in ("on", "of") or _is_a_frame(framed["frame"])):
        topic = topic[framed.end() :]
    while tail := _TAIL.search(topic):
        topic = topic[: tail.start()]
    return topic


def _is_a_frame(words: str) -> bool:
    return bool(_SPEAKS_OF_MEMORY.search(words) or re.search(r"(?i)\b(?:all|any|every)\b", words))
