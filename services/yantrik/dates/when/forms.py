"""The forms that the pieces of a time take, in the spelling of `spelling.py`.

Each named group is a slot that the piece fills. "Every other Tuesday at 9" is two pieces, which
fill `every`, `weekdays` and `clock`. The slots `vague` and `unread` hold time words that name no
time, so that they are asked about and never passed over.
"""

import re
from functools import cache

from yantrik.dates.durations import DURATION
from yantrik.dates.future_days import ANY_WEEKDAY, NEAR_DAY
from yantrik.dates.vocabulary import DAY_PART, MONTH, UNIT, WEEKDAY, YEAR

AND = r"(?:,? and (?:again |then )?| ?[&+] ?|, ?)"
# Words that may follow a time, and that show it is not the start of a noun phrase.
BOUNDARY = (
    r"(?:$|[,.;:!?)]| -| (?:to|that|about|re|of|for|with|from|and|so|because|please|thanks|at|on|in"
    r"|by|if|when|after|before|i|i'm|we|is|it's|remind|ping|don'?t|can|could|set|then"
    r"|sharp|regarding|concerning|using|via|near|outside|as|but|reminder|alarm|pls|lol)\b)"
)
_ROUGHLY = r"(?:(?:about|around|approximately|roughly|exactly|like|say) |~)?"
_OR_SO = r"(?: ?-?ish| sharp| or so| exactly| on the dot)?"
_NOT_AN_HOUR = rf"(?! ?(?:{UNIT}s?|times)\b| (?:of )?{MONTH}\b(?! \d))"
_HOUR = rf"\d\d?(?:\.[0-5]\d)?{_NOT_AN_HOUR}"
_EXACT = (
    r"(?:\d\d?(?::\d\d){1,2}(?:[ap]m)?|\d\d?(?:\.\d\d)?[ap]m|\d\d? o'clock(?: ?[ap]m)?"
    r"|(?:12 )?(?:noon|midday|midnight))"
)
OFF_THE_HOUR = (
    r"(?:half(?: past)?|(?:a )?quarter (?:past|after|to|until|of|before)"
    r"|(?:5|10|20|25) (?:past|after|to)|\d\d? past|\d\d? min(?:ute)?s? (?:past|to))[ -]"
)
_ITS_PART = rf"(?: in the {DAY_PART}| at night)?"
_CLOCK = rf"(?:{OFF_THE_HOUR}(?:{_EXACT}|(?:1[0-2]|[1-9])\b{_NOT_AN_HOUR})|{_EXACT})"
ANY_CLOCK = rf"(?:{_CLOCK}|{_HOUR})"
_NEXT_CLOCK = rf"{AND}(?:at )?(?:{_CLOCK}|{_HOUR}(?={BOUNDARY}| every| daily))(?! (?:for|at) \d)"
_MORE_CLOCKS = rf"(?:{_ITS_PART}(?:{_NEXT_CLOCK}{_ITS_PART})+)?"
_PARTS = rf"{DAY_PART}s?(?:{AND}(?:every |in the |at )?{DAY_PART}s?)*"

_WORKDAY = r"(?:week|work|work |working |business )day"
_DAY_NAME = rf"{ANY_WEEKDAY}(?:s|(?<!day)\.(?= ))?"
DAY_RANGE = r"(?: ?- ?| to | through )"
_DAYS = rf"(?:{_DAY_NAME}(?:{DAY_RANGE}{_DAY_NAME})?|{_WORKDAY}s?|weekends?|weeknights?)"
_DAY_LIST = rf"{_DAYS}(?:(?:{AND}(?:on |every )?|/| ){_DAYS})*"
_NTH = r"\d\d?(?:st|nd|rd|th)"
_NTHS = rf"{_NTH}(?:{AND}(?:the )?(?:{_NTH}|last day)){{0,30}}"
_PLACE = r"(?:(?:2nd|next)[ -](?:to[ -])?last|penultimate|[1-5](?:st|nd|rd|th)|last|final)"
_PLACED = rf"{_PLACE}(?:{AND}{_PLACE}){{0,4}} (?:{ANY_WEEKDAY}|{_WORKDAY}|day)"
_DATE = (
    rf"(?:(?:the )?(?:{_NTH}|\d\d?)(?: of |[ -])?{MONTH}"
    rf"|{MONTH}\.? ?(?:the )?(?:{_NTH}|\d\d?(?! o'clock)))(?:,? {YEAR}| (?:this|next) year)?"
    rf"|{YEAR}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]{YEAR}|\d\d?/\d\d?(?:/\d\d)?"
)
_FIXED_FEAST = r"(?:(?:christmas|new year'?s) (?:day|eve)|(?<=on )(?:halloween|valentine'?s day))"
_DAY = rf"(?:{NEAR_DAY}|{_DATE}|(?:the )?{_NTH}|{_FIXED_FEAST})"
_PERIOD = r"(?:week|month|quarter|year)"
_INTERVAL = r"(?:other|\d{1,3}|2nd|3rd|\dth)"
_EVERY = r"(?:(?:repeat(?:ing)?|recurring|once) )?(?:on )?(?:every|each)(?: single)?"
_WHICH_MONTH = rf"(?:(?:the |this |next )?month|{MONTH}(?: {YEAR})?)"
_EDGE = r"(?:the )?(?:end|start|beginning)"
_LIMIT = (
    rf"(?:{_EDGE} of )?(?:(?:{_DAY_NAME},? (?!to))?{_DAY}|(?:this "
    rf"|next )?{_DAY_NAME}(?: next week)?"
    rf"|(?:the |this |next )?{_PERIOD}|(?:next )?{MONTH}(?: {YEAR})?|{YEAR})"
)
_ADVERB = (
    r"(?:(?:half[ -])?hour|dai|night|(?:bi-?)?week|fortnight|(?:bi-?)?month|quarter|year|annual)ly"
)
_BEFORE = r"(?:before|ahead of|prior to|earlier than)"
_TIME_NOUN = (
    rf"(?:{UNIT}s?|{WEEKDAY}s?|(?!may\b){MONTH}|{DAY_PART}s?|weekends?|weekdays?|spring|summer"
    r"|autumn|fall|winter|semester|term|holidays?)"
)
ROUTINE = (
    r"(?:(?:lunch|dinner|breakfast|supper|bed|tea)[ -]?time|lunch(?: break)?|dinner|breakfast"
    r"|supper|brunch|dawn|dusk|sunrise|sunset|sundown|daybreak|nightfall|twilight)"
)
_FEAST = (
    r"(?:christmas|xmas|easter|thanksgiving|halloween|new year'?s?|payday|the holidays?"
    r"|(?:my|his|her|our|their|\w+'s) (?:birthday|anniversary)|\w+'?s? day(?<!the day))"
)

_FORMS = (
    rf"(?:(?:at|on|by) )?(?P<stamp>{YEAR}-\d\d-\d\d(?:t\d\d[\d:.]*\d| \d\d:\d\d(?::\d\d)?(?=[z+]))"
    r"(?:z|[+-][\d:]*\d)?)",
    r"(?P<now>(?:right )?now|right away|immediately)",
    # Times of day
    rf"(?:(?:at|by|around|@) {_ROUGHLY}|@)(?P<clock>{ANY_CLOCK}{_MORE_CLOCKS}){_OR_SO}",
    rf"{_ROUGHLY}(?P<clock>{_CLOCK}{_MORE_CLOCKS}){_OR_SO}",
    rf"(?P<clock>{_HOUR})(?: ?-?ish|(?= in the {DAY_PART}| at night| tonight| this {DAY_PART}))",
    rf"(?P<number>{_HOUR})",
    rf"(?:in the |at (?=night))?(?P<part>{_PARTS})",
    rf"(?:on )?the (?P<part>{DAY_PART}) of",
    r"in the (?P<part>am|pm|a\.m\.|p\.m\.)",
    rf"(?:by )?(?:later )?(?:this (?={DAY_PART})|to(?=night))(?P<day>)(?P<part>{DAY_PART})",
    r"(?:at )?(?P<same>(?:the )?(?:same|current) time|this time|this same time)",
    rf"(?:between|from) (?P<window>{ANY_CLOCK}(?: and | to | until | ?- ?){ANY_CLOCK})",
    rf"(?P<window>{ANY_CLOCK}(?: until | ?- ?){ANY_CLOCK})",
    # Days
    rf"(?:by |in (?={NEAR_DAY})|on (?!{NEAR_DAY})|later (?=today))?(?P<day>{_DAY})",
    rf"(?:(?:on|by) )?(?:(?P<which>(?:this |the )?(?:up)?coming|this|next) )?"
    rf"(?P<weekdays>(?!weekend\b){_DAY_LIST})",
    rf"from (?P<weekdays>{_DAY_NAME}{DAY_RANGE}{_DAY_NAME})",
    r"(?:at|during|on) (?:the )?(?P<weekdays>week(?:end|day)s)",
    r"(?:(?:at|on|over|during) )?(?P<day>(?:this|next|the)(?: coming)? weekend)",
    rf"(?:(?:by|of) )?(?P<period>(?:this|next) {_PERIOD})",
    rf"(?:on )?(?P<weekdays>{WEEKDAY}) (?P<later>week|fortnight)",
    rf"(?:(?:on|by) )?(?:the )?(?P<placed>{_PLACED}) (?:of|in) (?P<month>{_WHICH_MONTH})",
    rf"(?:(?:at|by|on) )?(?P<placed>{_EDGE}) of (?P<month>{_WHICH_MONTH})",
    rf"(?:on )?(?:the )?(?P<monthdays>{_NTHS}) of (?P<month>(?:the|this|next) month)",
    rf"(?:in|during|throughout) (?P<month>{MONTH}(?: {YEAR})?)",
    # Amounts
    rf"(?:in|after|within) {_ROUGHLY}(?:another )?(?P<amount>{DURATION})"
    r"(?: from now|(?:'s?)? time| or so)?",
    rf"(?P<amount>{DURATION}) (?:from now|later)",
    rf"in {_ROUGHLY}(?P<minutes>\d{{1,3}})(?={BOUNDARY})",
    rf"(?:in )?(?P<offset>(?:an?|\d+) (?:week|fortnight)s?)(?= on {WEEKDAY}"
    rf"| {NEAR_DAY}| {WEEKDAY})",
    rf"(?:for (?:the next |the coming |another )?|\+)?(?P<length>{DURATION})",
    rf"for (?:the next|the coming) (?P<length>{UNIT})",
    rf"(?P<offset>{DURATION}(?:'s?)? warning(?: before)?)",
    rf"(?:in )?(?P<offset>(?:{DURATION}|the (?:day|week)) (?:{_BEFORE}|after|from))",
    rf"(?P<offset>(?:{DURATION}|the (?:day|week)) (?:before(?:hand| that| then| it)?|in advance"
    rf"|early|earlier|ahead|prior))(?=$|[,.;!?]| to | please)",
    # Repetition
    rf"{_EVERY} (?P<every>{DURATION}|(?:{_INTERVAL} )?{UNIT}s?|half[ -](?:an )?hour|quarter hour)",
    rf"(?:repeat(?:ing)? )?(?P<every>{_ADVERB})",
    rf"(?:once|1 time) (?:an?|per) (?P<every>{UNIT})",
    r"(?P<often>twice|thrice|\d+ ?(?:times|x)) (?:an? |per |every |each )?"
    rf"(?P<every>{UNIT}|{_ADVERB})",
    rf"{_EVERY} (?P<each>(?:{_INTERVAL} )?)(?P<weekdays>{_DAY_LIST})",
    rf"{_EVERY} (?P<each>(?:{_INTERVAL} )?)(?P<part>{_PARTS})",
    rf"{_EVERY} (?P<each>)(?P<day>{_DATE}|christmas (?:day|eve))",
    rf"{_EVERY} (?P<each>)(?P<monthdays>{_NTHS})(?: (?:day )?of the month)?",
    rf"{_EVERY} (?P<each>)(?P<placed>{_PLACED}|end) (?:of|in) (?P<month>{_WHICH_MONTH})",
    rf"{_EVERY} (?P<each>)(?P<placed>last (?:{ANY_WEEKDAY})|1st(?:{AND}{_PLACE})* {ANY_WEEKDAY})",
    rf"(?:(?:on|at|every) )?(?:the )?(?:(?P<placed>{_PLACED}|{_EDGE})|"
    rf"(?P<monthdays>{_NTHS})(?: day)?)"
    rf"(?: of| in)? (?:every|each) (?:(?P<every>(?:{_INTERVAL} )?months?)|"
    rf"(?P<each>)(?P<month>{MONTH}))",
    rf"on the (?P<placed>{_PLACED})",
    rf"(?:on )?the (?P<monthdays>{_NTH}{AND}(?:the )?(?:{_NTHS}|last day))",
    r"(?:(?:at|on) the (?:top of the )?hour|at (?P<past>half past|quarter past|\d\d? past|:\d\d))"
    r"(?: the hour)?(?P<aligned>)",
    rf"(?:until|through|up (?:to|until)|ending(?: on| in)?) (?P<until>{_LIMIT}|{ANY_CLOCK})",
    rf"(?P<until>(?:through(?:out)?) {_WHICH_MONTH}|for the rest of (?:the "
    rf"|this )?(?:{_PERIOD}|day))",
    r"(?:for )?(?P<count>\d+) (?:times|occurrences)(?: in (?:all|total))?",
    rf"(?:(?:start(?:ing|s)?|beginning)(?: on| from| in)?|from|as of) (?P<start>{_LIMIT}|now)"
    r"(?: on(?:wards?)?(?! \w))?",
    rf"(?:from|between) (?P<start>{_LIMIT}|now)(?: to | and | ?- ?)(?P<until>{_LIMIT})",
    rf"(?:start(?:ing|s)?|beginning) in (?P<start>{DURATION})",
    rf"(?:start(?:ing|s)?|beginning|from)(?: at| from)? (?P<clock>{_CLOCK}|(?<=at ){_HOUR}"
    rf"|{_HOUR}(?= tonight| this {DAY_PART}))",
    r"(?:except|excluding|but not|but|not|apart from|other than|skip(?:ping)?)(?: for)?"
    rf"(?: on| in| at)? (?:the )?(?P<excepted>{_DAY_LIST}|{_DAY}(?:{AND}{_DAY})*"
    rf"|{MONTH}(?:{AND}{MONTH})*)",
    r"(?P<once>(?:just|only) (?:once|this once|the once|this week"
    r"|the next ones?)|once only|1[ -]off)",
    r"(?P<endless>forever|indefinitely|from now on|until further notice)",
    # Time words that name no time
    rf"(?P<vague>(?:at|by|around|during|over|before|after) (?:my )?{ROUTINE}|\w+time(?<!sometime)"
    r"(?<=(?:nch|ner|bed|tea)time)|first thing|last thing|(?:(?:at|by) )?(?:the )?(?:end|close)"
    r" of (?:the )?(?:work ?)?(?:day|business|work|play)|(?:(?:at|by) )?(?:eod|cob)|overnight)",
    r"(?P<vague>later(?: on)?|soon|shortly|asap|some ?time|some ?day|eventually|at some point"
    r"|at a later (?:time|date)|in (?:a )?(?:little |short )?(?:a?while|bit|moment|few|jiffy))",
    rf"(?P<vague>(?<=\bme )with {ROUTINE})",
    rf"(?P<unread>(?:(?:in|on|during) )?(?:the )?{_PLACE} (?:week|weekend|half) (?:of|in) "
    rf"{_WHICH_MONTH}|(?:for )?the next \d+ (?:{DAY_PART}|{WEEKDAY}|weekend)s"
    rf"|(?:(?:on|every|each) )(?:school|term) ?(?:day|night)s?|school ?(?:day|night)s"
    rf"|through(?:out)? (?:the )?(?:night|day|spring|summer|autumn|fall|winter))",
    rf"(?P<unread>(?:in|for) \d+ {WEEKDAY}s|\d+ {WEEKDAY}s (?:from (?:now|today)|later))",
    rf"(?P<unread>(?:on )?(?:that|the same) {_TIME_NOUN}(?=$|[,.]| to | at )"
    rf"|on (?:the )?\d\d?(?:[.-]\d\d?\.?)?(?={BOUNDARY})|(?:on )?[mtwf]h?(?:/[mtwfs][uha]?)+|mwf)",
    rf"(?P<unread>(?:on|at|by|around|over) {_FEAST}|yesterday|{DURATION} ago|o'clock"
    rf"|(?:the )?{_TIME_NOUN} (?:after next|before last)|after next"
    rf"|mid-?{_TIME_NOUN}|midweek|eo[wm]"
    rf"|(?:(?:in|at|by|on) )?(?:the )?(?:(?:last|next|this|following|previous|every|each|other|most"
    rf"|some|all|early|late|mid|per|(?:end|start|beginning|middle|rest) of)(?: the)? )+{_TIME_NOUN}"
    rf"|in (?:the )?(?:spring|summer|autumn|fall|winter|new year|{YEAR})"
    rf"|(?:in|every) [\w.]+(?:(?:-| or | to )\d+)? {UNIT}s|(?:in|every) \d+ {_WORKDAY}s"
    rf"|(?:a few|several|many|multiple) times|regularly|periodically|repeatedly|occasionally"
    r"|every so often|every now and (?:then|again)|(?:semi|bi|tri)-?(?:annual|month|week)ly)",
)

# A piece stands alone: not in a path, an id or a file name, and not as a possessive.
START = re.compile(r"(?<![\w./#:@=$'-])[\w@+~]")


@cache
def compiled_forms() -> list[re.Pattern[str]]:
    """Compiling takes a while, so only a process that reads a reminder's time does it."""
    return [re.compile(rf"(?:{form})(?![\w/%°]|[.:-]\w|'s\b)", re.ASCII) for form in _FORMS]
