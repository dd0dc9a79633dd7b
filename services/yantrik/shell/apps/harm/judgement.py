"""Following a command through its quotes, wrappers and pipes, and judging each program it runs."""

import re
from dataclasses import replace

from yantrik.redaction import strip_controls
from yantrik.shell.apps.harm import credentials, destruction, rights
from yantrik.shell.apps.harm.outputs import output_of, started_by_find
from yantrik.shell.apps.harm.programs import ASSIGNMENT, Run, names
from yantrik.shell.apps.harm.scope import Scope
from yantrik.shellsyntax import Command, Script, TooComplex, parse

_PADDING = re.compile(r"[^\S\n]{200}|\n(?:[^\S\n]*+\n){20}")
_DECLARERS = names("export local readonly declare typeset")
_MAX_RUNS = 5000
_MAX_CHARACTERS = 200_000


class _Harmful(Exception):
    """Its message completes the sentence "It ..."."""


def harm_in(command: str, home: str, cwd: str = "", stores: tuple[str, ...] = ()) -> str | None:
    """Return what harm a command does, in words that follow "it", or None if none is known.

    In `D=.ssh; sudo sh -c "cat ~/$D/id_rsa"` the walk records D, expands it, steps through `sudo`
    and `sh -c`, and judges `cat`: it "reads a private key or a store of credentials".
    """
    if strip_controls(command) != command or _PADDING.search(command):
        return "holds control characters or padding that would hide part of it"
    try:
        _Walk(Scope(home, cwd or home, stores)).text(command, tokenless=False)
    except _Harmful as harm:
        return str(harm)
    except (TooComplex, RecursionError):
        return "nests or expands too far to be checked"
    return None


class _Walk:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._runs = self._characters = 0

    def text(self, text: str, *, tokenless: bool) -> str:
        """Judge a script, and return its output as far as that is known. So do the other steps."""
        if destruction.is_fork_bomb(text):
            raise _Harmful(destruction.FORKS)
        return self._script(parse(text), tokenless)

    def _script(self, script: Script, tokenless: bool) -> str:
        outputs = []
        folders: list[str] = []  # to go back to as each subshell ends
        for pipeline in script:
            piped = ""
            for command in pipeline:
                folders += [self._scope.cwd] * (command.brackets - len(folders))
                while len(folders) > command.brackets:
                    self._scope.cwd = folders.pop()
                piped = self._command(command, piped, tokenless)
            outputs.append(piped)
        return " ".join(outputs).strip()

    def _command(self, command: Command, piped: str, tokenless: bool) -> str:
        scope = self._scope
        outputs = [self._script(inner, tokenless) for inner in command.inner]

        def expanded(words: list[str]) -> list[str]:
            spellings = [spelling for word in words for spelling in scope.expand(word, outputs)]
            self._count(spellings)
            return [w for s in spellings for w in ([s] if ASSIGNMENT.match(s) else s.split())]

        if any(credentials.is_secret(word, scope) for word in expanded(command.reads)):
            raise _Harmful(credentials.HARM)
        if any(destruction.is_disk(word, scope) for word in expanded(command.writes)):
            raise _Harmful(destruction.WIPES)
        given = " ".join(expanded([command.input])) or piped
        return self._run(Run(tuple(expanded(command.words)), given, tokenless))

    def _run(self, run: Run) -> str:
        if not run.words:
            return ""
        self._runs += 1
        self._count([*run.words, run.input])
        self._track(run)
        inner, script = run.wrapped(), run.script()
        # A wrapper's arguments belong to the program that it starts, which is judged below.
        judges = [rights.judge] if inner else [rights.judge, credentials.judge, destruction.judge]
        for judge in judges:
            if harm := judge(run, self._scope):
                raise _Harmful(harm)
        for started in started_by_find(run):
            self._run(started)
        if script:
            return self._inside(script, run)
        return self._run(inner) if inner else output_of(run, self._scope)

    def _inside(self, script: str, run: Run) -> str:
        outer = self._scope
        if run.program != "eval":
            self._scope = replace(outer, variables=dict(outer.variables))
        output = self.text(script, tokenless=run.tokenless or run.drops_variables)
        self._scope = outer
        return output

    def _track(self, run: Run) -> None:
        """Keep track of the folder and the variables."""
        scope = self._scope
        if run.program in ("cd", "pushd"):
            scope.cwd = scope.path(run.operands[0]) if run.operands else scope.home
        elif run.program == "for" and run.args:
            scope.variables[run.args[0]] = " ".join(run.args[2:])
        for word in run.args if run.program in _DECLARERS else run.words[:1]:
            if (assignment := ASSIGNMENT.fullmatch(word)) and assignment[1] != "IFS":
                scope.variables[assignment[1]] = assignment[2]

    def _count(self, words: list[str]) -> None:
        self._characters += sum(map(len, words))
        if self._runs > _MAX_RUNS or self._characters > _MAX_CHARACTERS:
            raise TooComplex
