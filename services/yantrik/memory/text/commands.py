"""Reading a command line: what it runs, what it may change, and whose status it ends with."""

import re
from functools import lru_cache
from typing import NamedTuple

from yantrik.redaction.patterns import words

_TOKEN = re.compile(
    r"""(?P<joint>&&|\|\||\|&|[;|\n]|(?<![<>])&(?!>))"""
    r"""|(?:'[^']*+'|"(?:[^"\\]|\\.)*+"|\$\([^()]*+\)|\\.|[<>]&|&>|[^;|&\n])++""",
    re.DOTALL,
)
_IS_A_SCRIPT = re.compile(r"<<|(?:^|[;\n&|] *)(?:for|while|until|if|case|\(|\{)(?:\s|(?<=\())")
# A pipe or `||` after a script's last word, or on the line that opens its here-document.
_HIDES_A_SCRIPT = re.compile(r"(?:[)}]|\b(?:done|fi|esac))[^\n;|]*+\|[^\n;]*+$|<<[^\n|]*+\|")
_QUOTED = re.compile(r"""'[^']*+'|"(?:[^"\\]|\\.)*+\"""", re.DOTALL)
_IDLE_REDIRECTION = re.compile(r" *(?:\d?>&\d|(?:\d|&)?>>? */dev/null)")
_LAUNCHERS = (
    r"""(?:(?:\w+=(?:'[^']*+'|"[^"]*+"|\S)*+|sudo|env|time|command|npx|timeout \S+"""
    r"|(?:uv|poetry|pipenv) run|\S*python[\d.]* -m) +)*+"
)
_LEAD_IN = re.compile(rf"{_LAUNCHERS}(?:\S*/)?")
_WAY_OF_STARTING = re.compile(rf"^{_LAUNCHERS}(?:\S*bin/)?(?:(python|pip)[\d.]*(?= ))?")
_VERBOSITY = re.compile(r"^(?:time|timeout \S+) | (?:-q+|-v+|--quiet|--verbose)(?= |$)")
_PYTEST_STYLE = re.compile(r" (?:-[xsvq]+|-r[a-zA-Z]+|--(?:tb|color)[= ]\w+|--no-header)(?= |$)")
_LOOKING = words("""
    ls ll la cat bat head tail less more grep egrep rg ag fd tree wc pwd which whereis type file
    stat du df diff cmp echo printf date whoami id uname ps top htop man printenv history clear
    true false test [ sleep cd pushd popd sort uniq cut tr nl column jq awk xxd od strings ldd nm
    readlink realpath basename dirname sha256sum md5sum journalctl dmesg free lsof ss exit set env
""")
_LOOKING_WITH = re.compile(
    r"sed\b(?!.* (?:-\w*i|--in-place))|find\b(?!.* -(?:delete|exec))|yantrik\b|yos\b"
)
_GIT_QUERY = re.compile(
    r"git(?: -C \S+| --no-pager)* (?:status|diff|log|show|blame|grep|ls-files|rev-parse|reflog"
    r"|(?:branch|remote|tag)(?: -[avr]+)?$|config (?:--get|--list|-l)|stash list)"
)
# These can fail for a reason worth knowing, but running one mends nothing.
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
    main: str  # the last step that does more than look; empty if there is none
    changes: tuple[str, ...]  # the steps that may change something
    masked: bool  # the line's status need not be that of the main step
    leading: tuple[str, ...] = ()  # the steps before the main one that do more than look
    goes_on: bool = False  # past a failure of one of those


class _Step(NamedTuple):
    text: str
    joint: str  # what follows it
    filtered: bool  # its output went on into tail, grep or the like


@lru_cache(4096)
def read(line: str) -> Reading:
    if _IS_A_SCRIPT.search(bare := _QUOTED.sub("''", line).strip()):
        whole = " ⏎ ".join(" ".join(part.split()) for part in line.split("\n") if part.strip())
        return Reading(whole, (whole,), masked=bool(_HIDES_A_SCRIPT.search(bare)))
    steps = _steps(line)
    working = [number for number, step in enumerate(steps) if not _only_looks(step.text)]
    if not working:
        return Reading("", (), masked=False)
    working = [n for n in working if not _GIT_QUERY.match(steps[n].text)] or working
    main, *rest = steps[working[-1] :]
    joints = [step.joint for step in (main, *rest)]
    masked = (main.filtered and "pipefail" not in line) or joints[-1] == "&"
    before = steps[working[0] : working[-1]]
    skippable = bool(before) and before[-1].joint == "||"
    texts = [steps[number].text for number in working]
    return Reading(
        main.text,
        changes=tuple(text for text in texts if not _CHECKING.match(_program(text))),
        masked=masked or skippable or any(joint != "&&" for joint in joints[:-1]),
        leading=tuple(texts[:-1]),
        goes_on=any(step.joint != "&&" or step.filtered for step in before),
    )


@lru_cache(4096)
def quieted(step: str) -> str:
    """Without what changes only how much it prints."""
    step = _VERBOSITY.sub("", step)
    return _PYTEST_STYLE.sub("", step) if _program(step).startswith("pytest") else step


@lru_cache(4096)
def job(step: str) -> str:
    """The same however it is started: with sudo, a variable, `python -m` or another Python."""
    return _WAY_OF_STARTING.sub(r"\1", quieted(step))


def _steps(line: str) -> list[_Step]:
    steps, pipeline = list[_Step](), list[str]()
    for token in _TOKEN.finditer(f"{line};"):
        if not token["joint"]:
            text = _IDLE_REDIRECTION.sub("", token[0].replace("\\\n", " "))
            pipeline += [" ".join(text.split())] if text.strip()[:1] not in ("", "#") else []
        elif pipeline and token["joint"] not in ("|", "|&"):
            length = len(pipeline)
            while len(pipeline) > 1 and _is_filter(pipeline[-1], pipeline[0]):
                pipeline.pop()
            steps.append(_Step(" | ".join(pipeline), token["joint"], len(pipeline) < length))
            pipeline = []
    return steps


def _is_filter(part: str, source: str) -> bool:
    """`make | tee log` is still make, while `echo x | tee file` writes a file."""
    return _only_looks(part) or (_program(part).startswith("tee ") and not _only_looks(source))


def _only_looks(step: str) -> bool:
    bare = _QUOTED.sub("''", step)
    programs = (_program(part) for part in bare.split(" | "))
    return ">" not in bare and all(
        program.partition(" ")[0] in _LOOKING or _LOOKING_WITH.match(program)
        for program in programs
    )


def _program(step: str) -> str:
    """The step from its program's name on."""
    lead_in = _LEAD_IN.match(step)
    return step[lead_in.end() :] if lead_in else step
