"""Recognising text that a program wrote: envelopes, shell output and dumps."""

import re
from itertools import pairwise

# Enough to judge by, and it bounds the time spent on a huge paste.
_MAX_CHARACTERS = 16_384
_MAX_LINE = 400

_TOOL_CALL = re.compile(
    r"</?(?:[a-z]++:)?(?:function_(?:calls?|results?)|invoke|tool[_-](?:use|call|result|response"
    r"|output|code)\w*+|system-reminder|(?:local-)?command-(?:name|message|stdout|stderr)"
    r"|bash-(?:input|stdout|stderr)|task-notification|environment_context|stdout|stderr)[ >]"
    r"|<function=|<\|\w++\|>"
    r"|\[(?i:tool[ _](?:use|call|result|output)s?|tool|function[ _]call|request interrupted"
    r"|calling)\b"
    r"|(?i:(?:tool|function)[ _](?:use|call|result|output|response))(?: ?[:(]| \w++ ?[:({])"
    r"|(?:Calling|Called|Invoking|Using|Running) (?:the )?(?:tool:? \w++(?: with| \w++=|[(:]|$)"
    r"|\w++ tool with)"
    r"|Action: \w++\s++Action Input:|Tool: \w++\s++(?:Input|Arg\w++):"
    r"|[⏺●] ?\w++\(|⎿"
    r"|(?:Bash|Read|Write|Edit|MultiEdit|Update|Grep|Glob|LS|Task|WebFetch|WebSearch|TodoWrite"
    r"|mcp__[\w-]++|functions\.\w++|(?:read|write|edit)_file|run_\w++)\((?s:.*)\)$"
    r"|[a-z_.]++\(\{\s*+\"(?s:.*)\}\)$"
    r"|The file \S++ has been (?:updated|created)|File created successfully at"
    r"|Todos have been modified|Tool ran without output|\((?:no|No) (?:output|content)\)$"
)
_JSON_START = re.compile(r"(?:data: )?(?:\[\s*+)*+\{\s*+\\?([\"'])([^\"'\n]{1,80}+)\1\s*+:")
_JSON_LIST = re.compile(r"[\[{][\s\d.,e\[\]-]*+[\]}]?$")
_JSON_KEY = re.compile(r"[\"']([\w$-]{1,40}+)\\?[\"']\s*+:")
_ENVELOPE_KEYS = re.compile(
    r"jsonrpc|tool\w*|function\w*|type|role|content|result\w*|status\w*|ok|success|errors?|stdout"
    r"|stderr|exit_?code|returncode|arguments|args|params|input|output|command|method|data|id"
    r"|messages?|choices|event|hook\w+|session_?id|file_?path|level|timestamp|action|response"
    r"|items|payload|query|is_?error|code|continue|decision",
    re.IGNORECASE,
)
_STRING = re.compile(r"\"(?:[^\"\\]|\\.)*+(?:\"|$)|'[^'\n]*+'")

_BLOB = re.compile(r"[A-Za-z0-9+/=_-]{60,}+")
_HEX_BYTES = re.compile(r"(?:(?:0x|\\x)?[0-9a-fA-F]{2}[ ,]{0,2}+){24,}+")
_PROMPT = re.compile(
    r"(?:\([\w.-]++\) )?(?:[$❯➜]|>>>|[\w.-]++@[\w.-]++[: ]\S*? ?[$#%]|\[\S++ \S++\][$#]"
    r"|PS [A-Z]:\\[^>]*+>) ++\S"
)
# Lines that nobody types. One is enough.
_UNMISTAKABLE = re.compile(
    r"Traceback \(most recent call last\)|File \"[^\"]++\", line \d++(?:, in \S++)?$"
    r"|at (?:async |new )?\S++ ?\([^()]*?(?::\d++|Native Method)\)$|at \S+?:\d++:\d++$"
    r"|Exception in thread \"|thread '[^']++' panicked at|goroutine \d++ \[|panic: runtime error"
    r"|(?:total \d++ )?[-dlcbps](?:[-r][-w][-xsStT]){3}[.+@]?\s++\d"
    r"|={3,}+ .*(?:passed|failed|session starts|FAILURES|ERRORS|summary).* ={3,}+$"
    r"|\d++ (?:passed|failed)(?:, \d++ \w++)*+ in [\d.]++s|Ran \d++ tests? in [\d.]++s"
    r"|(?:FAILED|PASSED|ERROR) \S+?::|\S+?::\S++ (?:PASSED|FAILED|SKIPPED)|.*\[ *+\d++%\]$"
    r"|--- (?:FAIL|PASS):|=== RUN |(?:ok|FAIL)\s++\S++\s++[\d.]++s$|test \S++ \.\.\. \w++$"
    r"|test result: |(?:Tests|Test Suites): ++\d++ \w++, |(?:PASS|FAIL) ++\S+?\.[jt]sx?\b"
    r"|npm (?:ERR!|WARN|warn|error code|notice) |added \d++ packages?(?:,| in )"
    r"|diff --git |@@ -\d++(?:,\d++)? \+\d++|index [0-9a-f]{7,}+\.\.|\d++ files? changed, \d"
    r"|On branch \S++(?:$| Your| nothing| Changes)|nothing to commit, working"
    r"|Your branch is (?:up to date|ahead|behind)|(?:remote: )?\w++ objects: ++\d"
    r"|(?:Get|Hit|Ign):\d++ http|Reading package lists\.\.\.|Requirement already satisfied: "
    r"|Successfully installed \S+?-\d|Step \d++/\d++ : |make(?:\[\d++\])?: (?:\*\*\*|Entering)"
    r"|\d++ bytes from \S++.* time=|[0-9a-f]{7,8}:? ++(?:[0-9a-f]{2,4} ++){6}"
    r"|(?:-?bash|zsh|sh|ls|cat|cp|mv|rm|mkdir): .*(?:not found(?:: \S++)?|No such file or directory"
    r"|Permission denied)$"
    r"|\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d\S*+[ |-]++\[?"
    r"(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL|(?:info|error|warn|debug)\])"
    r"|[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d \S++ [\w./-]++(?:\[\d++\])?: |\[ *+\d++\.\d{6}\] "
    r"|\S++ - \S++ \[\d\d/\w{3}/\d{4}|(?:DEBUG|INFO|WARNING|ERROR):[\w.]++:"
    r"|\S+?(?::\d++(?::\d++)?|\(\d++,\d++\)): (?:error|warning|note|fatal error|[A-Z]\d{3})\b"
    r"|[0-9a-f]{7,}+\.{2,3}[0-9a-f]{7,}+ ++\S++ ++-> |● \S+\.(?:service|timer|socket) - "
    r"|> [\w@/.-]+@\d\S*+ \S++$"
    r"|fatal: [a-z]|(?:Mem|Swap): {3,}+\d"
    r"|error\[E\d{4}\]: |CONTAINER ID\s|Filesystem\s++(?:Size|1K)|(?:USER\s++)?PID\s++(?:TTY|%CPU)"
    r"|NAME\s++(?:READY|STATUS)\s|(?:Loaded: loaded|Active: \w++) \(|\d++→"
    r"|(?:Exit code:? |(?:Process|Command) (?:exited|finished) with (?:exit )?code )\d++$"
)
# Lines that count as output only when there are several.
_LIKELY = re.compile(
    r"total \d++$|[\w.]*(?:Error|Exception)(?::|$)|(?:error|warning|fatal|hint|remote): "
    r"|\[?(?:INFO|DEBUG|WARN|WARNING|ERROR)\b|\[?\d\d:\d\d:\d\d"
    r"|\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d"
    r"|[0-9a-f]{7,40} \S|commit [0-9a-f]{40}|(?:Author|Date|Merge): |(?:modified|deleted|new file):"
    r"|(?:[MADR]|\?\?) ++\S++$|\S+?\.\w{1,5}:\d++[:-]|[│├└]|[✓✔✗✕] .*\d ?m?s\)?$|\d++\t"
    r"|(?:Compiling|Downloading|Collecting|Finished|Unpacking|Setting up|Installing) \S*+.*\d"
    r"|[\d.]++[KMGT]?\s++[./]\S*+$|\.{0,2}/\S++$|[\w./-]+\.[a-z]{1,4}$|[\w.-]++/$|[\w.-]++==\d\S*+$"
    r"|\S++(?:\s{2,}+\S++(?: \S++){0,3}+){3,}+$|HTTP/[\d.]++ \d{3}"
    r"|(?i:content-\w++|server|cache-control|x-[\w-]++): |\d++: \w++: <|inet6? \S++ |link/\w++ "
)
_COLUMNS = re.compile(r"(?=.*\.[a-z])(?:[\w./-]++ {2,}+){4,}+[\w./-]++")
_ANNOTATION = re.compile(
    r"(?i)(?<!\w)(?:fix(?:ed|es)?(?: it)? (?:by|with|is|was)|(?:fix|solution|workaround|cause"
    r"|note):"
    r"|(?:solved|caused|resolved) by|means|because|is harmless|happens (?:when|if)"
    r"|turn(?:s|ed) out|safe to ignore|can be ignored|is expected|remember)"
)
_PROSE = re.compile(r"(?:(?<!\S)[^\W\d_]++[,.:]?(?: |$)){4}|[\u3040-\u9fff]{6}")
_ERRORS_OWN_PROSE = re.compile(
    r"During handling|The above exception|\(use \"|no changes added|Changes not staged|Run `|E  "
    r"|For more information|See \S++ for|A complete log|Building dependency|The following "
)


def machine_output_in(text: str) -> str | None:
    """Return the kind of machine output that the text is, or None if a person may have meant it."""
    body = _unfenced(text)[:_MAX_CHARACTERS]
    if _TOOL_CALL.match(body):
        return "the echo of a tool call"
    if _is_envelope(body):
        return "a JSON envelope"
    if _is_dump(body):
        return "a data dump"
    return "raw shell output" if _is_shell_output(body) else None


def _unfenced(text: str) -> str:
    if text.startswith("```") and text.endswith("```") and text.count("```") == 2:
        return text[:-3].partition("\n")[2].strip() or text
    return text


def _is_envelope(text: str) -> bool:
    """Whether the text is a program's JSON. A small object such as {"editor": "helix"} is not."""
    if _JSON_LIST.match(text):
        return len(text) > 60 or not text.strip("[]{} ")
    if not _JSON_START.match(text) or _PROSE.search(_STRING.sub('""', text)):
        return False
    keys = _JSON_KEY.findall(text)
    return len(keys) > 6 or any(map(_ENVELOPE_KEYS.fullmatch, keys))


def _is_dump(text: str) -> bool:
    if len(text) < 72:
        return False
    if text.count("\ufffd") > len(text) / 10 or len(set(text)) < 4:
        return True
    blobs = [blob for blob in _BLOB.findall(text) if not _is_path_or_slug(blob)]
    encoded = sum(map(len, blobs + _HEX_BYTES.findall(text)))
    if encoded > 0.8 * len(text) and not text.startswith(("ssh-", "ecdsa-", "http", "sha")):
        return True
    if _PROSE.match(text) and len(text) < 1000:
        return False
    is_dense = len(text) > 120 and text.count(" ") + text.count("\n") < len(text) / 14
    return is_dense and sum(map(text.count, "{}();<>")) > len(text) / 14


def _is_path_or_slug(blob: str) -> bool:
    return sum(map(blob.count, "/-_")) > len(blob) / 14 and sum(map(str.isupper, blob)) < 8


def _is_shell_output(text: str) -> bool:
    lines = [line.rstrip()[:_MAX_LINE] for line in text.split("\n", 200)[:200] if line.strip()]
    if not lines:
        return False
    if _PROMPT.match(lines[0]) and len(lines) > 1:
        return _has_output_after_prompt(lines) and not _explains(lines[-1])
    sure = [line for line in lines if _UNMISTAKABLE.match(line.lstrip())]
    rest = [line for line in lines if line not in sure and not _LIKELY.match(line.lstrip())]
    if not sure and len(lines) == 1:
        return _COLUMNS.fullmatch(lines[0]) is not None
    if not sure:
        return len(lines) >= 3 and len(rest) <= len(lines) / 4 and not _has_own_words(lines, rest)
    if len(lines) == 1:
        return not _ANNOTATION.search(lines[0])
    return not _has_own_words(lines, rest)


def _has_output_after_prompt(lines: list[str]) -> bool:
    """Whether any line is not a command. Commands alone are a recipe, which is worth keeping."""
    return any(
        not (_PROMPT.match(line) or line.startswith("#") or previous.endswith("\\"))
        for previous, line in pairwise(lines)
    )


def _has_own_words(lines: list[str], unrecognised: list[str]) -> bool:
    """Whether someone introduced the output or drew a lesson from it."""
    if any(map(_explains, unrecognised)):
        return True
    prose = [line for line in unrecognised if _is_prose(line)]
    is_introduced = lines[0] in prose or (lines[0] in unrecognised and lines[0].endswith(":"))
    return (is_introduced and len(lines) <= 12) or len(prose) > len(lines) / 2


def _is_prose(line: str) -> bool:
    if line[0].isspace() or _ERRORS_OWN_PROSE.match(line):
        return False
    return _PROSE.search(line) is not None


def _explains(line: str) -> bool:
    return not line[0].isspace() and _ANNOTATION.search(line) is not None
