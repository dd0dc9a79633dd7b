"""Letting the person into the web console."""

from yantrik.contracts import grants as results
from yantrik.grants.call import Call
from yantrik.grants.consoles import LINK_SECONDS
from yantrik.surface.actions import Arguments, Grade, SecretText, action
from yantrik.surface.callers import OPEN_CONSOLE
from yantrik.surface.wire import Denied


class Link(Arguments):
    link: SecretText


@action(Grade.SENSITIVE)
def console_link(call: Call, args: Arguments) -> results.ConsoleLink:
    """Make a secret that opens one session of the web console, once."""
    return {"link": call.arbiter.consoles.new_link(), "seconds": LINK_SECONDS}


@action(Grade.SENSITIVE, OPEN_CONSOLE)
def open_console(call: Call, args: Link) -> results.Token:
    """Exchange a link, which is also this call's token, for a session's token."""
    if (token := call.arbiter.consoles.open(args.link)) is None:
        raise Denied("that link is used or has expired. For a new one run: yantrik console")
    call.record(None, "console opened")
    return {"token": token}


@action(Grade.STANDARD)
def close_console(call: Call, args: Arguments) -> results.ClosedConsoles:
    """End every session of the web console, and void the links that are not yet used."""
    if closed := call.arbiter.consoles.close_all():
        call.record(None, "console closed")
    return {"closed": closed}
