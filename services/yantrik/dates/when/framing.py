"""The words that ask for a reminder, such as "could you please set a reminder for me to"."""

import re
from dataclasses import dataclass

_POLITE = (
    r"(?:(?:hey|hi|hello|ok|okay|oh|so|also|and|yantrik|please|pls|plz|kindly|just"
    r"|um+|uh+|do|(?:i )?could (?:use|do with)|need|any chance of|be a dear and"
    r"|now(?! to)|go ahead and"
    r"|(?:can|could|would|will|may) (?:you|u|i|we)|(?:would|do) you mind|is it possible to"
    r"|if you (?:could|can|would)"
    r"|(?:i|you|we)(?:'d| would|'ll| will)? (?:really )?(?:need|want|like|love|have)"
    r"(?: for)?(?: you)?(?: to)?"
    r"|id like(?: you)?(?: to)?|help me(?: to)?|let'?s|be able to|how about|you (?:should|must)"
    r"|(?:do not|don'?t) forget to|remember to|(?:be|make) sure (?:to|you))[,!]? )"
)
_KIND = (
    r"(?:(?:an?|another|the|my|1|new|quick|little|gentle|recurring|repeating"
    r"|calendar|phone) )"
)
# A time may stand inside the frame: "set a daily reminder".
_PACE = r"(?P<pace>(?:\w+ly|\w+day|tomorrow|morning|\d\S*(?: min\w*| hour| o'clock)?) )?"
_REMINDER = r"rem[ia]{1,2}nd[eo]r"
_NUDGE = r"(?:nudge|ping|prompt|prod|poke|shout|heads[ -]up)"
_SIGNAL = r"(?:alarm|alert|notification|timer|countdown)"
_NOUN = (
    r"(?:(?:set|make|create|add|put|schedule|give|get|have|send|leave|open|start|place|setup|do"
    rf"|sound|ring|gimme)(?: up| in| me| us| myself)* {_KIND}{{0,4}}{_PACE}"
    rf"(?:{_REMINDER}|{_SIGNAL}|(?<= a ){_NUDGE})s?"
    # Any verb will do before "a reminder", but not in "buy an alarm" or "cancel the reminder".
    rf"|(?P<bare>(?:[a-z]+ (?:(?:up|me|us) (?=an? (?!alarm|timer))"
    rf"|(?=an? (?:\w+ )?(?:{_REMINDER}|alert))))?{_KIND}{{0,4}}"
    rf"{_PACE.replace('<pace>', '<bare_pace>')}(?:{_REMINDER}|{_NUDGE}(?= (?:to|about|re|for)\b)"
    rf"|(?<=a ){_NUDGE}|{_SIGNAL}(?=$|[,:]| (?:for|at|on|in|please|set|\d)))))"
    r"(?: (?:set(?: up)?|made|please|(?:to )?go off|(?:on|in)(?= for)|for (?:me|myself|us)"
    r"|(?:on|in|to) (?:the|my) (?:calendar|phone)))*"
)
_REMIND = r"(?:re?m[ia]{0,2}n[ie]?d|remid|remin|reminder)(?:ing)?"
_VERB = (
    rf"(?:(?:{_REMIND}|ping|nudge|alert|notify|buzz|poke|prompt|nag|bug|warn) ?(?:me|us|myself)"
    r"|(?:need|want) remind(?:ing|ed)|jog my memory|(?:keep|start) reminding me"
    r"|(?:be|get) (?:reminded|notified|alerted|pinged)|(?:do not|don'?t) let (?:me|us) forget"
    r"|(?:help|make) me remember|give me(?: a)?(?= [\w' ]{1,20} warning))"
)
# These ask for a reminder only at the start, or after a time: "call Bo and tell me the news".
_OPENING = (
    r"(?:(?:do not|don'?t|(?:i )?must ?n[o']?t|i can'?t) forget|(?:(?:i )?(?:must|gotta"
    r"|need to|have to) )?remember"
    r"|tell me|let me know|make sure (?:that )?i(?: remember| (?:do not"
    r"|don'?t) forget)?|note to self"
    r"|remind|me(?!-))"
)
_FRAME = re.compile(
    rf"\b{_POLITE}{{0,6}}(?:(?P<noun>{_NOUN})|{_VERB}|(?P<opening>{_OPENING}))\b(?: please| again)?"
)
# Any verb asks where "me", a time and a link follow it: "pester me at 5 to ...".
_ANY_VERB = re.compile(
    rf"\b{_POLITE}{{0,6}}(?!wake|get)[a-z]+ (?:(?:it |back |on |in )?(?:at|to|with) )?me(?: up)?\b"
)
_ONTO_A_LIST = re.compile(
    rf"({_POLITE}{{0,6}}(?:add|put))(?! {_KIND}*{_REMINDER}) .+? "
    r"((?:on|to|in) (?:my|the) (?:calendar|reminders?(?: list)?|list of reminders))\b"
)
_LINK = re.compile(
    r"^(?:[-,:;.!?] ?| |(?:please|to remember(?= to)|pls|um+|uh+|so(?: that)? i (?:remember"
    r"|don'?t forget)|saying|called|that says)\b)*"
    r"(?:(?:to(?: u[hm]+)?|a?bout|abt|of|for|re|regarding|that(?! (?:is|was)\b)|is(?= \w))\b:? ?)?"
    r"(?:(?:that )?i (?:need|have|want|ought|am supposed|got) to |i (?:must|should|gotta) "
    r"|i (?:have|'ve got) (?=an? ))?",
    re.IGNORECASE,
)
_ENDING = re.compile(
    r"(?:[-,:;.!? ]|\b(?:please|pls|thanks|thank you|thx|lol|ok|okay|(?:will|would|can|could) you"
    r"|i would appreciate it)\b)*+$",
    re.IGNORECASE,
)
_DANGLING = re.compile(
    r"(?:,| so| and| but)?\s*\0(?: (?:to do |to |of |about )?(?:it|that|this|so))?[ .!?\0]*$"
)
CUT, ASKS = "\0", "\1"  # these stand where words were taken out
NO_TASK = re.compile(
    r"(?i)(?:(?:to )?(?:do|get) )?(?:something|it|this|that(?: thing)?)?(?: done)?"
)


@dataclass(frozen=True)
class Frame:
    start: int
    end: int
    is_noun: bool  # "set a reminder", after which "for" may give the time


def find_frames(text: str, is_time: list[bool]) -> list[Frame]:
    """Return the words that ask. Later ones are the task's: "remind me to set an alarm"."""
    if listed := _ONTO_A_LIST.match(text):
        return [Frame(*listed.span(1), is_noun=False), Frame(*listed.span(2), is_noun=True)]
    frames: list[Frame] = []
    for match in _FRAME.finditer(text):
        since = frames[-1].end if frames else 0
        between = _untimed(text, is_time, since, match.start())
        is_next = re.fullmatch(r"\W*(?:(?:for|to|that|which|will|that'll|and|please)\W+)*", between)
        if _closes(text, match, is_time):
            frames += _around_pace(match, match.start(), is_time)
            break
        if frames and not (
            is_next and not match["noun"] and (frames[-1].is_noun or "to" not in between)
        ):
            break
        if is_next or not (match["opening"] or match["bare"]):
            start = since if frames and not any(is_time[since : match.start()]) else match.start()
            frames += _around_pace(match, start, is_time)
    return frames or _with_any_verb(text, is_time)


def _around_pace(match: re.Match[str], start: int, is_time: list[bool]) -> list[Frame]:
    pace = "pace" if match["pace"] else "bare_pace"
    if not (match[pace] and is_time[match.start(pace)]):
        return [Frame(start, match.end(), bool(match["noun"]))]
    spans = ((start, match.start(pace) - 1), (match.end(pace), match.end()))
    return [Frame(*span, is_noun=True) for span in spans if span[0] < span[1]]


def _closes(text: str, match: re.Match[str], is_time: list[bool]) -> bool:
    """Whether the words ask in a last clause of their own: "ring Bo at 4, reminder please"."""
    is_apart = text.endswith((", ", " - ", ". "), 0, match.start())
    return is_apart and not re.search(r"\w", _untimed(text, is_time, match.end(), len(text)))


def _with_any_verb(text: str, is_time: list[bool]) -> list[Frame]:
    match = _ANY_VERB.search(text)
    if not match or re.search(r"\w", _untimed(text, is_time, 0, match.start())):
        return []
    rest = _untimed(text, is_time, match.end(), len(text))
    # "Drive me to the airport" is a task.
    is_linked = re.match(r" +(?:about|that|re) |  +to ", rest)
    return [Frame(*match.span(), is_noun=False)] if is_linked else []


def _untimed(text: str, is_time: list[bool], start: int, end: int) -> str:
    return "".join(text[at] for at in range(start, end) if not is_time[at])


def task_of(marked: str) -> str:
    """Return the task in a request whose frames are replaced by ASKS, and its times by CUT."""
    context, _, rest = marked.partition(ASKS)
    rest = _without_marks(CUT + rest.replace(ASKS, CUT))
    has_task = re.match(
        rf"[^{ASKS}]*{ASKS}[^a-z]*(?:to|about|that|of) ", marked
    ) and not NO_TASK.fullmatch(rest)
    if has_task and (context := _without_marks(re.sub(r"\b(?:so|and|but) $", "", context))):
        # "The steaks are on, remind me to turn them" needs its first half.
        return f"{context}: {rest}" if re.search(r"\b(?:it|them|him|her|one)\b", rest) else rest
    return _without_marks(marked.replace(ASKS, CUT))


def _without_marks(marked: str) -> str:
    marked = re.sub(
        rf"[ ,(]*{CUT}(?:[ ,;(]*(?:(?:and|then|but|for|to|of|at|on|-) )*{CUT})*\)?",
        f" {CUT}",
        marked,
    )
    if marked.strip(f" {CUT}") and not marked.lstrip().startswith(CUT):
        marked = _DANGLING.sub(CUT, marked)
    marked = re.sub(
        rf"(?i)\bthat {CUT} (?:is|will be) ", f"{CUT} ", marked
    )  # "that tomorrow is bin day"
    if not re.search(
        r"(?i)\b(?:wh\w+|how)\b", marked
    ):  # "my flight is at 6", but "see where Bo is"
        marked = re.sub(rf"(?i) (?:is|are) ?{CUT}[ ,.{CUT}]*$", "", marked)
    text = " ".join(re.sub(rf" {CUT}(?=[,.!?])|{CUT}", "", marked).split())
    text = _LINK.sub("", text, count=1)
    if ending := _ENDING.search(text, max(0, len(text) - 60)):
        text = text[: ending.start()]
    quoted = re.fullmatch(r"[\"“']([^\"“”]*)[\"”']", text)
    return quoted[1] if quoted else text
