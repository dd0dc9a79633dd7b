"""Finding the fixes for an error: by its fingerprint, or else by its words."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Literal, NamedTuple

from yantrik.contracts.memory.records import ShownFix
from yantrik.hooks.gist import names_nothing, place_in
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import Scope
from yantrik.memory.model.records import Fix
from yantrik.memory.text.commands import job
from yantrik.memory.text.fingerprints import fingerprint, names_the_same_files, of_line
from yantrik.memory.text.terms import terms

_SHARE = 0.6
_HASH = re.compile(r", to sha256 [0-9a-f]{8}\)$", re.MULTILINE)
_NAME = re.compile(r"(?<!\w)'([^'#]+)'")
_EXCEPTION = re.compile(r"^(?:[\w.]+(?:error|exception)|#): ")  # or the path of a program
_OF_ANY_ERROR = frozenset(
    term
    for term, _ in terms(
        "error errors fatal failed failure exception cannot can't not no such found missing named "
        "unable exited status get got"
    )
)


class Found(NamedTuple):
    fix: Fix
    match: Literal["same", "similar"] | None


def find(view: View, error: str, *, search: bool = True) -> list[Found]:
    """Return the fixes for an error's key lines: the closest first, then the most successful."""
    wanted = fingerprint(error)
    alike = view.fixes_for(wanted)
    same = [
        Found(fix, "same")
        for fix in alike
        if names_the_same_files(error, fix.error) and not is_another_bug(error, "", fix)
    ]
    found = same or [Found(fix, "similar") for fix in alike]
    if not found and search:
        found = [Found(fix, "similar") for fix in view.fixes() if _resembles(wanted, fix)]

    def order(one: Found) -> tuple[bool, int, float]:
        fix = one.fix
        return error.partition("\n")[0] in fix.error, fix.successes - fix.failures, fix.tried_at

    return sorted(found, key=order, reverse=True)


def is_another_bug(error: str, command: str, fix: Fix) -> bool:
    """Return whether a generic error came from another file or command than the fix's did."""
    if not names_nothing(error):
        return False
    if (here := place_in(error)) and (there := place_in(fix.error)):
        return here != there
    return bool(command and fix.command) and job(command) != job(fix.command or "")


def is_foreign(fix: Fix, scope: Scope) -> bool:
    return None not in (scope.project, fix.project) and fix.project not in scope.paths


def shown(view: View, found: Found) -> ShownFix:
    fix, call = found.fix, view.call
    call.opened[fix.id] = fix.attempt.partition("\n")[0]  # answers join the steps in several ways
    result = ShownFix(
        id=fix.id,
        error=fix.error,
        command=fix.command,
        attempts=fix.attempts,
        successes=fix.successes,
        failures=fix.failures,
        project=fix.project,
        namespace=fix.namespace,
        writer=fix.writer,
        commit=fix.committed if fix.outcome == "worked" else None,
        at=call.iso(fix.tried_at),
        match=found.match,
        other_project=is_foreign(fix, view.scope),
    )
    result["tried" if fix.outcome == "did_not_work" else "fix"] = steps_of(fix)
    if fix.patch:
        result["patch"] = fix.patch
    return result


def steps_of(fix: Fix) -> str:
    """An edit's hash only tells attempts apart. Beside its patch, it tells a reader nothing."""
    return _HASH.sub(")", fix.attempt) if fix.patch else fix.attempt


def _resembles(wanted: str, fix: Fix) -> bool:
    asked, known = _keywords(wanted), _keywords(f"{fix.error}\n{fix.command or ''}")
    if not asked or asked.isdisjoint(known):
        return False
    own = fingerprint(fix.error)
    if asked <= known and not _is_another_case(wanted, own):
        return True
    names = {term for name in _NAME.findall(wanted) for term in _keywords(name)}
    message = _keywords(_EXCEPTION.sub("", own))  # other programs pass it on without its class
    within = len(message) > 1 and message <= asked
    close = len(asked & known) >= max(_SHARE * len(asked), 2) and names <= known
    return (within or close) and not _is_another_case(wanted, own)


def _is_another_case(one: str, other: str) -> bool:
    """Return whether two errors are one message about different things, such as two modules."""
    messages = (_EXCEPTION.sub("", line).replace("'", "").split() for line in (one, other))
    matcher = SequenceMatcher(None, next(messages), next(messages), autojunk=False)
    differences = [change for change in matcher.get_opcodes() if change[0] != "equal"]
    swapped = all(kind == "replace" and b - a == d - c for kind, a, b, c, d in differences)
    return bool(differences) and swapped and matcher.ratio() >= 0.5


@lru_cache(32768)  # a search goes through every fix, so all must fit
def _keywords(text: str) -> frozenset[str]:
    plain = " ".join(map(of_line, text.split("\n")))
    return frozenset(term for term, _ in terms(plain)) - _OF_ANY_ERROR
