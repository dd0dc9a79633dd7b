"""When a commitment is, in words."""

from datetime import date, datetime

from yantrik.brain.core.phrases import counted, duration

_MONTH, _DAY = len("2027-03"), len("2027-03-12")


def is_dated(metric: str) -> bool:
    """A commitment's metric is its month, day or minute, unless an earlier release saved it."""
    return metric[:4].isdigit()


def when(on: str, now: datetime) -> str:
    """Return a sentence such as "It is in 3 weeks, on Monday 18 January"."""
    if len(on) == _MONTH:
        first = date.fromisoformat(f"{on}-01")
        return f"It {'was' if on < f'{now:%Y-%m}' else 'is'} in {first:%B %Y}."
    moment = datetime.fromisoformat(on)
    days, left = (moment.date() - now.date()).days, moment - now.replace(tzinfo=None)
    day, clock = f"{moment:%A} {moment.day} {moment:%B}", f" at {moment:%H:%M}" * (len(on) > _DAY)
    if days < 0 or (clock and left.total_seconds() < 0):
        return f"It was on {day}{clock}."
    if days == 0:
        return (
            f"It is in about {duration(left.total_seconds())},{clock}." if clock else "It is today."
        )
    if days == 1:
        return f"It is tomorrow, {day}{clock}."
    unit, size = ("month", 30) if days >= 56 else ("week", 7) if days >= 14 else ("day", 1)
    return f"It is in {counted(round(days / size), unit)}, on {day}{clock}."
