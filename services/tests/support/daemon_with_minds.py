"""The real memory daemon, taking the token "NAME GRANT..." as a mind with those grants."""

from yantrik.memory.daemon import main
from yantrik.surface.callers import PERSON, Caller


def identify(uid, token):
    if token is None:
        return PERSON
    name, *grants = token.split()
    return Caller(name, grants=frozenset(grants))


raise SystemExit(main(lambda person_uid: identify))
