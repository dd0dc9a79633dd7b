"""Where pulses come from. A source returns all that it has to tell, or raises."""

from yantrik.errors import YantrikError


class AbsentError(YantrikError):
    """This machine has no such thing, which is no fault."""
