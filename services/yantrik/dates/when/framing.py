"""The words that ask for a reminder, such as "could you please set a reminder for me to"."""

import re
from dataclasses import dataclass

_POLITE = (
    r"(?:(?:hey|hi|hello|ok|okay|oh|so|also|and|yantrik|please|pls|plz|kindly|just"
    r"|now(?! to)|go ahead and"
    r"|(?:can|could|would|will|may) (?:you|u|i|we)|(?:would|do) you mind|is it possible to"
    r"|if you (?:could|can|would)"
    r"|(?:i|you|we)(?:'d| would|'ll| will)? (?:really )?(?:need|want|like|love|have)"
    r"(?: for)?(?: you)?(?: to)?"
    r"|id like(?: you)?(?: to)?|help me(?: to)?|let'?s|be able to|how about|you (?:should|must)"
    r"|(?:do not|don'?t) forget to|remember to|(?:be|make) sure (?:to|you))[,!]? )"
)
_KIND = r"(?:(?:an?|another|the|my|1|new|quick|little|recurring|repeating|(?:calendar|phone)) )"
# A time may stand inside the frame: "set a daily reminder".
_PACE = r"(?P<pace>(?:\w+ly|\w+day|tomorrow|morning|\d\S*(?: min\w*| hour| o'clock)?) )?"
_REMINDER = r"rem[ia]{1,2}nd[eo]r"
_NOUN = (
    r"(?:(?:set|make|create|add|put|schedule|give|get|have|send|leave|open|start|place|setup|do)"
    rf"(?: up| in| me| myself)* {_KIND}{{0,4}}{_PACE}(?:{_REMINDER}|alarm|alert"
    r"|notification|timer)s?"
    rf"|{_KIND}{{0,4}}(?P<bare>{_REMINDER}))(?: (?:set(?: up)?|made|please|to go off"
    r"|for (?:me|myself|us)"
    r"|(?:on|in|to) (?:the|my) (?:calendar|phone)))*"
)
_REMIND = r"(?:re?m[ia]{0,2}n[ie]?d|remid|remin|reminder)(?:ing)?"
_VERB = (
    rf"(?:(?:{_REMIND}|ping|nudge|alert|notify|buzz|poke|prompt|nag|bug|warn) (?:me|us|myself)"
    r"|(?:be|get) (?:reminded|notified|alerted|pinged)|(?:do not|don'?t) let (?:me|us) forget"
    r"|give me a (?:nudge|ping|shout|heads[ -]up)|help me remember)"
)
# These ask for a reminder only at the start, or after a time: "call Bo and tell me the news".
_OPENING = (
    r"(?:(?:do not|don'?t|(?:i )?must ?n[o']?t|i can'?t) forget|(?:i (?:must"
    r"|need to|have to) )?remember"
    r"|tell me|let me know|make sure (?:that )?i(?: remember| (?:do not"
    r"|don'?t) forget)?|note to self"
    r"|remind|me(?!-))"
)
_FRAME = re.compile(
    rf"\b{_POLITE}{{0,6}}(?:(?P<noun>{_NOUN})|{_VERB}|(?P<opening>{_OPENING}))\b(?: please| again)?"
)
_ONTO_A_LIST = re.compile(
    rf"({_POLITE}{{0,6}}(?:add|put))(?! {_KIND}*{_REMINDER}) .+? "
    r"((?:on|to|in) (?:my|the) (?:calendar|reminders?(?: list)?|list of reminders))\b"
)
_LINK = re.compile(
    r"^(?:[-,:;.!?] ?| |(?:please|to remember(?= to)|so(?: that)? i (?:remember"
    r"|don'?t forget)|saying|called|that says)\b)*"
    r"(?:(?:to|about|of|for|re|regarding|that(?! (?:is|was)\b)|is(?= \w))\b:? ?)?"
    r"(?:(?:that )?i (?:need|have|want|ought|am supposed|got) to |i (?:must|should) )?",
    re.IGNORECASE,
)
_ENDING = re.compile(
    r"(?:[-,:;.!? ]|\b(?:please|pls|thanks|thank you|thx|ok|okay|(?:will|would|can|could) you"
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
        between = "".join(text[at] for at in range(since, match.start()) if not is_time[at])
        is_next = re.fullmatch(r"\W*(?:(?:for|to|that|which|will|that'll|and|please)\W+)*", between)
        if frames and not (
            is_next and not match["noun"] and (frames[-1].is_noun or "to" not in between)
        ):
            break
        if is_next or not (match["opening"] or match["bare"]):
            start, end = match.span()
            start = since if frames and not any(is_time[since:start]) else start
            if match["pace"] and is_time[match.start("pace")]:
                frames.append(Frame(start, match.start("pace") - 1, is_noun=True))
                start = match.end("pace")
            frames.append(Frame(start, end, bool(match["noun"])))
    return frames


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
        marked = _DANGLING.sub("", marked)
    marked = re.sub(
        rf"(?i)\bthat {CUT} (?:is|will be) ", f"{CUT} ", marked
    )  # "that tomorrow is bin day"
    text = " ".join(re.sub(rf" {CUT}(?=[,.!?])|{CUT}", "", marked).split())
    text = _LINK.sub("", text, count=1)
    if ending := _ENDING.search(text, max(0, len(text) - 60)):
        text = text[: ending.start()]
    quoted = re.fullmatch(r"[\"“']([^\"“”]*)[\"”']", text)
    return quoted[1] if quoted else text
