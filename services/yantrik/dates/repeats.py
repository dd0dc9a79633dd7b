"""Words that make a time repeat: every Friday, on Mondays, daily."""

import re

from yantrik.dates.clocks import CLOCK
from yantrik.dates.durations import DURATION
from yantrik.dates.future_days import ANY_WEEKDAY
from yantrik.dates.vocabulary import DAY_PART, MONTH, UNIT, WEEKDAY

_NAMED = rf"(?:{DAY_PART}|weekday|weeknight|workday|weekend)"
_WHICH = r"(?:other|single|second|third|first|last|working|business|work|half)"

REPEAT = re.compile(
    rf"\b(?:(?:every|each) (?:{_WHICH} )?"
    rf"(?:{DURATION}|{CLOCK}|\d\d?(?:st|nd|rd|th)|(?:{UNIT}|{ANY_WEEKDAY}|{MONTH}|{_NAMED})s?)"
    rf"|{WEEKDAY}s|(?:on|at|in the) {_NAMED}s|(?:once|twice|times) (?:an?|per) {UNIT}"
    # Before a noun these describe it: "send the weekly report".
    rf"|(?:(?:hour|dai|night|(?:bi)?week|fortnight|month|quarter|year)ly|annually|everyday|{_NAMED}s)"
    r"(?=$|[,.!]| (?:at|on|in|to|from|until|starting|that|about|\d[\w:]*)\b))(?![\w'])"
)
