"""What a command line runs, what it may change, and whether its exit status can be trusted."""

import re
from functools import lru_cache
from typing import NamedTuple

from yantrik.language.words import word_set
from yantrik.shellsyntax import TooComplex, empty_strings, split

_IS_A_SCRIPT = re.compile(r"<<|(?:^|[;\n&|] *)(?:for|while|until|if|case|\(|\{)(?:\s|(?<=\())")
# A pipe or `||` after a script's last word, or on the line that opens its here-document.
_HIDES_A_SCRIPT = re.compile(r"(?:[)}]|\b(?:done|fi|esac))[^\n;|]*+\|[^\n;]*+$|<<[^\n|]*+\|")
_IDLE_REDIRECTION = re.compile(r" *(?:\d?>&\d|(?:\d|&)?>>? */dev/null)")
_LAUNCHERS = (
    r"""(?:(?:\w+=(?:'[^']*+'|"[^"]*+"|\S)*+|sudo|env|time|command|npx|timeout \S+"""
    r"|(?:uv|poetry|pipenv) run|\S*python[\d.]* -m) +)*+"
)
_LEAD_IN = re.compile(rf"{_LAUNCHERS}(?:\S*/)?")
_WAY_OF_STARTING = re.compile(rf"^{_LAUNCHERS}(?:\S*bin/)?(?:(python|pip)[\d.]*(?= ))?")
_VERBOSITY = re.compile(r"^(?:time|timeout \S+) | (?:-q+|-v+|--quiet|--verbose)(?= |$)")
_PYTEST_STYLE = re.compile(r" (?:-[xsvq]+|-r[a-zA-Z]+|--(?:tb|color)[= ]\w+|--no-header)(?= |$)")
_READ_ONLY = word_set("""
    ls ll la cat bat head tail less more grep egrep rg ag fd tree wc pwd which whereis type file
    stat du df diff cmp echo printf date whoami id uname ps top htop man printenv history clear
    true false test [ sleep cd pushd popd sort uniq cut tr nl column jq awk xxd od strings ldd nm
    readlink realpath basename dirname sha256sum md5sum journalctl dmesg free lsof ss exit set env
""")
_READ_ONLY_WITH = re.compile(
    r"sed\b(?!.* (?:-\w*i|--in-place))|find\b(?!.* -(?:delete|exec))|yantrik\b|yos\b"
)
_GIT_QUERY = re.compile(
    r"git(?: -C \S+| --no-pager)* (?:status|diff|log|show|blame|grep|ls-files|rev-parse|reflog"
    r"|(?:branch|remote|tag)(?: -[avr]+)?$|config (?:--get|--list|-l)|stash list)"
)
# These can fail for a reason worth knowing, but running one fixes nothing.
_CHECKING = re.compile(
    rf"{_GIT_QUERY.pattern}"
    r"|(?:pip3?|uv pip|npm|apt|dpkg) (?:list|show|freeze|ls|search|view|info|-l)\b"
    r"|(?:pytest|unittest|mypy|pyright|flake8|pylint|jest|vitest|shellcheck)\b"
    r"|(?:ruff check|eslint)\b(?!.*--fix)|(?:go|cargo|npm|yarn|pnpm|make) (?:run )?(?:test|check)\b"
    r"|systemctl(?: --user)? (?:status|is-\w+|cat)\b|\S+ -[Vh]$"
    r"|[^'\"]* --(?:version$|help\b|dry-run\b)"
    r"|(?:python[\d.]* -c|node -[ep]) "
    r"(?!.*(?:write|dump|save|open|remove|unlink|rename|mkdir|makedirs|touch|shutil|system|process"
    r"|download|create|commit))"
)


class Reading(NamedTuple):
    main: str  # the last step that is not read-only; empty if there is none
    changes: tuple[str, ...]  # the steps that may change something
    masked: bool  # the line's exit status may differ from the main step's
    leading: tuple[str, ...] = ()  # the steps before the main one that are not read-only
    goes_on: bool = False  # the main step runs even if a leading step fails


class _Step(NamedTuple):
    text: str
    operator: str  # what follows the step, such as && or ;
    filtered: bool  # the output is piped into tail, grep or the like


@lru_cache(4096)
def read(line: str) -> Reading:
    """Find a line's main step. A script, such as a loop, counts as a single step.

    In `cd app && npm ci; npm test | tail`, the main step is `npm test`. `npm ci` leads up to it
    and is the only change. The status is masked, because it is that of `tail`.
    """
    bare = empty_strings(line).strip()
    if _IS_A_SCRIPT.search(bare) or (steps := _steps(line)) is None:
        whole = " ⏎ ".join(" ".join(part.split()) for part in line.split("\n") if part.strip())
        return Reading(whole, (whole,), masked=bool(_HIDES_A_SCRIPT.search(bare)))
    working = [number for number, step in enumerate(steps) if not _is_read_only(step.text)]
    if not working:
        return Reading("", (), masked=False)
    working = [n for n in working if not _GIT_QUERY.match(steps[n].text)] or working
    main, *rest = steps[working[-1] :]
    operators = [step.operator for step in (main, *rest)]
    masked = (main.filtered and "pipefail" not in line) or operators[-1] == "&"
    before = steps[working[0] : working[-1]]
    skippable = bool(before) and before[-1].operator == "||"
    texts = [steps[number].text for number in working]
    return Reading(
        main.text,
        changes=tuple(text for text in texts if not _CHECKING.match(_program(text))),
        masked=masked or skippable or any(operator != "&&" for operator in operators[:-1]),
        leading=tuple(texts[:-1]),
        goes_on=any(step.operator != "&&" or step.filtered for step in before),
    )


@lru_cache(4096)
def quieted(step: str) -> str:
    """Remove the options that change only how much a step prints."""
    step = _VERBOSITY.sub("", step)
    return _PYTEST_STYLE.sub("", step) if _program(step).startswith("pytest") else step


@lru_cache(4096)
def job(step: str) -> str:
    """Normalise a step, so that sudo, variables, `python -m` or another Python do not matter."""
    return _WAY_OF_STARTING.sub(r"\1", quieted(step))


def _steps(line: str) -> list[_Step] | None:
    """Return the line's pipelines without their trailing filters, or None if it nests too far."""
    try:
        commands = split(line)
    except TooComplex:
        return None
    steps, pipeline = list[_Step](), list[str]()
    for source, operator in commands:
        text = " ".join(_IDLE_REDIRECTION.sub("", source.replace("\\\n", " ")).split())
        if text and not text.startswith("#"):
            pipeline.append(text)
        if pipeline and operator not in ("|", "|&"):
            length = len(pipeline)
            while len(pipeline) > 1 and _is_filter(pipeline[-1], pipeline[0]):
                pipeline.pop()
            steps.append(_Step(" | ".join(pipeline), operator, len(pipeline) < length))
            pipeline = []
    return steps


def _is_filter(part: str, source: str) -> bool:
    """`make | tee log` is still make, while `echo x | tee file` writes a file."""
    return _is_read_only(part) or (_program(part).startswith("tee ") and not _is_read_only(source))


def _is_read_only(step: str) -> bool:
    bare = empty_strings(step)
    programs = (_program(part) for part in bare.split(" | "))
    return ">" not in bare and all(
        program.partition(" ")[0] in _READ_ONLY or _READ_ONLY_WITH.match(program)
        for program in programs
    )


def _program(step: str) -> str:
    """Return the step from its program's name on, without launchers or a folder."""
    lead_in = _LEAD_IN.match(step)
    return step[lead_in.end() :] if lead_in else step
