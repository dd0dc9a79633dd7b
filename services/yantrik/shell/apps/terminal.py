"""Shell commands, each with a timeout."""

from pathlib import Path

from typing_extensions import TypedDict

from yantrik.host import folders
from yantrik.shell.apps.harm.judgement import harm_in
from yantrik.shell.apps.support import runner
from yantrik.shell.apps.support.bounds import PathText, absolute
from yantrik.shell.apps.support.documents import resolved
from yantrik.shell.apps.support.environment import for_command
from yantrik.shell.kit import Arguments, Call, Field, Grade, Json, NotFound, Refusal, action
from yantrik.shell.paging import MIND_CHARACTERS

CONCURRENT = True

_DEFAULT_SECONDS, _MAX_SECONDS = 30, 600
_GAP = "\n[… output left out …]\n"
_MARGIN = 4096  # left out next to a gap, where a cut secret might not be recognised


class Command(Arguments):
    command: str = Field(max_length=16_000, description="For bash. It gets no input")
    timeout: float = Field(_DEFAULT_SECONDS, gt=0, le=_MAX_SECONDS, description="In seconds")
    cwd: PathText = "~"

    def vet(self, call: Call) -> None:
        if not self.command.strip():
            raise Refusal("The command is blank. Give one, such as: ls -l")
        stores = (str(call.paths.own_config / folders.TOKENS), str(call.paths.state / "vault"))
        if harm := harm_in(self.command, str(call.home), str(self.folder(call)), stores):
            raise Refusal(
                f"This command is refused, and no approval lifts that: it {harm}. "
                "If it is meant, the person can type it in a terminal of their own."
            )

    def folder(self, call: Call) -> Path:
        folder = resolved(absolute(call, self.cwd))
        if not self.cwd.isprintable() or not folder.is_dir():
            raise NotFound(f"There is no folder {self.cwd!r}. Leave cwd out to run in the home.")
        home = resolved(call.home)  # commands know it as $HOME spells it
        return call.home / folder.relative_to(home) if folder.is_relative_to(home) else folder


class Finished(TypedDict):
    exit_code: int
    output: str
    """Standard output and standard error together."""
    timed_out: bool
    truncated: bool


def state(call: Call) -> Json:
    seconds = {"default_timeout": _DEFAULT_SECONDS, "max_timeout": _MAX_SECONDS}
    return {"shell": runner.SHELL, "cwd": str(call.home), **seconds}


@action(Grade.DANGEROUS)
def run(call: Call, args: Command) -> Finished:
    """Run a shell command as the person. Of a long output, it gives the start and the end."""
    outcome = runner.run(args.command, args.folder(call), for_command(call), args.timeout)
    output = _cleaned(call, outcome)
    if too_long := len(output) > MIND_CHARACTERS and not call.caller.is_person:
        half = (MIND_CHARACTERS - len(_GAP)) // 2
        output = output[:half] + _GAP + output[-half:]
    return {
        "exit_code": outcome.exit_code,
        "output": output,
        "timed_out": outcome.timed_out,
        "truncated": outcome.gap or too_long,
    }


def _cleaned(call: Call, outcome: runner.Outcome) -> str:
    def clean(raw: bytearray) -> str:
        return call.clean(raw.decode(errors="replace"))

    if not outcome.gap:
        return clean(outcome.head + outcome.tail)
    return clean(outcome.head)[:-_MARGIN] + _GAP + clean(outcome.tail)[_MARGIN:]
