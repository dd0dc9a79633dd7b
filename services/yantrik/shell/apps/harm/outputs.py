"""What a program would print, where its arguments alone tell. A listing is given as globs."""

import base64
from itertools import pairwise, takewhile

from yantrik.shell.apps.harm.programs import Run, filled, names
from yantrik.shell.apps.harm.scope import UNKNOWN, Scope
from yantrik.shellsyntax import unescaped, unquoted

_FIND_RUNS = names("-exec -execdir -ok -okdir")
_FIND_WIDE = names("-type -mindepth -maxdepth -depth -xdev -mount -print -print0 -delete")


def output_of(run: Run, scope: Scope) -> str:
    match run.program:
        case "echo" | "printf":
            words = [word for word in run.args if word not in ("-n", "-e", "-ne", "--")]
            if run.program == "printf" and len(words) > 1 and "%" in words[0]:
                del words[0]
            return unescaped(unquoted(" ".join(words)))
        case "which" | "command" | "realpath" | "readlink":
            return " ".join(run.operands)
        case "pwd":
            return scope.cwd
        case "cat" | "tee" | "sort" if run.input:
            return run.input
        case "base64" if run.has("d", "--decode"):
            return _decoded(run.input)
        case "ls":
            return " ".join(run.operands) or "*"
        case "find":
            return " ".join(_found(run))
    return UNKNOWN


def started_by_find(run: Run) -> list[Run]:
    if run.program != "find":
        return []
    commands = [
        tuple(takewhile(lambda word: word not in (";", "+"), run.args[at + 1 :]))
        for at, word in enumerate(run.args)
        if word in _FIND_RUNS
    ]
    if "-delete" in run.args:
        commands.append(("rm",))
    # find recurses by itself, so treat its rm as rm -r.
    commands = [("rm", "-r", *words[1:]) if words[:1] == ("rm",) else words for words in commands]
    return [Run(filled(words, _found(run)), tokenless=run.tokenless) for words in commands]


def _found(find: Run) -> list[str]:
    args = [word for word in find.args if word not in ("-H", "-L", "-P")]
    roots = list(takewhile(lambda word: not word.startswith(("-", "(", "!")), args)) or ["."]
    tests = list(takewhile(lambda word: word not in _FIND_RUNS, args))
    named = [unquoted(name) for test, name in pairwise(tests) if test in ("-name", "-iname")]
    narrowed = any(word.startswith("-") and word not in _FIND_WIDE for word in tests)
    below = [f"{UNKNOWN}/{name}" for name in named] or [UNKNOWN if narrowed else "*"]
    return [f"{root}/{name}" for root in roots for name in below]


def _decoded(text: str) -> str:
    try:
        return base64.b64decode(unquoted(text)).decode()
    except ValueError:
        return UNKNOWN
